package packed

import (
	"math/bits"
	"slices"
)

// Layout says how vectors pack into keys of equal length, whose first word is not 0.
type Layout interface {
	// Width returns the number of words in a key.
	Width() int
	// Append appends a vector's key.
	Append(keys []uint64, v *Vector) []uint64
	// Unpack sets v to the vector of a key.
	Unpack(key []uint64, v *Vector)
}

// ListLayout packs the locals, the cells and the items of a vector as three lists. No field spans two
// words, and each is as wide as those words allow, so that a layout is seldom outgrown.
type ListLayout struct {
	locals, cells, items fields
}

// fields is the words of one list, with so many numbers of so many bits in each.
type fields struct {
	count, words, perWord int
	bits                  uint
}

func newFields(count int, largest uint32) fields {
	most := 64 / bits.Len32(largest|1)
	words := max(1, (count+most-1)/most)
	perWord := max(2, (count+words-1)/words)
	return fields{count: count, words: words, perWord: perWord, bits: uint(64 / perWord)}
}

// Layout returns the layout for vectors with that many locals and items, and the codes and items known now.
func (t *Tables) Layout(locals, items int) *ListLayout {
	l := &ListLayout{locals: newFields(locals, slices.Max(t.codeCounts)), items: newFields(items, uint32(len(t.items)-1))}
	if len(t.cells) > 0 {
		l.cells = newFields(len(t.cells), t.highestCellCode)
	}
	if roomy := newFields(max(items, t.nodes), uint32(len(t.items)-1)); roomy.words == l.items.words {
		l.items = roomy
	}
	l.items.count = l.items.words * l.items.perWord
	return l
}

// Fits reports whether a layout still serves, for vectors of up to that many items.
func (t *Tables) Fits(l *ListLayout, items int) bool {
	return items <= l.items.count && uint(bits.Len32(t.highestCellCode)) <= l.cells.bits &&
		uint(bits.Len32(slices.Max(t.codeCounts))) <= l.locals.bits && uint(bits.Len(uint(len(t.items)-1))) <= l.items.bits
}

// Width implements Layout.
func (l *ListLayout) Width() int { return l.locals.words + l.cells.words + l.items.words }

// Append implements Layout.
func (l *ListLayout) Append(keys []uint64, v *Vector) []uint64 {
	return l.items.append(l.cells.append(l.locals.append(keys, v.Locals), v.Cells), v.Items)
}

func (f *fields) append(keys []uint64, numbers []uint32) []uint64 {
	for range f.words {
		var word uint64
		count := min(f.perWord, len(numbers))
		for i := count - 1; i >= 0; i-- {
			word = word<<(f.bits&63) | uint64(numbers[i])
		}
		keys = append(keys, word)
		numbers = numbers[count:]
	}
	if len(numbers) > 0 {
		panic("a vector does not fit its layout")
	}
	return keys
}

// Unpack implements Layout.
func (l *ListLayout) Unpack(key []uint64, v *Vector) {
	v.Locals = l.locals.unpack(key[:l.locals.words], v.Locals[:0])
	v.Cells = l.cells.unpack(key[l.locals.words:][:l.cells.words], v.Cells[:0])
	v.Items = l.items.unpack(key[l.locals.words+l.cells.words:], v.Items[:0])
}

// unpack relies on no number being 0.
func (f *fields) unpack(words []uint64, numbers []uint32) []uint32 {
	shift := f.bits & 63
	mask := lowBits(f.bits)
	for _, word := range words {
		for ; word != 0; word >>= shift {
			numbers = append(numbers, uint32(word&mask))
		}
	}
	return numbers
}
