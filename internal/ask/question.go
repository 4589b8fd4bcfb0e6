// Package ask sends messages and asks questions: who is tried, in what order, and until when.
//
// A question is a pure state, which is told what happened and returns the next step. It alone
// decides whether an answer counts. The loop in loop.go carries the steps out, and decides nothing.
package ask

import (
	"time"

	"github.com/org/callme-action/fence"
	"github.com/org/callme-action/internal/lang"
	"github.com/org/callme-action/internal/message"
	"github.com/org/callme-action/internal/verdict"
	"github.com/org/callme-action/notify"
)

// A Goal is what settles a question.
type Goal int

// The goals.
const (
	Delivery Goal = iota // nothing is asked
	AnyWords
	Choice
	Approval
)

// A Question is what to say, to whom, and what settles it. The modes are only different Questions.
type Question struct {
	Goal    Goal
	To      []fence.Person
	Message string
	Detail  string // texted after Message, never spoken
	Link    string // to the run that is asking
	// Facts are spoken before Message, and Harm again in the read-back. Detail has them in writing.
	Facts, Harm string
	// Origin says in a gate's text who started the run.
	Origin   string
	Language lang.Language
	// MessageIsLines means that the program worded Message, so that it is in English unless the language is shipped.
	MessageIsLines bool

	CallWait  time.Duration // 0: no phone rings
	ReplyWait time.Duration
	Timeout   time.Duration // for one ordinary request

	Quorum                    int
	ApproveWords, RejectWords []string
	Choices                   verdict.Choices
}

// closingTime is what the closing texts get.
const closingTime = 5 * time.Second

// Listens reports whether typed replies matter, in which case the question needs a thread of its own.
func (q Question) Listens() bool { return q.Goal == Approval || q.ReplyWait > 0 }

func (q Question) judged() bool { return q.Goal == Approval || q.Goal == Choice }

// Bound is the longest that [Messenger.Run] can take, if every request uses all of its time.
func (q Question) Bound() time.Duration {
	if q.Goal == Delivery {
		// A run report, not yet written, is one text.
		parts, _ := message.Split(message.Join(q.Message, q.Detail), q.Language)
		return q.textTime() + time.Duration(max(len(parts), 1))*q.Timeout
	}
	return q.textTime() + q.openTime() + closingTime
}

// textTime is how long a text, or the opening of the thread, is tried for.
func (q Question) textTime() time.Duration { return notify.TextTimeouts * q.Timeout }

// openTime is the longest that the question stays open, from the moment that its thread exists.
func (q Question) openTime() time.Duration {
	turn := q.textTime() // the question's text
	if q.CallWait > 0 {
		turn += q.CallWait + notify.CallSlack + notify.HangUpTime
		turn += q.Timeout // the text before the call
	}
	if !q.Listens() {
		return time.Duration(len(q.To)) * turn
	}
	turn += 4 * q.Timeout // three reads, and the follow-ups
	return time.Duration(len(q.To))*turn + q.ReplyWait + q.lastReadsTime()
}

// lastReadsTime is kept after the wait, for the last poll and for the read that confirms a yes.
func (q Question) lastReadsTime() time.Duration { return 2 * q.Timeout }
