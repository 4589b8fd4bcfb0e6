package lang

import (
	"path"
	"slices"
	"strings"
)

// A template is the wording of a line, with the names of its values, in order.
type template struct {
	names   []string
	wording string
}

func parseTemplates(lines []string) map[Line]template {
	templates := map[Line]template{}
	for _, line := range lines {
		heading, wording, _ := strings.Cut(line, " = ")
		fields := strings.FieldsFunc(heading, func(r rune) bool { return strings.ContainsRune(" {}", r) })
		templates[Line(fields[0])] = template{names: fields[1:], wording: wording}
	}
	return templates
}

// Say returns a line with its values filled in. A placeholder inside a value stays text.
func (l Language) Say(line Line, values ...string) string {
	t := l.source().templates()[line]
	var said strings.Builder
	for rest := t.wording; ; {
		before, after, found := strings.Cut(rest, "{")
		said.WriteString(before)
		if !found {
			return said.String()
		}
		var placeholder string
		placeholder, rest, _ = strings.Cut(after, "}")
		name, forms, hasForms := strings.Cut(placeholder, ":")
		value := values[slices.Index(t.names, name)]
		if hasForms {
			value = strings.Split(forms, "|")[l.pluralForm(value)]
		}
		said.WriteString(value)
	}
}

// pluralForm returns which of a word's forms goes with a count. Any count that no rule names takes the last.
func (l Language) pluralForm(count string) int {
	rules := l.Section("plurals")
	for form, rule := range rules {
		for _, pattern := range Items(rule) {
			if matches, _ := path.Match(pattern, count); matches {
				return form
			}
		}
	}
	return len(rules)
}
