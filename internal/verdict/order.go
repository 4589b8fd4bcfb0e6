package verdict

import "slices"

// withVerbFirst puts a clause of a language whose verbs come last in the order in which requests are read.
// The last word is taken for the verb even if it is unknown, since "Deployment aussetzen?" asks for no deployment.
func (v *vocabulary) withVerbFirst(clause []string) []string {
	if !v.verbLast || len(clause) < 2 {
		return clause
	}
	verbAt := v.finalActionAt(clause)
	if verbAt < 0 && v.endsWithAThing(clause) {
		return clause
	}
	if verbAt < 0 {
		verbAt = len(clause) - 1
	}
	rest := v.withoutLeadIns(clause[:verbAt])
	if v.mayHoldAnotherVerb(rest) {
		return clause
	}
	return slices.Concat(clause[verbAt:], rest)
}

// finalActionAt returns where the verb of an action that ends the clause begins, or -1.
func (v *vocabulary) finalActionAt(clause []string) int {
	for i := range clause {
		if slices.ContainsFunc(v.actions, func(a action) bool { return a.verbs.holds(clause[i:]) }) {
			return i
		}
	}
	return -1
}

func (v *vocabulary) endsWithAThing(clause []string) bool {
	before, last := clause[len(clause)-2], clause[len(clause)-1]
	isNamed := v.prepositions.has(before) || v.articles.has(before)
	return isNamed || isVersion(last) || v.modifiers.has(last) || v.pronouns.has(last) || v.leadIns.has(last)
}

// mayHoldAnotherVerb is true of what comes before the verb in "Index bauen und 2.4 deployen".
func (v *vocabulary) mayHoldAnotherVerb(words []string) bool {
	first, others := v.splitAtConjunctions(words)
	if len(others) == 0 {
		return false
	}
	return len(others[len(others)-1]) == 0 || len(first) > 1 && !v.endsWithAThing(first)
}
