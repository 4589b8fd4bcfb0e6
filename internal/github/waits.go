package github

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"
)

// A RunList is a repository's runs that have one status.
type RunList struct {
	Status string
	pages  pages[struct {
		Runs []struct {
			ID int64 `json:"id"`
		} `json:"workflow_runs"`
	}]
}

// IDs returns the runs that are on the list now.
func (l *RunList) IDs(ctx context.Context, c Client) (ids []int64, err error) {
	replies, err := l.pages.refresh(ctx, c, "actions/runs?exclude_pull_requests=true&status="+l.Status+"&")
	for _, page := range replies {
		if page.Runs == nil {
			return nil, errUnexpected
		}
		for _, run := range page.Runs {
			ids = append(ids, run.ID)
		}
	}
	return ids, err
}

// A FollowedRun is asked about again and again. The zero FollowedRun is ready to use.
type FollowedRun struct {
	pending remembered[[]pendingDeployment]
	run     remembered[describedRun]
}

type pendingDeployment struct {
	Environment struct {
		Name string `json:"name"`
	} `json:"environment"`
	IsOurs bool `json:"current_user_can_approve"`
}

type describedRun struct {
	Attempt
	Name            string  `json:"name"`
	Title           string  `json:"display_title"`
	Path            string  `json:"path"`
	Status          string  `json:"status"`
	WorkflowID      int64   `json:"workflow_id"`
	Page            string  `json:"html_url"`
	Actor           account `json:"actor"`
	TriggeringActor account `json:"triggering_actor"`
	PullRequests    []struct {
		Number int `json:"number"`
	} `json:"pull_requests"`
}

func (c Client) runPath() string { return fmt.Sprint("actions/runs/", c.Run.ID) }

// Waits returns the environments for which the run waits on this app.
func (f *FollowedRun) Waits(ctx context.Context, c Client) (environments []string, err error) {
	err = f.pending.refresh(ctx, c, c.runPath()+"/pending_deployments")
	switch {
	case err != nil:
		return nil, err
	case f.pending.reply == nil:
		return nil, errUnexpected
	}
	for _, pending := range f.pending.reply {
		if pending.IsOurs {
			environments = append(environments, pending.Environment.Name)
		}
	}
	return environments, nil
}

// Latest returns the run's latest attempt, and whether that has ended.
func (f *FollowedRun) Latest(ctx context.Context, c Client) (run Run, hasEnded bool, err error) {
	err = f.run.refresh(ctx, c, c.runPath())
	d := f.run.reply
	switch {
	case err != nil:
		return c.Run, false, err
	case d.ID != c.Run.ID || d.Try == 0:
		return c.Run, false, errUnexpected
	}
	run = c.Run
	run.Attempt, run.Workflow, run.Title, run.StartedBy = d.Attempt, d.Name, d.Title, d.Actor.Login
	if !isAboutAPullRequest(d.Event) { // A pull request has none if its fork was deleted.
		run.HeadRepository = cmp.Or(d.HeadRepository, Repository{run.Repository})
	}
	file, _, _ := strings.Cut(d.Path, "@")
	run.workflowFile = path.Base(cmp.Or(file, strconv.FormatInt(d.WorkflowID, 10)))
	if server, _, found := strings.Cut(d.Page, "/"+run.Repository+"/actions/runs/"); found {
		run.serverURL = server
	}
	if d.Try > 1 || d.TriggeringActor != d.Actor {
		run.RerunBy = d.TriggeringActor.Login
	}
	if isAboutAPullRequest(d.Event) && len(d.PullRequests) == 1 {
		run.PullRequest = d.PullRequests[0].Number
	}
	return run, d.Status == "completed", nil
}

// WorkflowName is never a title. A workflow with run-name gives its runs their title as their name, and then its own is
// looked up. If that fails, its file's name stands in.
func (c Client) WorkflowName(ctx context.Context) string {
	if c.Run.Workflow != c.Run.Title {
		return c.Run.Workflow
	}
	type workflow struct {
		Name string `json:"name"`
	}
	reply, _, _ := get[workflow](ctx, c, "actions/workflows/"+url.PathEscape(c.Run.workflowFile))
	return cmp.Or(reply.Name, c.Run.workflowFile)
}
