package fence_test

import (
	"testing"

	"github.com/org/callme-action/fence"
	"github.com/org/callme-action/internal/testing/samples"
)

func TestSpokenNumbersAreRedacted(t *testing.T) {
	var secrets fence.Secrets
	secrets.AddNumbers("5558260917, 8002301912")
	for text, want := range map[string]string{
		"it's five five five, eight two six, zero nine one seven, OK?": "it's ***, OK?",
		"555 826 oh 917": "***",
		"Triple Five eight twenty-six oh nine seventeen":                                "Triple ***",
		"five hundred and fifty-five, uhh, eight hundred twenty-six, oh nine seventeen": "***",
		"555 dash 826, um, 0917":                          "***",
		"five five five ate to six o nine won seven":      "***",
		"eight hundred, two thirty, nineteen twelve":      "***",
		"eight double oh two three oh one nine one two":   "***",
		"five five five eight two six zero nine one nine": "five five five eight two six zero nine one nine",
		"one or two for the 555 builds":                   "one or two for the 555 builds",
	} {
		if got := secrets.Redact(text); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestNumbersSpokenInEachLanguageAreRedacted(t *testing.T) {
	samples.InEach(t, func(t *testing.T, s samples.Samples) {
		var secrets fence.Secrets
		secrets.AddNumbers("5558260917")
		secrets.AddLanguages(s.Code())
		for _, number := range append(s.Numbers, "five five five eight two six zero nine one seven") {
			if got := secrets.Redact(number); got != "***" {
				t.Errorf("%q gives %q, want it hidden", number, got)
			}
		}
	})
}

func TestEachLanguageJoinsNumberWordsItsOwnWay(t *testing.T) {
	for tag, spoken := range map[string]string{
		"de": "sechzig neun, einundsiebzig, zweiundachtzig, hundert",
		"fr": "six cent neuf, soixante et onze, quatre vingt deux, cent",
		"pt": "seiscentos e nove, setenta e um, oito dois um zero zero",
	} {
		var secrets fence.Secrets
		secrets.AddNumbers("6097182100")
		secrets.AddLanguages(tag)
		if got := secrets.Redact(spoken); got != "***" {
			t.Errorf("%q gives %q, want it hidden", spoken, got)
		}
	}
}
