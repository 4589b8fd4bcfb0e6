package engine

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/org/callme-action/internal/ask"
	"github.com/org/callme-action/internal/outcome"
	"github.com/org/callme-action/internal/settings"
	"github.com/org/callme-action/notify"
)

// A Conversation is a thread that a front keeps for several messages. It holds nothing from before the first.
// A question that reads its own replies is still asked apart, where [Conversation.Listen] cannot see them.
type Conversation struct {
	engine Engine
	client *notify.Client
	thread *notify.Thread
	inbox  *notify.Inbox

	// shown is the thread that the phone shows: the kept one once it is in use, and until then the latest question's own.
	shown atomic.Pointer[notify.Thread]
	// answerable means that a text or a call has ended in the kept thread.
	answerable atomic.Bool
}

// NewConversation contacts nobody. The engine's log hears of trouble with the service, for as long as the conversation lasts.
func (e Engine) NewConversation(s settings.Settings) (*Conversation, error) {
	client, err := e.Client(s.Service)
	if err != nil {
		return nil, err
	}
	e.Secrets.AddLanguages(s.Question.Language.Code()) // Any text may get a reply.
	thread := client.NewThread(s.OwnLabel)
	return &Conversation{engine: e, client: client, thread: thread, inbox: thread.Inbox(s.Roster.People())}, nil
}

// Run sends or asks as [Engine.Run] does, and tells log about it. It is safe for concurrent use.
func (c *Conversation) Run(ctx context.Context, s settings.Settings, log ask.Log) outcome.Outcome {
	e := c.engine
	e.Log = log
	e.explain(s)

	thread := chooseThread(c.client, s, c.thread)
	isKept := thread == c.thread
	if isKept {
		c.shown.Store(thread)
	} else {
		c.showApart(thread)
	}
	ended := e.send(ctx, thread, s)
	if isKept && len(ended.Entries) > 0 {
		c.answerable.Store(true)
	}
	return ended
}

func (c *Conversation) showApart(thread *notify.Thread) {
	previous := c.shown.Load()
	if previous != c.thread {
		c.shown.CompareAndSwap(previous, thread)
	}
}

// Answerable reports whether anything has been sent to which [Conversation.Listen] could find a reply.
func (c *Conversation) Answerable() bool { return c.answerable.Load() }

// Listen waits for the next verified replies from the roster. Only one goroutine may listen at a time.
func (c *Conversation) Listen(ctx context.Context, until time.Time) ([]notify.Reply, error) {
	return c.engine.Messenger(c.thread).Listen(ctx, c.inbox, until)
}

// Rename changes the title that the phone shows.
func (c *Conversation) Rename(ctx context.Context, title string) error {
	thread := c.shown.Load()
	if thread == nil {
		return errors.New("nothing has been sent in it yet")
	}
	return thread.Rename(ctx, title)
}
