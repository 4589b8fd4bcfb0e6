package plain_test

import (
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/google/go-cmp/cmp"

	"github.com/org/callme-action/internal/plain"
)

func TestText(t *testing.T) {
	for _, c := range [][2]string{
		{plain.Line(" a\r\n\x1b[1;31mb\u202e\x00c\u2028👩\u200d💻\x1b"), "a b c 👩\u200d💻"},
		{strings.Join(plain.List("いいえ、待って"), "|"), "いいえ|待って"},
		{strings.Join(plain.List(`use "blue", "a" or "b"`), "|"), `use "blue"|"a" or "b"`},
		{plain.Clip("héllo", 5), "héllo"},
		{plain.Clip("héllo!", 5), "héll…"},
		{plain.Tail("héllo", 4), "éllo"},
		{plain.ClipMiddle("module.shop.aws_db.main", 12), "modu…db.main"},
		{plain.Lines("a\r\n\tb\u2028  ^[[31mc\x00\u202e"), "a\n\tb\n  c"},
		{plain.Span(time.Hour + 500*time.Millisecond), "1 h 1 s"},
		{plain.Span(-time.Second), "0 s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestList(t *testing.T) {
	for _, text := range []string{"a b,c", "\ufeff a  b ;\r\n\r\nc,\r\n", "# x, y\n- a b\n- 'c' # z", `["a b", "c"]`, "[a b, c]", "“a b”，c", `"a b, c"`} {
		if diff := cmp.Diff([]string{"a b", "c"}, plain.List(text)); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func FuzzList(f *testing.F) {
	f.Add("[\"a\\n\", 1]")
	f.Add("# x\r\na;\x1b[0mb")
	f.Fuzz(func(t *testing.T, text string) {
		for _, item := range plain.List(text) {
			if item == "" || item != plain.Line(item) || strings.ContainsFunc(item, unicode.IsControl) {
				t.Errorf("item %q", item)
			}
		}
	})
}
