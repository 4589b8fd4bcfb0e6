package github

import (
	"context"
	"errors"
	"net/url"
	"slices"
)

// LastPass returns the workflow's latest run on this branch that passed. Seen from a re-run of an old run, that is a later one.
func (c Client) LastPass(ctx context.Context) (Attempt, error) {
	runs, _, err := c.runs(ctx, url.Values{"status": {"success"}, "per_page": {"10"}})
	if err != nil {
		return Attempt{}, err
	}
	i := slices.IndexFunc(runs, func(run Attempt) bool { return run.ID != c.Run.ID && run.Conclusion == "success" && run.Commit != "" })
	if i < 0 {
		return Attempt{}, ErrNoPass
	}
	return runs[i], nil
}

// ErrNoPass means that there is nothing to compare with.
var ErrNoPass = errors.New("no other run of this workflow has passed on this branch")

// A Comparison is how one commit stands to an earlier one.
type Comparison struct {
	Status string `json:"status"`
	Ahead  int    `json:"ahead_by"`
	Behind int    `json:"behind_by"`
	// Commits are those ahead, oldest first, and 250 at most.
	Commits []Commit `json:"commits"`
}

// A Commit is one commit of a comparison. Anyone who can open a pull request writes its fields.
type Commit struct {
	SHA    string  `json:"sha"`
	Author account `json:"author"` // empty if the address belongs to no account
	Commit struct {
		Message string `json:"message"`
		Author  struct {
			Email string `json:"email"`
		} `json:"author"`
	} `json:"commit"`
}

// Compare needs the permission contents: read.
func (c Client) Compare(ctx context.Context, base, head string) (Comparison, error) {
	comparison, _, err := get[Comparison](ctx, c, "compare/"+url.PathEscape(base)+"..."+url.PathEscape(head))
	if err == nil && comparison.Status == "" {
		err = errUnexpected
	}
	return comparison, err
}

// Author returns the login of whoever wrote the run's commit. It is "" if that is no account. It needs contents: read.
func (c Client) Author(ctx context.Context) (string, error) {
	commit, err := getIfThere[Commit](ctx, c, "commits/"+url.PathEscape(c.Run.Commit))
	return commit.Author.Login, err
}
