// Package github knows the workflow run that this process is part of, and is the one client of GitHub's API.
package github

import (
	"cmp"
	"fmt"
	"path"
	"strconv"
	"strings"
	"time"
)

// An Attempt is one attempt of a workflow run. The API and a workflow_run event describe it in the same way.
type Attempt struct {
	ID             int64      `json:"id"`
	Number         int        `json:"run_number"`
	Try            int        `json:"run_attempt"` // from 1
	Event          string     `json:"event"`
	Conclusion     string     `json:"conclusion"`  // empty until it ends
	Branch         string     `json:"head_branch"` // or tag
	Commit         string     `json:"head_sha"`
	HeadRepository Repository `json:"head_repository"`
	Created        time.Time  `json:"created_at"`
	Updated        time.Time  `json:"updated_at"`
}

// A Repository is named as owner/name.
type Repository struct {
	FullName string `json:"full_name"`
}

// A Run is an attempt with its surroundings.
type Run struct {
	Attempt
	Repository string
	Workflow   string
	// StartedBy is a login. RerunBy is one too, on a later attempt.
	StartedBy, RerunBy string
	// Ref tells a tag and a pull request from a branch of the same name.
	Ref   string
	IsTag bool
	// Title is that of its commit or pull request, which outsiders write. Only the API gives it.
	Title       string
	PullRequest int // or 0
	// Heard means that this is the run in a workflow_run event, and not the one that this process is part of.
	Heard bool

	apiURL, serverURL string
	workflowFile      string // or the workflow's id
	eventPath         string
}

// Current describes the run that this process is part of. Outside a workflow, its ID is 0.
func Current(getenv func(string) string) Run {
	number := func(name string) int {
		n, _ := strconv.Atoi(getenv(name))
		return n
	}
	workflowPath, _, _ := strings.Cut(getenv("GITHUB_WORKFLOW_REF"), "@")
	run := Run{
		Attempt: Attempt{
			ID:             int64(number("GITHUB_RUN_ID")),
			Number:         number("GITHUB_RUN_NUMBER"),
			Try:            max(number("GITHUB_RUN_ATTEMPT"), 1),
			Event:          getenv("GITHUB_EVENT_NAME"),
			Branch:         cmp.Or(getenv("GITHUB_HEAD_REF"), getenv("GITHUB_REF_NAME")),
			Commit:         getenv("GITHUB_SHA"),
			HeadRepository: Repository{getenv("GITHUB_REPOSITORY")},
		},
		Repository: getenv("GITHUB_REPOSITORY"),
		Workflow:   getenv("GITHUB_WORKFLOW"),
		Ref:        getenv("GITHUB_REF"),
		StartedBy:  getenv("GITHUB_ACTOR"),
		IsTag:      getenv("GITHUB_REF_TYPE") == "tag",

		apiURL:       strings.TrimRight(getenv("GITHUB_API_URL"), "/"),
		serverURL:    strings.TrimRight(getenv("GITHUB_SERVER_URL"), "/"),
		workflowFile: path.Base(workflowPath),
		eventPath:    getenv("GITHUB_EVENT_PATH"),
	}
	if run.Try > 1 {
		run.RerunBy = getenv("GITHUB_TRIGGERING_ACTOR")
	}
	return run
}

// Link returns the run's page, or "" if that is not known.
func (r Run) Link() string {
	if r.ID == 0 || r.serverURL == "" {
		return ""
	}
	link := fmt.Sprintf("%s/%s/actions/runs/%d", r.serverURL, r.Repository, r.ID)
	if r.Try > 1 {
		link += fmt.Sprint("/attempts/", r.Try)
	}
	return link
}

// CompareLink returns the page of the commits that head has and base has not, or "" if that is not known.
func (r Run) CompareLink(base, head string) string {
	if r.serverURL == "" {
		return ""
	}
	const enoughOfAHash = 12
	return fmt.Sprintf("%s/%s/compare/%.*s...%.*s", r.serverURL, r.Repository, enoughOfAHash, base, enoughOfAHash, head)
}

// MergeQueue reads the name of a merge queue's own branch, gh-readonly-queue/BRANCH/pr-NUMBER-COMMIT.
func (r Run) MergeQueue() (into string, pullRequest int, queued bool) {
	rest, queued := strings.CutPrefix(r.Branch, "gh-readonly-queue/")
	into, entry := path.Split(rest)
	number, _, _ := strings.Cut(strings.TrimPrefix(entry, "pr-"), "-")
	pullRequest, err := strconv.Atoi(number)
	return strings.TrimSuffix(into, "/"), pullRequest, queued && err == nil
}
