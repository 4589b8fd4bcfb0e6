package report

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/org/callme-action/internal/github"
	"github.com/org/callme-action/internal/lang"
	"github.com/org/callme-action/internal/plain"
)

// Origin says who started a run, on which branch and commit. It is "" outside a workflow.
func Origin(run github.Run, l lang.Language) string {
	const shortHash = 7
	say := l.Say
	if run.StartedBy == "" && run.Commit == "" {
		return ""
	}
	origin := say(lang.StartedBy, cmp.Or(short(run.StartedBy), say(lang.Someone)))
	switch {
	case run.IsTag:
		origin = say(lang.StartOnTag, origin, short(run.Branch))
	case run.Branch != "":
		origin = say(lang.StartOn, origin, short(run.Branch))
	}
	// A fork's branch can have any name, even "main".
	switch number := strconv.Itoa(run.PullRequest); {
	case run.PullRequest > 0 && !strings.EqualFold(run.HeadRepository.FullName, run.Repository):
		origin = say(lang.StartInFork, origin, number)
	case run.PullRequest > 0:
		origin = say(lang.StartInPullRequest, origin, number)
	}
	if run.Commit != "" {
		origin = say(lang.StartAt, origin, plain.Head(plain.Line(run.Commit), shortHash))
	}
	if run.RerunBy != "" {
		origin = say(lang.ReRunBy, origin, short(run.RerunBy))
	}
	return origin + "."
}
