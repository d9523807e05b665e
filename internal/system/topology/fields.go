package topology

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

const maxLabelBytes = 100

// Each pattern matches quoted text too, so that a separator within quotes is passed over.
func separator(pattern string) *regexp.Regexp { return regexp.MustCompile(`"[^"]*"|(` + pattern + `)`) }

const (
	space = `[\s\p{Zs}]`
	dash  = `(?:<?[-–—]+>?|[→↔])`
)

var (
	comment       = separator(`#|^\s*(?://|%|sep=.$)`)
	anySeparator  = separator(`[,;]|` + space)
	strong        = separator(`[,;\t]`)
	looseDash     = separator(space + `+` + dash + space + `+`)
	tightDash     = separator(space + `*` + dash + space + `*`)
	betweenCells  = []*regexp.Regexp{separator(`;`), separator(`\t`), separator(`,`)}
	betweenFields = append(slices.Clone(betweenCells), separator(space))

	digits      = regexp.MustCompile(`^[0-9]+$`)
	brokenLabel = regexp.MustCompile(`^[-–—→↔<>]|[-–—→↔<>]$|"|^[0-9]+(?:` + space + `|` + dash + `)+[0-9]+$`)
	decimal     = regexp.MustCompile(`^[-+]?(?:[0-9]{1,20}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})(?:[eE][-+]?[0-9]{1,2})?$`)
	thousands   = regexp.MustCompile(`^[1-9][0-9]{0,2}[,.][0-9]{3}$`)
)

// gaps returns where the separator stands outside quotes.
func gaps(s string, separator *regexp.Regexp) [][]int {
	return slices.DeleteFunc(separator.FindAllStringSubmatchIndex(s, -1), func(match []int) bool { return match[2] < 0 })
}

// cells returns the fields, trimmed.
func cells(s string, separator *regexp.Regexp) []string {
	var fields []string
	start := 0
	for _, gap := range append(gaps(s, separator), []int{len(s), len(s)}) {
		fields, start = append(fields, strings.TrimSpace(s[start:gap[0]])), gap[1]
	}
	return fields
}

// split returns the fields that are not blank.
func split(s string, separator *regexp.Regexp) []string {
	return slices.DeleteFunc(cells(s, separator), func(field string) bool { return field == "" })
}

func withoutComment(line string) string {
	if found := gaps(line, comment); len(found) > 0 {
		return line[:found[0][0]]
	}
	return line
}

// content returns a line without the empty cells that a spreadsheet puts around it.
func content(line string) string {
	return strings.TrimFunc(line, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
}

// splitPair finds two labels. A dash separates them only if nothing stronger does, so "us-east us-west" is one edge.
func splitPair(s string) (labels [2]string, ok bool) {
	for _, separator := range []*regexp.Regexp{strong, looseDash, anySeparator, tightDash} {
		if fields := split(s, separator); len(fields) > 1 {
			return labelPair(fields)
		}
	}
	return labels, false
}

func labelPair(fields []string) (labels [2]string, ok bool) {
	if len(fields) != len(labels) {
		return labels, false
	}
	for i, field := range fields {
		label, quoted := unquote(field)
		if label == "" || !quoted && brokenLabel.MatchString(label) {
			return labels, false
		}
		labels[i] = label
	}
	return labels, true
}

// splitWeighted finds two labels and the text of a weight.
func splitWeighted(s string) (labels [2]string, weight string, ok bool) {
	for _, separator := range betweenFields {
		if found := gaps(s, separator); len(found) > 0 {
			last := found[len(found)-1]
			labels, ok = splitPair(s[:last[0]])
			if ok {
				weight, _ = unquote(strings.TrimSpace(s[last[1]:]))
				return labels, weight, true
			}
		}
	}
	return labels, "", false
}

func unquote(field string) (inner string, quoted bool) {
	if len(field) >= 2 && field[0] == '"' && strings.IndexByte(field[1:], '"') == len(field)-2 {
		return strings.TrimSpace(field[1 : len(field)-1]), true
	}
	return field, false
}

// quote spells a label so that it reads back as one.
func quote(label string) string {
	if strings.ContainsFunc(label, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.M, unicode.N) && r != '_' }) {
		return `"` + label + `"`
	}
	return label
}

func checkLabel(label string) error {
	if len(label) > maxLabelBytes {
		return fmt.Errorf("a label is longer than the limit of %d bytes", maxLabelBytes)
	}
	if text.Printable(label) != label {
		return fmt.Errorf("the label %q has a control character", label)
	}
	return nil
}

var errNoNumber = errors.New("is not a number")

// parseWeight reads a number with a decimal point or comma. In a file that may be from a country with decimal commas,
// a point may also set off thousands.
func parseWeight(s string, decimalCommas bool) (*big.Rat, error) {
	number := strings.Replace(s, ",", ".", 1)
	if thousands.MatchString(s) && (decimalCommas || number != s) {
		return nil, fmt.Errorf("the weight %s is ambiguous; write %s0 or %s", s, number, strings.Replace(number, ".", "", 1))
	}
	weight := new(big.Rat)
	if !decimal.MatchString(number) {
		return nil, fmt.Errorf("the weight %.40q %w such as 3 or 2.5", s, errNoNumber)
	}
	if _, ok := weight.SetString(number); !ok || weight.Sign() <= 0 {
		return nil, fmt.Errorf("the weight %s must be greater than zero", s)
	}
	return weight, nil
}
