package ask

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/org/callme-action/fence"
	"github.com/org/callme-action/internal/guard"
	"github.com/org/callme-action/internal/outcome"
	"github.com/org/callme-action/notify"
)

// signalGrace is the time to hang up and withdraw the question. The runner sends its next signal after 7.5 s.
const signalGrace = 4 * time.Second

// A loop carries out the steps of one question.
type loop struct {
	Messenger
	question Question
	inbox    *notify.Inbox

	// open ends with a signal, or with the question's time. Afterwards only grace is left.
	open, grace context.Context

	call     *notify.Call
	callee   fence.Person
	callEnds time.Time
}

func (m Messenger) ask(ctx context.Context, q Question) outcome.Outcome {
	m.Secrets.AddLanguages(q.Language.Code()) // People answer in any language, but a plain text need not load them.
	s := newState(q, m.clean, time.Now())
	open, cancel := context.WithDeadline(ctx, s.deadline)
	defer cancel()
	grace, endGrace := context.WithCancel(context.WithoutCancel(ctx))
	defer endGrace()
	if guard.SignalGrace.On() {
		defer context.AfterFunc(ctx, func() { time.AfterFunc(signalGrace, endGrace) })()
	}
	l := &loop{Messenger: m, question: q, inbox: m.Thread.Inbox(q.To), open: open, grace: grace}

	var happened event = nothing{}
	for {
		next, logged := s.next(happened, moment{now: time.Now(), signalled: ctx.Err() != nil})
		l.log(logged)
		switch next := next.(type) {
		case ring:
			happened = l.ring(next)
		case say:
			happened = l.say(next)
		case hangUp:
			l.call.HangUp(l.grace, next.goodbye)
			happened = nothing{}
		case send:
			happened = l.send(next)
		case read:
			happened = readPage(l.open, l.inbox, next)
		case finish:
			return next.Outcome
		}
	}
}

func (l *loop) log(logged []logLine) {
	for _, line := range logged {
		switch {
		case line.warning:
			l.Log.Warn(line.text)
		case !line.until.IsZero():
			l.Log.Waiting(line.text, line.until)
		default:
			l.Log.Info(line.text)
		}
	}
}

func (l *loop) wasSignalled() bool { return errors.Is(l.open.Err(), context.Canceled) }

// warnUnlessSignalled keeps quiet about a request that a signal cut short.
func (l *loop) warnUnlessSignalled(text string) {
	if !l.wasSignalled() {
		l.Log.Warn(text)
	}
}

// ring is the only place where a phone is rung.
func (l *loop) ring(r ring) rang {
	q := l.question
	l.callee = r.who
	l.callEnds = time.Now().Add(q.CallWait + notify.CallSlack)
	entry := outcome.NewEntry(time.Now(), r.who, outcome.Call, outcome.Faulted)
	call, err := l.Thread.Call(l.open, r.who, notify.Ring{Text: r.speech.text, Wait: q.CallWait, KeepOpen: q.judged(), Language: r.speech.tag(q.Language)})
	if err != nil {
		entry.How, entry.Note = failure(err), err.Error()
		if l.wasSignalled() {
			entry.Note = "it was cut short, because the question was withdrawn"
		}
		l.warnUnlessSignalled(fmt.Sprintf("Could not call %s: %v", r.who, err))
		return rang{call: entry}
	}
	l.call = call
	entry.How = outcome.How(call.Status)
	return rang{call: entry, first: l.heard()}
}

func (l *loop) say(s say) heard {
	ctx, cancel := context.WithDeadline(l.open, l.callEnds)
	defer cancel()
	l.call.Language = s.speech.tag(l.question.Language)
	if err := l.call.Say(ctx, s.speech.text); err != nil {
		l.warnUnlessSignalled(fmt.Sprintf("The call with %s broke off: %v", l.callee, err))
		return heard{broke: true}
	}
	return l.heard()
}

func (l *loop) heard() heard {
	return heard{words: l.call.Words, prompted: l.call.Prompted, open: l.call.Open()}
}

func (l *loop) send(s send) sent {
	ctx := l.open
	if s.closing {
		ctx = l.grace
	}
	ctx, cancel := context.WithDeadline(ctx, s.by)
	defer cancel()
	return sent{sideBySide(s.texts, func(t text) outcome.Entry { return l.text(ctx, t) })}
}
