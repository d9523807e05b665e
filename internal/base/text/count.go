package text

import (
	"fmt"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
)

// Count gives a number and its noun, as in "1 node" and "2,224 states".
func Count[N int | int64](n N, noun string) string {
	return humanize.Comma(int64(n)) + " " + english.PluralWord(int(min(n, 2)), noun, "")
}

// MaxListed is the most items of a list that a report shows.
const MaxListed = 8

// Abridged cuts a long list short, and counts the rest in a last item.
func Abridged(items []string) []string {
	if len(items) <= MaxListed {
		return items
	}
	return append(items[:MaxListed:MaxListed], fmt.Sprintf("and %d more", len(items)-MaxListed))
}
