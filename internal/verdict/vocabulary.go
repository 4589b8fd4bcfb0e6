package verdict

import (
	"slices"
	"strings"

	"github.com/org/callme-action/internal/lang"
	"github.com/org/callme-action/internal/plain"
)

// A vocabulary is a language's words, ready for matching. The language's file says what each list is for.
type vocabulary struct {
	*lexicon
	prose plain.Prose
	sets  map[string]set

	grammar
	acknowledgements, choosing, openers set
	cardinals, ordinals                 []set

	verbLast                                                                                                  bool
	actions                                                                                                   []action
	undoing, leadIns, goAheads, modifiers, approvingVerbs, frames, bareVerbs, tags, reports, goodNews, labels set
	negations, objections, alternatives                                                                       set
	articles, pronouns, prepositions, conjunctions                                                            set
}

// vocabularyOf parses a language on first use, so that a plain text pays for none.
var vocabularyOf = lang.OncePer(newVocabulary)

func newVocabulary(l lang.Language) *vocabulary {
	v := &vocabulary{lexicon: lexiconOf(l), prose: l.Prose(), sets: map[string]set{}}
	for _, line := range l.Section("sets") {
		name, patterns, _ := strings.Cut(line, ":")
		v.sets[name] = v.expand(lang.Items(patterns)...)
	}
	list := func(section string) set { return v.expand(l.Items(section)...) }
	eachOf := func(section string) (sets []set) {
		for _, item := range l.Items(section) {
			sets = append(sets, v.expand(item))
		}
		return sets
	}

	v.grammar = v.parseGrammar(l)
	v.acknowledgements, v.choosing, v.openers = list("acknowledgements"), list("choosing"), list("openers")
	v.cardinals, v.ordinals = eachOf("cardinals"), eachOf("ordinals")

	v.verbLast = slices.Contains(l.Section("verb"), "last")
	v.actions = slices.Concat(
		v.parseActions(l.Section("forward actions"), goesForward),
		v.parseActions(l.Section("halting actions"), halts),
		v.parseActions(l.Section("other actions"), other),
	)
	v.undoing, v.leadIns, v.goAheads, v.modifiers = list("undoing"), list("lead-ins"), list("go-aheads"), list("modifiers")
	v.approvingVerbs, v.frames, v.bareVerbs, v.tags = list("approving verbs"), list("frames"), list("bare verbs"), list("tags")
	v.reports, v.goodNews, v.labels = list("reports"), list("good news"), list("labels")
	v.negations, v.objections, v.alternatives = list("negations"), list("objections"), list("alternatives")
	v.articles, v.pronouns, v.prepositions, v.conjunctions = list("articles"), list("pronouns"), list("prepositions"), list("conjunctions")
	return v
}

// expand returns every phrase that some patterns match.
func (v *vocabulary) expand(patterns ...string) set {
	phrases := set{}
	for _, pattern := range patterns {
		phrases.addAll(nil, v.parseSlots(pattern))
	}
	return phrases
}

func (v *vocabulary) parseActions(lines []string, kind kind) (actions []action) {
	for _, line := range lines {
		verbs, nouns, _ := strings.Cut(line, "/")
		actions = append(actions, action{kind, v.expand(lang.Items(verbs)...), v.expand(lang.Items(nouns)...)})
	}
	return actions
}
