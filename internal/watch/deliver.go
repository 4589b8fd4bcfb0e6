package watch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/org/callme-action/internal/github"
)

const (
	// sameWaitTime is how soon after an answer a wait that is still listed must be the same one: no job ends that quickly.
	sameWaitTime = 3 * time.Second
	// mostAnswers is the most jobs that a matrix can have. GitHub may want an answer for each.
	mostAnswers = 256
	// clearingTime is how long an answered wait may stay listed before it is suspected of being a new one.
	clearingTime = time.Minute
)

// deliver takes one step towards a wait that has cleared.
func (g *gate) deliver(ctx context.Context) error {
	var err error
	switch d := g.Decision; {
	case d.Taken.IsZero():
		err = g.answerFirst(ctx)
	case g.isTheSameWait():
		err = g.answerTheRest(ctx)
	default:
		return g.askAgainIfNew(ctx)
	}
	// People are told once GitHub has had its chance to say that the run is gone.
	if !g.Decision.Told && !g.hasCleared && ctx.Err() == nil {
		g.Decision.Told = true
		g.tell(ctx, g.Decision.ending())
	}
	return errors.Join(err, g.save())
}

func (g *gate) isTheSameWait() bool {
	return time.Since(g.Decision.Taken) <= sameWaitTime && g.answers < mostAnswers
}

// answerFirst does not repeat an answer whose reply was lost, since by now a later job of the same attempt may be waiting.
func (g *gate) answerFirst(ctx context.Context) error {
	d := &g.Decision
	if !d.Tried.IsZero() {
		hasArrived, err := g.client.HasReview(ctx, d.Comment)
		if err != nil {
			return fmt.Errorf("GitHub could not be asked whether it has the answer (%w)", err)
		}
		if hasArrived {
			d.Taken = d.Tried
			return nil
		}
	}
	return g.answer(ctx)
}

func (g *gate) answerTheRest(ctx context.Context) error {
	var run github.FollowedRun
	environments, err := run.Waits(ctx, g.client)
	if err != nil {
		return fmt.Errorf("GitHub could not be asked whether more jobs wait (%w)", err)
	}
	if g.hasCleared = !slices.Contains(environments, g.Environment); g.hasCleared {
		return nil
	}
	return g.answer(ctx)
}

// answer checks the attempt last of all, since a review names none, and would approve a re-run.
func (g *gate) answer(ctx context.Context) error {
	d := &g.Decision
	lastTried := d.Tried
	d.Tried = time.Now()
	isCurrent, err := false, g.save()
	if err == nil {
		isCurrent, err = g.isCurrentAttempt(ctx)
	}
	isRepeat := !d.Taken.IsZero()
	if err != nil || !isCurrent || isRepeat && !g.isTheSameWait() {
		d.Tried = lastTried
		g.hasCleared = err == nil && !isCurrent
		return err
	}

	sent := time.Now()
	err = g.client.Review(ctx, github.Review{Environment: g.Environment, State: d.State, Comment: d.Comment})
	if errors.Is(err, github.ErrNotTaken) {
		d.Tried = lastTried
	}
	if err != nil {
		return fmt.Errorf("GitHub did not take the answer (%w)", err)
	}
	if !isRepeat {
		g.log.Info(fmt.Sprintf("GitHub has the answer: %s.", d.State))
	}
	d.Taken = sent
	g.answers++
	return nil
}

func (g *gate) isCurrentAttempt(ctx context.Context) (bool, error) {
	var followed github.FollowedRun
	run, hasEnded, err := followed.Latest(ctx, g.client)
	if err != nil {
		return false, fmt.Errorf("GitHub could not be asked for the run's attempt (%w)", err)
	}
	return run.Try == g.Attempt && !hasEnded, nil
}

// askAgainIfNew is for a wait that was answered and never seen to clear. It may have cleared in an outage, with a later
// job waiting now. GitHub takes a status only while something waits for this rule, so that tells the two apart.
func (g *gate) askAgainIfNew(ctx context.Context) error {
	if !sleep(ctx, clearingTime) {
		return nil
	}
	err := g.client.Review(ctx, github.Review{Environment: g.Environment, Comment: answeredBefore})
	switch {
	case errors.Is(err, github.ErrNotTaken):
		return nil
	case err != nil:
		return fmt.Errorf("GitHub could not be asked whether the run waits again (%w)", err)
	}
	g.log.Info("The run waits again, so it is asked about again. That is by text, in case it is the same wait.")
	g.question = question{wait: g.wait, RunNumber: g.RunNumber, ByTextOnly: true, Statuses: 1}
	g.asking, g.answers, g.status = nil, 0, status{}
	return g.save()
}
