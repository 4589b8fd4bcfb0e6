package plain_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/org/callme-action/internal/plain"
)

var prose = plain.Prose{Abbreviations: []string{"e.g.", "i.e.", "incl.", "vs.", "z.", "z. B.", ". Mai"}}

func TestQuestion(t *testing.T) {
	for message, want := range map[string]string{
		"Ready? Green. **Deploy 2.4?**\nThanks.":             "**Deploy 2.4?**",
		`Sam asks: "Deploy 2.4?" Thanks.`:                    `Sam asks: "Deploy 2.4?"`,
		"Deploy 2.4?! It is late.":                           "Deploy 2.4?!",
		"テストは緑です。デプロイしますか？以上です。":                             "デプロイしますか？",
		"Deploy 2.4?\n- fix: why is this slow?":              "Deploy 2.4?",
		"Checks:\n1. Is the backup done?":                    "Is the backup done?",
		"Deploy [2.4](https://x.example/a?b)? <b>Thanks</b>": "Deploy 2.4?",
		"Deploy?" + strings.Repeat("!", 1<<20) + "x":         "",
		"See https://x.example/a?b=1 and deploy":             "",
		"Jetzt z. B. am 3. Mai deployen?":                    "Jetzt z. B. am 3. Mai deployen?",
		"Ask the devs. Deploy?":                              "Deploy?",
		"Il demande « On déploie ? » Merci.":                 "Il demande « On déploie ? »",
	} {
		if got, found := prose.Question(message); got.Text != want || found != (want != "") {
			t.Errorf("%q asks %q, %t; want %q", message, got.Text, found, want)
		}
	}
}

func FuzzSentences(f *testing.F) {
	f.Add("- [ ] <a href='x'>a</a> ~~b~~ :x: [c](d)? e。f\r\n1) <https://g|h>")
	f.Fuzz(func(t *testing.T, message string) {
		sentences := slices.Collect(prose.Sentences(message))
		for _, s := range sentences {
			if strings.ContainsFunc(s.Text, plain.IsLineBreak) || !utf8.ValidString(s.Text) {
				t.Errorf("got %q, want one line of text", s.Text)
			}
		}
		question, found := prose.Question(message)
		if found != slices.ContainsFunc(sentences, plain.Sentence.Asks) || found && !slices.Contains(sentences, question) {
			t.Errorf("got %v, %t; want one of the sentences that ask in %v", question, found, sentences)
		}
	})
}
