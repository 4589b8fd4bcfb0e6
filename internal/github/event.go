package github

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strconv"
	"strings"
)

// An event has the fields that matter here, from every kind of event.
type event struct {
	PullRequest struct {
		Number int     `json:"number"`
		User   account `json:"user"`
		Head   struct {
			Ref  string     `json:"ref"`
			SHA  string     `json:"sha"`
			Repo Repository `json:"repo"`
		} `json:"head"`
	} `json:"pull_request"`

	WorkflowRun struct {
		Attempt
		Name         string  `json:"name"`
		WorkflowID   int64   `json:"workflow_id"`
		Actor        account `json:"actor"`
		PullRequests []struct {
			Number int `json:"number"`
		} `json:"pull_requests"`
	} `json:"workflow_run"`
	Workflow struct {
		Name string `json:"name"`
	} `json:"workflow"`

	HeadCommit commit   `json:"head_commit"`
	Commits    []commit `json:"commits"` // oldest first
	Issue      struct {
		User        account   `json:"user"`
		PullRequest *struct{} `json:"pull_request"` // set for a comment on a pull request
	} `json:"issue"`
	Release struct {
		Author account `json:"author"`
	} `json:"release"`
	Deployment struct {
		Creator account `json:"creator"`
	} `json:"deployment"`
}

type account struct {
	Login string `json:"login"`
}

type commit struct {
	Author struct {
		Login string `json:"username"`
	} `json:"author"`
}

func (r Run) readEvent() (e event, err error) {
	data, err := os.ReadFile(r.eventPath)
	if err != nil || json.Unmarshal(data, &e) != nil {
		return event{}, errors.New("the event in GITHUB_EVENT_PATH cannot be read")
	}
	return e, nil
}

func isAboutAPullRequest(eventName string) bool { return strings.HasPrefix(eventName, "pull_request") }

// Subject returns the run to report on, with what its event adds. For a listener, that is the run in the event.
func (r Run) Subject() (Run, error) {
	if r.Event == "workflow_run" {
		return r.heardRun()
	}
	return r.WithPullRequest(), nil
}

// WithPullRequest returns the run with its pull request's number, branch and commit, if it has one.
func (r Run) WithPullRequest() Run {
	if !isAboutAPullRequest(r.Event) || r.eventPath == "" {
		return r
	}
	e, _ := r.readEvent() // What is said is right without it, if less clear.
	pull := e.PullRequest
	r.PullRequest = pull.Number
	r.Branch = cmp.Or(pull.Head.Ref, r.Branch) // A review's environment has only "7/merge".
	r.Commit = cmp.Or(pull.Head.SHA, r.Commit) // The environment has a merge that is on no branch.
	r.HeadRepository = cmp.Or(pull.Head.Repo, r.HeadRepository)
	return r
}

func (r Run) heardRun() (Run, error) {
	e, err := r.readEvent()
	if err != nil {
		return r, err
	}
	heard := e.WorkflowRun
	if heard.ID == 0 {
		return r, errors.New("the workflow_run event in GITHUB_EVENT_PATH names no run")
	}
	heard.Try = max(heard.Try, 1)
	heard.HeadRepository = cmp.Or(heard.HeadRepository, r.HeadRepository)
	r.Attempt, r.Heard, r.IsTag = heard.Attempt, true, false
	r.Workflow = cmp.Or(e.Workflow.Name, heard.Name)
	r.workflowFile = strconv.FormatInt(heard.WorkflowID, 10)
	// The list holds every open pull request from the branch, whatever started the run.
	if isAboutAPullRequest(heard.Event) && len(heard.PullRequests) == 1 {
		r.PullRequest = heard.PullRequests[0].Number
	}
	return r, nil
}

// Authors returns the logins that the run's event gives for its change, newest first. Only a push can give several.
func (r Run) Authors() ([]string, error) {
	if r.eventPath == "" {
		return nil, nil
	}
	e, err := r.readEvent()
	if err != nil {
		return nil, err
	}
	logins := []string{e.PullRequest.User.Login, e.Release.Author.Login, e.Deployment.Creator.Login, e.WorkflowRun.Actor.Login, e.HeadCommit.Author.Login}
	if e.Issue.PullRequest != nil {
		logins = append(logins, e.Issue.User.Login)
	}
	for _, c := range slices.Backward(e.Commits) {
		logins = append(logins, c.Author.Login)
	}
	return slices.DeleteFunc(logins, func(login string) bool { return login == "" }), nil
}
