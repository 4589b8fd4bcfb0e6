package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/org/callme-action/fence"
	"github.com/org/callme-action/internal/ask"
	"github.com/org/callme-action/internal/github"
	"github.com/org/callme-action/internal/outcome"
	"github.com/org/callme-action/internal/plain"
)

// What the run's page shows while it waits.
const (
	phonesAreDown  = "Not everyone can be asked or heard just now. The deployment goes on waiting, and they are asked again."
	answeredBefore = "This run was answered before, and is waiting again. People are asked by text."
)

func waitingFor(q ask.Question) string {
	needed := "one yes"
	if q.Quorum > 1 {
		needed = fmt.Sprint(q.Quorum, " yeses")
	}
	return fmt.Sprintf("Waiting up to %s for %s by phone, from: %s.", plain.Span(q.ReplyWait), needed, fence.Names(q.To))
}

// decisionOn words the comment. Its time tells it from any other in the run's history.
func decisionOn(ended outcome.Outcome, attempt int) decision {
	d := decision{State: github.Rejected}
	if ended.Ending == outcome.Approved {
		d.State = github.Approved
	}
	stamp := fmt.Sprintf(" Attempt %d, %s UTC.", attempt, time.Now().UTC().Format(time.DateTime))
	d.Comment = asComment(reason(ended), len(stamp)) + stamp
	return d
}

func reason(ended outcome.Outcome) string {
	const longestQuote = 200
	var parts []string
	switch ended.Ending {
	case outcome.Approved:
		for _, yes := range ended.Yeses {
			parts = append(parts, fmt.Sprintf("%s (%s)", yes.Who, yes.How))
		}
		return "Approved by phone: " + strings.Join(parts, ", ") + "."
	case outcome.Rejected:
		no := ended.Entries[max(slices.IndexFunc(ended.Entries, func(e outcome.Entry) bool { return e.TakenAs == outcome.No }), 0)]
		return fmt.Sprintf("Rejected by %s (%s): “%s”", ended.AnsweredBy, no.How, plain.Clip(ended.Transcript, longestQuote))
	case outcome.Fault:
		parts = append(parts, "Nobody could be reached.")
	default:
		parts = append(parts, ended.Headline)
	}
	for _, e := range ended.Entries {
		if why := fmt.Sprintf("%s: %s.", e.Who, e.Note); e.How == outcome.Unreachable && !slices.Contains(parts, why) {
			parts = append(parts, why)
		}
	}
	return strings.Join(parts, " ")
}

// asComment makes text safe for Markdown, and leaves so many characters of a comment free.
func asComment(text string, free int) string {
	return plain.Clip(plain.EscapeMarkdown(plain.Line(text)), github.LongestComment-free)
}

// A status is the latest comment that was meant for the run's page.
type status struct {
	text    string
	posting *task
}

func (s *status) stop() {
	if s.posting != nil {
		s.posting.stop(nil)
		<-s.posting.done
	}
}

// show posts a status beside the asking, so that GitHub cannot hold up a ring.
func (g *gate) show(ctx context.Context, text string) {
	if text == g.status.text || g.Statuses >= github.MostStatuses || ctx.Err() != nil {
		return
	}
	g.status.stop()
	g.Statuses++
	client, review := g.client, github.Review{Environment: g.Environment, Comment: asComment(text, 0)}
	g.status = status{text, new(g.start(ctx, func(ctx context.Context) {
		for tries := uint64(0); ctx.Err() == nil; tries++ {
			if err := client.Review(ctx, review); err == nil || errors.Is(err, github.ErrNotTaken) {
				return
			}
			pause, _ := gitHubBackoff(tries)
			sleep(ctx, pause)
		}
	}))}
}
