// Package report works out what happened to a workflow run and whether that is news, and says it in a few lines.
//
// It is pure. [Assess] returns the best report that the facts allow, and the look-ups that could improve it.
// The caller adds their answers and asks again. Trouble makes a report say less, and never holds a failure back.
package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/org/callme-action/internal/github"
	"github.com/org/callme-action/internal/lang"
	"github.com/org/callme-action/internal/plain"
)

// A Query says what is already known of a run, and when it is worth a message.
type Query struct {
	Run       github.Run
	JobStatus JobStatus
	Filter    Filter
	// MinFailures is how many runs must fail in a row to be news.
	MinFailures int
	Language    lang.Language
}

// LooksBack reports whether the run is compared with others.
func (q Query) LooksBack() bool { return len(q.Filter) > 0 || q.MinFailures > 1 }

// A Report is what happened to a run.
type Report struct {
	Result Result
	// Change is the word of notify_when that the run matches, if it was compared and matches one.
	Change Change
	// Silence is why nothing is to be sent, or "" if the report is wanted.
	Silence string
	// Certain means that the report will be wanted whatever the missing look-ups say.
	Certain bool
	// Warnings say why the report may say less than it could.
	Warnings []string

	language lang.Language
	run      github.Run
	jobs     []github.Job
	failures []failure
	// streak is how many runs have failed in a row, or had. If it goes on, there may be more than were looked at.
	streak         int
	streakGoesOn   bool
	laterRunPassed bool
	// unproven means that it may not have run what had failed, so that it is not called fixed.
	unproven bool
}

// FailedJob returns the failed job that ended first, since the others may have failed because of it. It also returns
// the step at which it failed, if that is known.
func (r Report) FailedJob() (job github.Job, step github.Step, found bool) {
	ended := slices.DeleteFunc(slices.Clone(r.jobs), func(job github.Job) bool {
		isReported := slices.ContainsFunc(r.failures, func(f failure) bool { return f.job == job.Name })
		return resultOf(job.Conclusion) < Cancelled || !isReported
	})
	if len(ended) == 0 {
		return job, step, false
	}
	job = slices.MinFunc(ended, func(a, b github.Job) int { return a.Completed.Compare(b.Completed) })
	if at := slices.IndexFunc(job.Steps, func(step github.Step) bool { return resultOf(step.Conclusion) >= Cancelled }); at >= 0 {
		step = job.Steps[at]
	}
	return job, step, true
}

// KnowsJobs is false if GitHub could not be asked for them.
func (r Report) KnowsJobs() bool { return len(r.jobs) > 0 }

// Source introduces a job's errors, unless the report is shown and names no other job.
func (r Report) Source(job github.Job, isShown bool) string {
	if isShown && len(r.failures) == 1 {
		return ""
	}
	return r.language.Say(lang.FromLogOf, withoutMiddle(plain.Line(job.Name)))
}

// Unknowable is the report on a run that cannot even be identified.
func Unknowable(q Query, err error) Report {
	return Report{language: q.Language, run: q.Run, Warnings: []string{incomplete + err.Error()}}
}

const incomplete = "The run's result may be incomplete: "

// Assess returns the report, and the look-ups that it lacks. With none, the report is final.
func Assess(q Query, facts Facts) (Report, []LookUp) {
	q.MinFailures = max(q.MinFailures, 1)
	if q.Run.Heard {
		q.JobStatus = JobStatus{} // It is the listener's own, and says nothing of the run.
	}
	a := &assessment{Query: q, facts: facts, indexes: map[github.Attempt]jobIndex{}}
	now := a.judge(q.Run.Attempt, q.JobStatus)
	if q.LooksBack() && len(a.missing) > 0 {
		a.askForHistory() // It is asked for now, so that it comes with the jobs and not after them.
	}
	r := Report{Result: now.result, language: q.Language, run: q.Run, failures: now.failures, jobs: a.ownJobs()}
	var historyErr error
	if q.LooksBack() {
		historyErr = a.compare(now, &r)
	}

	trouble := cmp.Or(now.jobsErr, historyErr)
	if trouble != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf(incomplete+"could not ask GitHub's API (%v)%s", trouble, github.Cure(trouble, "the permission actions: read")))
	}
	if now.unexplained && now.annotationsErr != nil {
		r.Warnings = append(r.Warnings, fmt.Sprintf("A cancelled job counts as a failure, because it may have run out of time and its annotations "+
			"could not be read (%v); give the job the permission checks: read", now.annotationsErr))
	}
	r.Silence = a.silence(now, r.Change, trouble != nil)
	r.Certain = a.isCertain(r, now)
	return r, a.missing
}

func (a *assessment) silence(now judged, change Change, trouble bool) string {
	switch {
	case now.result == Skipped && !a.Run.Heard:
		return "every job that this one needs was skipped"
	case !a.LooksBack() || now.result == Unknown || now.result == Failed && trouble:
		return ""
	case now.result == Failed && change == tooFewFailures:
		return "fewer than min_failures runs have failed in a row"
	case now.result == Failed && change == overtaken:
		return "a later run has passed"
	case len(a.Filter) == 0 || slices.Contains(a.Filter, change):
		return ""
	case now.unexplained && slices.Contains(a.Filter, WasCancelled):
		return ""
	case now.result == Passed && change == notCompared && slices.Contains(a.Filter, Passing):
		return ""
	default:
		return "notify_when leaves this run out"
	}
}

func (a *assessment) isCertain(r Report, now judged) bool {
	if !a.LooksBack() {
		return a.JobStatus.result != Skipped || r.Result > Skipped
	}
	takesAnyFailure := slices.Contains(a.Filter, Broken) && slices.Contains(a.Filter, Failing) && a.MinFailures == 1
	_, historyIsIn := a.facts[a.historyPage(1)]
	return takesAnyFailure && historyIsIn && now.result == Failed && !now.unexplained && !a.hasLaterRuns()
}
