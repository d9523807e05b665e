package packed

import (
	"math/bits"
	"slices"
)

// GridLayout says where each field of a grid lies in a key. No field spans two words.
type GridLayout struct {
	grid   *Grid
	fields []field
	words  int
}

type field struct {
	mask  uint32
	word  uint16
	shift uint8
}

func (f field) in(key []uint64) uint32 { return uint32(key[f.word]>>(f.shift&63)) & f.mask }

// flip changes the bits of the field that are set in a difference.
func (f field) flip(key []uint64, difference uint32) {
	key[f.word] ^= uint64(difference) << (f.shift & 63)
}

// spread returns a difference in the field as differences in the two words of a key that has no more.
func (f field) spread(difference uint32) (first, second uint64) {
	shifted := uint64(difference) << (f.shift & 63)
	inFirst := uint64(f.word) - 1 // all ones, or none
	return shifted & inFirst, shifted &^ inFirst
}

const maxFieldBits = 32

// highestCodes returns the highest code of each field.
func (g *Grid) highestCodes() []uint32 {
	codes := slices.Clone(g.tables.codeCounts)
	for i := range g.tables.cells {
		codes = append(codes, uint32(len(g.tables.cells[i].values)-1))
	}
	for _, l := range g.links[g.firstLink:] {
		codes = append(codes, uint32(len(l.boxes)-1))
	}
	return codes
}

// Layout returns a layout for the codes that are known now. It has as few words as leave each field some room to
// grow, since a new layout costs a pass over all states.
func (g *Grid) Layout() *GridLayout {
	var widths []int
	var growing []bool
	for i, code := range g.highestCodes() {
		widths = append(widths, bits.Len32(code))
		growing = append(growing, g.mayOutgrow(i, widths[i]))
	}
	roomy := slices.Clone(widths)
	for i := range roomy {
		roomy[i] = min(maxFieldBits, roomy[i]+int(flag(growing[i])))
	}
	words := intoWords(roomy)
	if tight := intoWords(widths); len(tight) < len(words) && len(tight) <= 2 {
		words = tight // the visited set is quickest for one or two words
	}
	l := &GridLayout{grid: g, words: len(words)}
	for number, word := range words {
		spreadSpare(word, growing[len(l.fields):])
		l.place(number, word)
	}
	return l
}

// mayOutgrow reports whether a field's type has more values than fit in some bits.
func (g *Grid) mayOutgrow(field, width int) bool {
	t := g.tables
	switch cell := field - t.nodes; {
	case cell < 0:
		return t.localCanChange()
	case cell < len(t.cells):
		const undefined = 1
		limit := 1<<min(width, 30) - 1
		return t.cells[cell].form.Count(limit)+undefined*int(flag(t.cells[cell].variable.Ghost)) > limit
	}
	return true
}

// place adds fields of some widths to a word.
func (l *GridLayout) place(word int, widths []int) {
	shift := 0
	for _, width := range widths {
		l.fields = append(l.fields, field{mask: uint32(1<<width - 1), word: uint16(word), shift: uint8(shift)})
		shift += width
	}
}

// intoWords cuts a list of widths into as few words as it can, and fills those about evenly.
func intoWords(widths []int) [][]int {
	cut := func(limit int) (words [][]int) {
		first := 0
		used := 0
		for i, width := range widths {
			if used+width > limit {
				words = append(words, widths[first:i])
				first = i
				used = 0
			}
			used += width
		}
		return append(words, widths[first:])
	}
	best := cut(wordBits)
	for limit := wordBits - 1; limit >= maxFieldBits && len(cut(limit)) == len(best); limit-- {
		best = cut(limit)
	}
	return best
}

// spreadSpare hands a word's spare bits round among the fields that may grow, the widest first.
func spreadSpare(widths []int, growing []bool) {
	spare := wordBits
	var takers []int
	for i, width := range widths {
		spare -= width
		if growing[i] {
			takers = append(takers, i)
		}
	}
	slices.SortStableFunc(takers, func(a, b int) int { return widths[b] - widths[a] })
	for turn := 0; turn < spare && len(takers) > 0; turn++ {
		taker := takers[turn%len(takers)]
		widths[taker] = min(maxFieldBits, widths[taker]+1)
	}
}

// roomiest returns a layout that no code outgrows.
func (g *Grid) roomiest() *GridLayout {
	l := &GridLayout{grid: g}
	for len(l.fields) < len(g.links) {
		l.place(l.words, []int{maxFieldBits, maxFieldBits})
		l.words++
	}
	l.fields = l.fields[:len(g.links)]
	return l
}

// Fits reports whether the layout has room for all codes that are known now.
func (l *GridLayout) Fits() bool {
	return slices.EqualFunc(l.grid.highestCodes(), l.fields, func(code uint32, f field) bool { return code <= f.mask })
}

// Width implements Layout.
func (l *GridLayout) Width() int { return l.words }

// Append implements Layout, for a vector that the grid admits.
func (l *GridLayout) Append(keys []uint64, v *Vector) []uint64 {
	keys = append(keys, make([]uint64, l.words)...)
	key := keys[len(keys)-l.words:]
	for node, code := range v.Locals {
		l.fields[node].flip(key, code)
	}
	for cell, code := range v.Cells {
		l.fields[len(v.Locals)+cell].flip(key, code)
	}
	for _, id := range v.Items {
		f := l.fields[l.grid.places[id].field]
		before := f.in(key)
		after := l.grid.known(before, l.grid.places[id].addition())
		if after > f.mask || after >= refused {
			panic("a vector does not fit its layout")
		}
		f.flip(key, before^after)
	}
	return keys
}

// Unpack implements Layout.
func (l *GridLayout) Unpack(key []uint64, v *Vector) {
	g := l.grid
	v.Locals = v.Locals[:0]
	v.Cells = v.Cells[:0]
	v.Items = v.Items[:0]
	for i, f := range l.fields {
		switch code := f.in(key); {
		case i < g.tables.nodes:
			v.Locals = append(v.Locals, code)
		case i < int(g.firstLink):
			v.Cells = append(v.Cells, code)
		default:
			for _, id := range g.links[i].boxes[code].items {
				v.Items = g.tables.Insert(v.Items, id)
			}
		}
	}
}

// Convert rewrites a key of an earlier layout of the same grid.
func (l *GridLayout) Convert(earlier *GridLayout, old, converted []uint64) {
	clear(converted)
	for i, f := range earlier.fields {
		l.fields[i].flip(converted, f.in(old))
	}
}
