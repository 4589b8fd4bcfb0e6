package fence

import (
	"iter"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/org/callme-action/internal/lang"
)

// numberWords holds how a transcript may write digits. The languages' files say what the values mean.
type numberWords map[string]string

const (
	repeatMark = "x"
	joinMark   = "+"
	wholeMark  = "."
)

var englishNumberWords = sync.OnceValue(func() numberWords { return numberWordsOf(lang.English) })

// everyNumberWord has the words of all the languages. Where two share a word, the given one decides.
var everyNumberWord = lang.OncePer(func(l lang.Language) numberWords {
	return numberWordsOf(append(lang.Shipped(), lang.English, l)...)
})

// numberWordsOf lets the later language decide what a word means.
func numberWordsOf(languages ...lang.Language) numberWords {
	words := numberWords{}
	for _, l := range languages {
		for _, pair := range l.Pairs("digits") {
			words[pair[0]] = pair[1]
		}
	}
	return words
}

// A digit is one digit of a text, however it is written.
type digit struct {
	value byte
	span
	// inARow counts it and the digits before it that no other word separates.
	inARow int
}

// digitsIn yields the digits of a text, whether they are figures or words: "555 826 oh 917".
func (words numberWords) digitsIn(text string) iter.Seq[digit] {
	return func(yield func(digit) bool) {
		inARow, repeats := 0, 1
		for at := 0; at < len(text); {
			token, end := tokenAt(text, at)
			digits, isNumber := words.numberOf(token)
			if isNumber {
				token, digits, end = words.extend(text, token, digits, end)
			}
			switch {
			case !isNumber:
				inARow, repeats = 0, 1
			case digits == joinMark:
				digits = ""
			case strings.HasPrefix(digits, repeatMark):
				digits, repeats = "", int(digits[len(repeatMark)]-'0')
			case strings.HasSuffix(digits, wholeMark):
				digits = strings.TrimSuffix(digits, wholeMark)
			case len(digits) > 1 && digits != "10" && strings.HasSuffix(digits, "0"):
				// What follows fills the zeros: "twenty three" is 23, and "five hundred six" 506.
				digits = digits[:len(digits)-words.fillsZeros(text[end:], digits)]
			case digits != "":
				digits, repeats = strings.Repeat(digits, repeats), 1
			}
			for i := range len(digits) {
				inARow++
				if !yield(digit{digits[i], span{end - len(token), end}, inARow}) {
					return
				}
			}
			at = end
		}
	}
}

// tokenAt returns the next word or figure from an index on, and where it ends.
func tokenAt(text string, at int) (token string, end int) {
	start := strings.IndexFunc(text[at:], func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
	if start < 0 {
		return "", len(text)
	}
	rest := text[at+start:]
	length := strings.IndexFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) })
	switch {
	case length < 0:
		length = len(rest)
	case length == 0:
		_, length = utf8.DecodeRuneInString(rest)
	}
	return rest[:length], at + start + length
}

// extend lengthens a token for as long as the whole has an entry: "quatre-vingt dix" is 90, and not 4, 20 and 10.
func (words numberWords) extend(text, token, digits string, end int) (longer, itsDigits string, itsEnd int) {
	start := end - len(token)
	isAWord := len(token) > 1
	for isAWord && end < len(text) && (text[end] == '-' || text[end] == ' ') {
		_, further := tokenAt(text, end)
		whole, found := words[strings.ReplaceAll(strings.ToLower(text[start:further]), " ", "-")]
		if !found {
			break
		}
		digits, end = whole, further
	}
	return text[start:end], digits, end
}

func (words numberWords) numberOf(token string) (digits string, isNumber bool) {
	const figures = "0123456789"
	first, _ := utf8.DecodeRuneInString(token)
	if figure, ok := asDigit(first); ok {
		return figures[figure-'0':][:1], true
	}
	digits, isNumber = words[strings.ToLower(token)]
	return digits, isNumber
}

// fillsZeros returns how many zeros of a round number the next word takes the place of.
func (words numberWords) fillsZeros(rest, round string) int {
	rest = strings.TrimLeft(rest, " -")
	if first, after, _ := strings.Cut(rest, " "); words[strings.ToLower(first)] == joinMark {
		rest = after
	}
	token, end := tokenAt(rest, 0)
	digits := words[strings.ToLower(token)]
	token, digits, _ = words.extend(rest, token, digits, end)
	digits = strings.TrimSuffix(digits, wholeMark)
	// A comma shows that a new group of digits has begun: "twenty, three".
	joined := strings.HasPrefix(rest, token)
	startsWithAFigure := strings.IndexAny(digits, "123456789") == 0
	if !joined || !startsWithAFigure || len(digits) > strings.Count(round, "0") {
		return 0
	}
	return len(digits)
}
