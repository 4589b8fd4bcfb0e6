package digest_test

import (
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"

	"github.com/org/callme-action/internal/digest"
	"github.com/org/callme-action/internal/plain"
)

func asItIs(text string) string { return text }

func digestOf(input string) digest.Digest {
	var r digest.Reader
	_, _ = io.WriteString(&r, input) // It never fails.
	return r.Digest(asItIs)
}

// sample returns what a real tool printed.
func sample(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// stamped puts the runner's timestamp before each line.
func stamped(time, text string) string {
	var log strings.Builder
	for line := range strings.Lines(text) {
		log.WriteString("2026-04-22T" + time + ".3317193Z " + line)
	}
	return log.String()
}

func step(command, output string) string {
	return "##[group]Run " + command + "\n" + command + " || echo error: in the script\n##[endgroup]\n" + output
}

const exitCode = "##[error]Process completed with exit code 1.\n"

var chatter = strings.Repeat("Downloading a dependency\n", 3000)

func TestAToolsFailureComesFirst(t *testing.T) {
	for name, want := range map[string]string{
		"go-test.log":          "--- FAIL: TestTotal (0.00s)\ncart_test.go:4: total = 100, want 119",
		"go-build.log":         "./cart.go:2:27: undefined: price",
		"node-test.log":        "✖ the total has tax",
		"npm.log":              `npm error Missing script: "build"`,
		"python-unittest.log":  "FAIL: test_total (test_cart.Cart.test_total)\nAssertionError: 100 != 119",
		"python-traceback.log": "json.decoder.JSONDecodeError: Expecting property name",
		"cargo-test.log":       "test total ... FAILED\nthread 'total'",
		"cargo-build.log":      "error[E0308]: mismatched types\n--> src/lib.rs:1:41",
		"javac.log":            "Cart.java:1: error: cannot find symbol",
		"git-push.log":         "! [rejected] main -> main (non-fast-forward)",
		"make.log":             "cart.c:(.text+0x5): undefined reference to `total'",
	} {
		output := sample(t, name)
		job := step("lint", "error: this was allowed\n") + step("make", chatter+output+exitCode) + step("upload", chatter) + "Post job cleanup.\nfatal: no repository\n"
		for form, log := range map[string]string{
			"alone":          output,
			"with CRLF":      strings.ReplaceAll(output, "\n", "\r\n"),
			"in colour":      strings.ReplaceAll(output, "\n", "\x1b[0m\n\x1b[31m"),
			"in a job":       "\ufeff" + stamped("16:09:37", job),
			"as gh shows it": strings.ReplaceAll(stamped("16:09:37", job), "2026-04-22T", "test\tRun tests\t2026-04-22T"),
		} {
			if got := digestOf(log); !strings.HasPrefix(got.Text, want) || !got.Recognised || strings.Contains(got.Text, "exit code") {
				t.Errorf("%s %s gives %q, recognised %t; want it to start with %q", name, form, got.Text, got.Recognised, want)
			}
		}
	}
}

// These follow each tool's documented output.
func TestOtherToolsAreKnown(t *testing.T) {
	for _, failure := range []string{
		"FAILED tests/test_cart.py::test_total - assert 100 == 119",
		"● Cart › adds tax",
		"src/cart.ts(3,7): error TS2322: Type 'string' is not assignable to type 'number'.",
		"[ERROR] total(shop.CartTest)  Time elapsed: 0.01 s  <<< FAILURE!",
		"CartTest > total() FAILED",
		"rspec ./spec/cart_spec.rb:4 # Cart adds tax",
		"1) Shop\\CartTest::testTotal",
		"PHP Fatal error:  Uncaught Error: Class \"Cart\" not found",
		"Failed Shop.CartTests.Total [12 ms]",
		"Cart.cs(3,20): error CS0103: The name 'price' does not exist in the current context",
		"ERROR: No matching distribution found for reqests",
		"./deploy.sh: line 3: kubectl: command not found",
	} {
		first, _, _ := strings.Cut(digestOf(chatter+failure+"\n"+chatter).Text, "\n")
		if want := plain.Line(failure); first != want {
			t.Errorf("got %q, want %q", first, want)
		}
	}
}

func TestLogs(t *testing.T) {
	const key = "-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----\n"
	for name, c := range map[string]struct{ log, want string }{
		"an unknown tool's last words": {step("./deploy", "the moon is in the wrong phase\n"+exitCode), "the moon is in the wrong phase"},
		"a silent step":                {step("test -f dist", exitCode), "Run test -f dist"},
		"the first step that failed":   {step("a", "no disk\n"+exitCode) + step("b", "error: no files\n"+exitCode), "no disk"},
		"a meter's last state":         {strings.Repeat("pulling 10%\r", 100_000) + "pulled\n", "pulled"},
		"a long line is marked as cut": {"error: " + strings.Repeat("x", 200_000), "error: " + strings.Repeat("x", 491) + "…"},
		"no line of a private key":     {"loading\n" + key, "loading"},
		"where a job hung":             {step("pytest", "tests/a.py::test_hangs\n##[error]The operation was canceled.\n"), "tests/a.py::test_hangs"},
		"ESLint's file":                {"src/cart.js\n  1:1  warning  x\n  3:7  error  'a' is unused\n", "3:7 error 'a' is unused\nsrc/cart.js"},
		"not RSpec's pending test":     {"Pending:\n  1) Cart exports\nFailures:\n  1) Cart adds\n", "1) Cart adds"},
		"not Jest's console":           {"● Console\n● Cart › adds\nExpected: 1\nReceived: 2\n", "● Cart › adds\nExpected: 1\nReceived: 2"},
		"nothing":                      {"\n\n", ""},
	} {
		if got := digestOf(c.log).Text; got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestAStepThatWasAllowedToFailIsPassedOver(t *testing.T) {
	r := digest.Reader{NotBefore: "2026-04-22T16:10:00"}
	_, _ = io.WriteString(&r, stamped("16:09:00", step("lint", "error: style\n"+exitCode))+stamped("16:10:00", step("make", "error: real\n"+exitCode)))
	if got := r.Digest(asItIs).Text; got != "error: real" {
		t.Errorf("got %q, want the error of the step that failed the job", got)
	}
}

func TestALineIsScrubbedBeforeItIsCut(t *testing.T) {
	var r digest.Reader
	_, _ = io.WriteString(&r, "error: "+strings.Repeat("x", 484)+" swordfish and more words")
	if got := r.Digest(strings.NewReplacer("swordfish", "***").Replace).Text; strings.Contains(got, "sword") {
		t.Errorf("got %q, want no part of the secret", got)
	}
}

func TestProseIsNotALog(t *testing.T) {
	for _, notes := range []string{
		"- Fixed the error: cart total\n- panic: no longer on an empty cart\n\n```\nerror: old message\n```\nPlan: ship it on Monday.",
		"To upgrade:\n  1) Back up the database\n  2) Run migrate",
		"● New cart\n● New tax",
		"A wrapped line, whose\nerror did not show up, is\nexpected to be a Segmentation fault no more.",
		"Backups failed.\nNo changes. Infrastructure team is paged.",
		"# legacy_api.py will be replaced\n- old_api.py",
	} {
		if got := digestOf(notes); got.Recognised || got.Plan != nil || got.Secret {
			t.Errorf("%q gives %+v, want neither a log nor a plan", notes, got)
		}
	}
}

func FuzzDigest(f *testing.F) {
	for _, name := range []string{"go-test.log", "node-test.log", "plan.txt", "plan.json", "plan.jsonl"} {
		f.Add(sample(f, name))
	}
	f.Fuzz(func(t *testing.T, input string) {
		whole := digestOf(input)
		if plain.Length(whole.Text) > digest.Limit || !utf8.ValidString(whole.Text) {
			t.Errorf("got %q, want at most %d characters", whole.Text, digest.Limit)
		}
		var r digest.Reader
		_, _ = io.Copy(&r, iotest.OneByteReader(strings.NewReader(input)))
		if diff := cmp.Diff(whole.Text, r.Digest(asItIs).Text); diff != "" {
			t.Errorf("read a byte at a time (-whole +bytes):\n%s", diff)
		}
	})
}
