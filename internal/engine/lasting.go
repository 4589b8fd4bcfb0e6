package engine

import (
	"context"
	"net/http"
	"sync"

	"github.com/org/callme-action/internal/ask"
	"github.com/org/callme-action/internal/settings"
)

// Lasting returns a gate that outlasts outages and restarts. It contacts nobody.
func (e Engine) Lasting(s settings.Settings, board ask.Switchboard, goodbyes *sync.WaitGroup) (ask.Lasting, error) {
	client, err := e.Client(s.Service)
	return ask.Lasting{
		Question: s.Question, Label: s.OwnLabel, Client: client, Log: e.Log, Secrets: e.Secrets, Switchboard: board, Goodbyes: goodbyes,
	}, err
}

// WithChanges returns the question with what the include input adds, asking GitHub through a transport of its own.
func (e Engine) WithChanges(ctx context.Context, s settings.Settings, toGitHub http.RoundTripper) ask.Question {
	e.Transport = toGitHub
	found := e.lookAround(ctx, s, func() {})
	for _, warning := range found.warnings {
		e.Log.Warn(warning)
	}
	return found.addTo(s.Question, s.Include)
}
