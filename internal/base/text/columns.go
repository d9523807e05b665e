package text

import (
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// widestColumn keeps one long cell from pushing all other rows aside.
const widestColumn = 48

// gutter stands between two columns.
const gutter = "  "

// Width returns how many cells of a terminal the printable form of s takes.
func Width(s string) int { return uniseg.StringWidth(Printable(s)) }

// Columns lines up rows of equal length, the first of which is the header. It leaves out a column that has nothing
// but its header.
func Columns(rows [][]string) []string {
	lines := make([]string, len(rows))
	for column, heading := range rows[0] {
		if !slices.ContainsFunc(rows[1:], func(row []string) bool { return row[column] != "" }) {
			continue
		}
		width := Width(heading)
		for _, row := range rows[1:] {
			width = max(width, min(Width(row[column]), widestColumn))
		}
		for i, row := range rows {
			padding := max(0, width-Width(row[column]))
			lines[i] += Printable(row[column]) + strings.Repeat(" ", padding) + gutter
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}
