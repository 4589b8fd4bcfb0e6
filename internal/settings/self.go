package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/org/callme-action/fence"
)

const selfInput = "prevent_self_approval"

// parties are the logins of those who are behind a run.
type parties struct {
	starter, reRunner string
	authors           func() ([]string, error)
}

// preventSelfApproval leaves out whoever started the run, re-ran it, or wrote its change.
func (c *checker) preventSelfApproval() {
	q := &c.Question
	if c.parties.starter == "" {
		c.refuse(selfInput, "needs to know who started the run; set GITHUB_ACTOR to their login")
		return
	}
	withoutLogin := slices.DeleteFunc(slices.Clone(q.To), func(p fence.Person) bool { return p.Login() != "" })
	if len(withoutLogin) > 0 {
		c.refuse(selfInput, fmt.Sprintf("needs a login for %s; write NUMBER=Name @login in allowed_users", fence.Names(withoutLogin)))
		return
	}
	authors, err := c.parties.authors()
	if err != nil {
		c.refuse(selfInput, fmt.Sprintf("needs to know who wrote the change, but %v; mend the variable, or unset it", err))
		return
	}

	// Whoever merges a change, bot or person, is the author of the merge commit. The change's author is behind it.
	authors = slices.DeleteFunc(authors, func(login string) bool { return strings.EqualFold(login, c.parties.starter) })

	var leftOut []string
	for _, party := range []struct {
		logins []string
		did    string
	}{
		{[]string{c.parties.starter}, "started the run"},
		{[]string{c.parties.reRunner}, "re-ran it"},
		{authors, "wrote the change"},
	} {
		person := c.firstInRoster(party.logins)
		if i := slices.Index(q.To, person); i >= 0 {
			q.To = slices.Delete(q.To, i, i+1)
			c.LeftOut = append(c.LeftOut, person)
			leftOut = append(leftOut, fmt.Sprintf("%s, who %s", person, party.did))
		}
	}
	switch who := strings.Join(leftOut, "; "); {
	case len(q.To) < q.Quorum:
		c.refuse(selfInput, fmt.Sprintf("leaves %d to ask, and %d must approve; add someone else to the to input. Left out: %s", len(q.To), q.Quorum, who))
	case who == "":
		c.Notes = append(c.Notes, selfInput+" left nobody out: none of those asked started the run, or is named by its event as the author.")
	default:
		c.Notes = append(c.Notes, selfInput+" left out "+who+".")
	}
}

// firstInRoster returns the zero Person if none of the logins is in the roster.
func (c *checker) firstInRoster(logins []string) fence.Person {
	for _, login := range logins {
		if person, found := c.Roster.Find("@" + login); found {
			return person
		}
	}
	return fence.Person{}
}
