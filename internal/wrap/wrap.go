// Package wrap runs a command in the program's place, with its streams, signals and exit code.
package wrap

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/org/callme-action/internal/lang"
	"github.com/org/callme-action/internal/plain"
)

// The exit codes that a shell gives.
const (
	cannotStart  = 126
	notFound     = 127
	afterASignal = 128
)

// A Command is a program with its arguments and surroundings.
type Command struct {
	Args           []string
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Signals are passed on to it.
	Signals <-chan os.Signal
	// SharesTerminal means that it gets Ctrl-C itself, so that passing that on would make two.
	SharesTerminal bool
}

// A Result is how a command ended. It holds none of its arguments, since those may be secret.
type Result struct {
	Program string
	Exit    int
	Took    time.Duration
	// Err is why it did not start.
	Err error
	// Lost is why its output could not be written.
	Lost error
	// Signal is the one that killed it, or nil.
	Signal os.Signal
	// Interrupted means that someone pressed Ctrl-C.
	Interrupted bool
}

// Run waits for the command, however long it takes.
func (c Command) Run() Result {
	r := Result{Program: programOf(c.Args[0])}
	began := time.Now()
	cmd, err := c.start(c.Args)
	if errors.Is(err, syscall.ENOEXEC) {
		// Shells and cron run a script that has no #! line.
		cmd, err = c.start(append([]string{"/bin/sh", cmd.Path}, c.Args[1:]...))
	}
	if err != nil {
		r.Exit, r.Err = cannotStart, errors.Unwrap(err) // The outer error quotes the first argument.
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			r.Exit = notFound
		}
		return r
	}
	r.Interrupted = c.wait(cmd)
	r.Exit, r.Took = cmd.ProcessState.ExitCode(), time.Since(began)
	if status, ok := cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		r.Exit, r.Signal = afterASignal+int(status.Signal()), status.Signal()
		r.Interrupted = r.Interrupted || c.SharesTerminal && r.Signal == os.Interrupt
	}
	return r
}

// wait passes signals on until cmd ends, and reports whether any came from the keyboard.
func (c Command) wait(cmd *exec.Cmd) (interrupted bool) {
	ended := make(chan struct{})
	go func() {
		_ = cmd.Wait() // ProcessState says how it ended.
		close(ended)
	}()
	for {
		select {
		case signal := <-c.Signals:
			fromTheKeyboard := c.SharesTerminal && (signal == os.Interrupt || signal == syscall.SIGQUIT)
			if fromTheKeyboard {
				interrupted = true
			} else {
				_ = cmd.Process.Signal(signal) // It may have just ended.
			}
		case <-ended:
			return interrupted
		}
	}
}

func (c Command) start(args []string) (*exec.Cmd, error) {
	cmd := exec.Command(args[0], args[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = c.Stdin, c.Stdout, c.Stderr
	return cmd, cmd.Start()
}

// programOf allows for a whole command line, or a variable's setting, that was given as the program by mistake.
func programOf(first string) string {
	if _, err := exec.LookPath(first); err != nil {
		first = first[:strings.IndexAny(first+" ", " \t\n=")]
	}
	return plain.Clip(plain.Line(filepath.Base(first)), 60)
}

// Report says what ran, where, for how long, and how it ended.
func (r Result) Report(host string, l lang.Language) string {
	say := l.Say
	took, exit := plain.Span(r.Took), strconv.Itoa(r.Exit)
	switch {
	case r.Err != nil:
		return say(lang.CommandDidNotStart, r.Program, host, r.Err.Error(), exit)
	case r.Lost != nil:
		return say(lang.CommandLostOutput, r.Program, host, took, r.Lost.Error(), exit)
	case r.Signal != nil:
		return say(lang.CommandWasStopped, r.Program, host, took, r.Signal.String(), exit)
	case r.Exit != 0:
		return say(lang.CommandFailed, r.Program, host, took, exit)
	default:
		return say(lang.CommandFinished, r.Program, host, took)
	}
}
