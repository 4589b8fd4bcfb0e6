package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/org/callme-action/internal/ask"
	"github.com/org/callme-action/internal/digest"
	"github.com/org/callme-action/internal/github"
	"github.com/org/callme-action/internal/message"
	"github.com/org/callme-action/internal/plain"
	"github.com/org/callme-action/internal/report"
	"github.com/org/callme-action/internal/settings"
)

// gitHubTime is all the time that GitHub's API gets.
const gitHubTime = 5 * time.Second

// findings are what GitHub adds to a message. A look-up that fails costs a warning, and nothing else.
type findings struct {
	report report.Report
	// filtered means that the message depends on the run's result.
	filtered bool
	silence  string
	errors   string
	// changes is for the text, changeCounts for the call, and goesBack for the read-back.
	changes, changeCounts, goesBack string
	warnings                        []string
}

// lookAround asks GitHub for all that s wants, side by side. It calls onceCertain when something is sure to be sent.
func (e Engine) lookAround(ctx context.Context, s settings.Settings, onceCertain func()) findings {
	ctx, cancel := context.WithTimeout(ctx, gitHubTime)
	defer cancel()
	if !mayBeSilent(s) {
		onceCertain()
	}
	subject, subjectErr := s.Report.Run.Subject()
	client := github.Client{Transport: e.Transport, Token: s.GitHubToken, Run: subject}

	var changes report.Changes
	var changesErr error
	var comparing sync.WaitGroup
	defer comparing.Wait()
	if s.Include.Changes {
		comparing.Go(func() { changes, changesErr = compare(ctx, client, s) })
	}

	f := findings{filtered: s.Report.LooksBack()}
	if s.Reports() {
		f.findReport(ctx, client, s, subjectErr, onceCertain)
	}
	if mayBeSilent(s) && f.report.Silence != "" {
		f.silence = f.report.Silence
		cancel() // Nothing will be sent, so the comparison is not worth waiting for.
		return f
	}
	onceCertain()

	if s.Include.Errors && f.report.Result == report.Failed {
		f.findErrors(ctx, client, s)
	}
	comparing.Wait()
	switch {
	case changesErr != nil:
		f.warn("The message has no changes, because " + changesErr.Error() + ".")
	case s.Include.Changes:
		f.changes = changes.Text(s.Scrub)
		f.changeCounts = changes.Counts()
		f.goesBack = changes.GoesBack()
	}
	return f
}

// mayBeSilent reports whether there may be nothing to send. A message of the user's own is held back only by a filter.
func mayBeSilent(s settings.Settings) bool {
	return s.Question.Message == "" || s.Report.LooksBack()
}

func (f *findings) warn(warnings ...string) { f.warnings = append(f.warnings, warnings...) }

// findReport reports on the client's run, unless subjectErr says why that run could not be identified.
func (f *findings) findReport(ctx context.Context, client github.Client, s settings.Settings, subjectErr error, onceCertain func()) {
	query := s.Report
	query.Run = client.Run
	switch {
	case subjectErr != nil:
		f.report = report.Unknowable(query, subjectErr)
	case query.Run.ID == 0 && !mayBeSilent(s):
		f.warn("include adds no report and no errors outside a GitHub workflow.")
	default:
		f.report = investigate(ctx, client, query, onceCertain)
	}
	f.warn(f.report.Warnings...)
}

func (f *findings) findErrors(ctx context.Context, client github.Client, s settings.Settings) {
	quoted, err := digestFailure(ctx, client, f.report, s)
	if err != nil {
		f.warn("The message has no errors from the log, because " + err.Error() + ".")
		return
	}
	f.errors = quoted
}

func digestFailure(ctx context.Context, client github.Client, r report.Report, s settings.Settings) (string, error) {
	job, step, found := r.FailedJob()
	if !found && !r.KnowsJobs() {
		return "", errors.New("the run's jobs could not be listed")
	}
	if !found {
		return "", errors.New("no failed job has ended, and a job cannot read its own log; write the output to a file, and give that as message_file")
	}
	log, err := client.Log(ctx, job.ID)
	if err != nil {
		return "", fmt.Errorf("it could not be fetched %s", withCure(err, "the permission actions: read"))
	}
	defer log.Close()
	reader := digest.Reader{Language: s.Question.Language}
	if !step.Started.IsZero() {
		reader.NotBefore = step.Started.UTC().Format("2006-01-02T15:04:05")
	}
	if err := plain.Copy(&reader, log); err != nil {
		// The network's own error may quote the log's address.
		return "", fmt.Errorf("it could not be read to its end within %s, as text of up to 128 MiB", plain.Span(gitHubTime))
	}
	quoted := reader.Digest(s.Scrub).Text
	if quoted == "" {
		return "", errors.New("it is empty")
	}
	return plain.JoinLines(r.Source(job, s.Question.Message == "" || s.Include.Report), quoted), nil
}

func compare(ctx context.Context, client github.Client, s settings.Settings) (changes report.Changes, err error) {
	if s.Mode == settings.Approve {
		client.Run = s.Report.Run.WithPullRequest() // A gate is about its own run, whatever started that.
	}
	changes = report.Changes{Language: s.Question.Language, Run: client.Run}
	if client.Run.Commit == "" {
		return changes, errors.New("GITHUB_SHA is not set, as outside a GitHub workflow")
	}
	changes.LastPass, err = client.LastPass(ctx)
	if errors.Is(err, github.ErrNoPass) {
		return changes, err
	}
	if err == nil {
		changes.Comparison, err = client.Compare(ctx, changes.LastPass.Commit, client.Run.Commit)
	}
	if err != nil {
		err = fmt.Errorf("GitHub's API could not be asked %s", withCure(err, "the permissions actions: read and contents: read"))
	}
	return changes, err
}

func withCure(err error, permissions string) string {
	return fmt.Sprintf("(%v)%s", inWords(err), github.Cure(err, permissions))
}

func inWords(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("no answer in %s", plain.Span(gitHubTime))
	}
	return err
}

// addTo keeps what outsiders wrote out of the message, which is spoken, and which answers are judged against.
func (f *findings) addTo(q ask.Question, include settings.Include) ask.Question {
	isReport := q.Message == ""
	hasReport := isReport || include.Report && f.report.Link() != ""
	var news, link string
	switch {
	case hasReport && f.errors == "":
		news = f.report.Text()
	case hasReport:
		news, link = f.report.News(), f.report.Link() // The errors come between them.
	case f.filtered:
		news = f.report.Caveat()
	}
	if q.Goal == ask.Approval {
		q.Detail = message.Join(q.Detail, news)
	} else {
		q.Message = message.Join(q.Message, news)
	}
	q.Detail = message.Join(q.Detail, plain.JoinLines(f.errors, link), f.changes)
	q.Facts = strings.TrimSpace(q.Facts + " " + f.changeCounts)
	q.Harm = strings.TrimSpace(q.Harm + " " + f.goesBack)
	return q
}
