package text

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hbollon/go-edlib"
)

// Printable replaces whatever could steer a terminal with a visible escape such as \x1b: control characters
// (line breaks and tabs too), line separators and marks that change the direction of text.
func Printable(s string) string {
	var out strings.Builder
	for _, r := range s {
		if unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

const (
	longestHint    = 64 // keeps the quadratic comparison of words cheap
	lettersPerSlip = 3  // a misspelling has at most one slip in this many letters,
	mostSlips      = 3  // and at most this many in all
)

// Nearest returns the candidate that word is most likely a misspelling of, or "" if none is close.
// The order of the candidates does not matter.
func Nearest(word string, candidates []string) string {
	length := utf8.RuneCountInString(word)
	if length > longestHint {
		return ""
	}
	best := ""
	least := min((length+1)/lettersPerSlip, mostSlips)
	for _, candidate := range candidates {
		if gap := utf8.RuneCountInString(candidate) - length; candidate == word || max(gap, -gap) > least {
			continue
		}
		distance := edlib.OSADamerauLevenshteinDistance(strings.ToLower(word), strings.ToLower(candidate))
		if distance < least || distance == least && (best == "" || candidate < best) {
			best = candidate
			least = distance
		}
	}
	return best
}
