// Package engine carries out checked settings. Every front runs this, and only shows the outcome its own way.
package engine

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/org/callme-action/fence"
	"github.com/org/callme-action/internal/ask"
	"github.com/org/callme-action/internal/message"
	"github.com/org/callme-action/internal/outcome"
	"github.com/org/callme-action/internal/plain"
	"github.com/org/callme-action/internal/settings"
	"github.com/org/callme-action/notify"
)

// An Engine is made of what a front provides.
type Engine struct {
	Transport http.RoundTripper
	Secrets   *fence.Secrets
	Log       ask.Log
	Store     notify.Store
	// Private means that only the user reads the log. With a thread's number, anyone could write to it.
	Private bool
}

// Client returns a client of the service that reports to the front.
func (e Engine) Client(s settings.Service) (*notify.Client, error) {
	return notify.New(notify.Config{URL: s.URL, Timeout: s.Timeout, Transport: e.Transport, Secrets: e.Secrets, Warn: e.Log.Warn})
}

// Messenger returns the means to send and ask in thread.
func (e Engine) Messenger(thread *notify.Thread) ask.Messenger {
	return ask.Messenger{Thread: thread, Log: e.Log, Secrets: e.Secrets}
}

// Run does what s says.
func (e Engine) Run(ctx context.Context, s settings.Settings) outcome.Outcome {
	e.explain(s)
	client, err := e.Client(s.Service)
	if err != nil {
		return outcome.Refusal(err)
	}
	if s.Mode == settings.Status {
		return e.status(ctx, client, s)
	}
	s.Reuse.Store = e.Store
	thread := chooseThread(client, s, client.ReuseThread(s.Label, s.Reuse))
	ended := e.send(ctx, thread, s)
	if s.Mode == settings.Approve {
		ended.Receipt = e.receipt(s, ended)
	}
	return ended
}

// explain logs what the check of the inputs adjusted or noticed.
func (e Engine) explain(s settings.Settings) {
	for _, warning := range s.Warnings {
		e.Log.Warn(warning)
	}
	for _, note := range s.Notes {
		e.Log.Info(note)
	}
}

func (e Engine) send(ctx context.Context, thread *notify.Thread, s settings.Settings) outcome.Outcome {
	q := s.Question
	asksGitHub := s.Reports() || s.Include.Changes
	if asksGitHub {
		// What GitHub adds may take one more text.
		e.announce(gitHubTime + q.Bound() + q.Timeout)
	} else {
		e.announce(q.Bound())
	}
	if s.Detail.Show != nil {
		e.Log.Info("The detail:")
		s.Detail.Show(e.Log.Quote)
	}

	if asksGitHub {
		// The thread is opened while GitHub is asked. If that fails, sending tries again and says why.
		var opening sync.WaitGroup
		defer opening.Wait()
		openingCtx, stopOpening := context.WithCancel(ctx)
		defer stopOpening()
		startOpening := sync.OnceFunc(func() {
			opening.Go(func() { _ = thread.Open(openingCtx) })
		})
		found := e.lookAround(ctx, s, startOpening)
		if ctx.Err() != nil {
			return outcome.Cancellation()
		}
		for _, warning := range found.warnings {
			e.Log.Warn(warning)
		}
		q = found.addTo(q, s.Include)
		if found.silence != "" {
			return outcome.Outcome{Ending: outcome.Skipped, Headline: "Nothing was sent: " + found.silence + ".", Message: found.report.Text()}
		}
	}

	ended := e.Messenger(thread).Run(ctx, q)
	ended.Message = message.Join(q.Message, q.Detail)
	// A short file is in the message already.
	if len(ended.Message) > message.Limit || !strings.Contains(ended.Message, s.Detail.Text) {
		ended.WholeDetail = s.Detail.Text
	}
	return ended
}

func (e Engine) receipt(s settings.Settings, ended outcome.Outcome) *outcome.Receipt {
	run := s.Report.Run.WithPullRequest()
	r := &outcome.Receipt{
		Question: e.Secrets.Line(s.Question.Message, 2*message.Limit), DetailSHA256: s.Detail.SHA256,
		Repository: run.Repository, RunID: run.ID, RunAttempt: run.Try, Ref: run.Ref, Branch: run.Branch, Commit: run.Commit,
		StartedBy: run.StartedBy, RerunBy: run.RerunBy,
		Quorum: s.Question.Quorum, Decision: ended.Decision(), LeftOut: []outcome.Party{}, SaidYes: []outcome.Party{},
	}
	for _, person := range s.LeftOut {
		r.LeftOut = append(r.LeftOut, outcome.PartyOf(person))
	}
	for _, yes := range ended.Yeses {
		party := outcome.PartyOf(yes.Who)
		party.When, party.How = yes.When, yes.How
		r.SaidYes = append(r.SaidYes, party)
	}
	return r
}

func (e Engine) announce(bound time.Duration) {
	e.Log.Info(fmt.Sprintf("This takes at most %s.", plain.Span(bound)))
}

// chooseThread gives a question that reads replies a new thread, because a reply does not say what it answers.
func chooseThread(client *notify.Client, s settings.Settings, usual *notify.Thread) *notify.Thread {
	if s.Question.Listens() {
		return client.NewThread(s.OwnLabel)
	}
	return usual
}

func (e Engine) status(ctx context.Context, client *notify.Client, s settings.Settings) outcome.Outcome {
	q := s.Question
	e.announce(s.Timeout)
	e.Log.Info("Allowed: " + s.Roster.String())
	e.Log.Info("Label: " + s.Label)
	if number := client.SenderNumber(e.Store, s.Label); number != "" && e.Private {
		e.Log.Info("Sender's number: " + number)
	}
	e.Log.Info(fmt.Sprintf("Waits: call_wait %s, reply_wait %s, timeout %s", plain.Span(q.CallWait), plain.Span(q.ReplyWait), plain.Span(s.Timeout)))
	err := client.Check(ctx)
	switch {
	case err == nil:
		return outcome.New(outcome.Ready, "Ready: the inputs are good, and the service answers.")
	case ctx.Err() != nil:
		return outcome.Cancellation()
	default:
		return outcome.Failure(fmt.Errorf("the inputs are good, but %w", err))
	}
}
