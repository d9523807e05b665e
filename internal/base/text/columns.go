package text

import (
	"strings"

	"github.com/rivo/uniseg"
)

// widestColumn keeps one long cell from pushing all other rows aside.
const widestColumn = 48

// Width returns how many cells of a terminal the printable form of s takes.
func Width(s string) int { return uniseg.StringWidth(Printable(s)) }

// Columns lines up rows of equal length, the first of which is the header. It leaves out a column that has nothing
// but its header.
func Columns(rows [][]string) []string {
	lines := make([]string, len(rows))
	for column, heading := range rows[0] {
		width, used := Width(heading), false
		for _, row := range rows[1:] {
			width, used = max(width, min(Width(row[column]), widestColumn)), used || row[column] != ""
		}
		for i, row := range rows {
			if used {
				lines[i] += Printable(row[column]) + strings.Repeat(" ", max(0, width-Width(row[column]))+2)
			}
		}
	}
	for i, line := range lines {
		lines[i] = strings.TrimRight(line, " ")
	}
	return lines
}
