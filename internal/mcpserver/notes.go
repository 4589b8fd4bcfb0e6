package mcpserver

import (
	"sync"
	"time"

	"github.com/org/callme-action/fence"
	"github.com/org/callme-action/internal/message"
)

// notes keeps the log for the agent to read in a tool's result.
type notes struct {
	secrets *fence.Secrets

	mu              sync.Mutex
	lines, warnings []string
}

func (n *notes) Info(text string)          { n.keep(&n.lines, text) }
func (n *notes) Warn(text string)          { n.keep(&n.warnings, text) }
func (n *notes) Quote(string)              {}
func (n *notes) Waiting(string, time.Time) {}

func (n *notes) keep(list *[]string, text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	*list = append(*list, n.secrets.Line(text, message.Limit))
}

// take returns the warnings, and empties the log.
func (n *notes) take() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	warnings := n.warnings
	n.lines, n.warnings = nil, nil
	return warnings
}
