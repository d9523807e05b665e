// Package visited is an exact set of keys of equal length. It is not safe for concurrent use:
// a search splits its keys over several tables by their hashes.
package visited

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/sys/cpu"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// ShardBits is how many of a hash's lowest bits a table leaves for choosing between tables.
const ShardBits = 6

const (
	blockWords = memory.BlockBytes / 8
	lineWords  = 8
	lookahead  = 16 // probes whose cache lines are fetched together
)

// Table holds whole keys, whose first word is never 0, in open addressing. It grows by splitting each of its
// blocks in two, so it never needs room for a second copy of itself.
type Table struct {
	pool     *memory.Pool
	width    int
	stride   int // a numbered table keeps a key's number in one more word
	segments [][]uint64
	loads    []int // keys in each segment
	maxLoad  int
	buckets  uint64 // in a segment; a bucket is a cache line if keys fit it evenly, and otherwise one slot
	bucket   int    // words
	count    int

	codebook *codebook // shared by the shards of a set that may be compacted; otherwise nil
	compact  *compact  // if it is not nil, it holds the keys in place of the segments

	queue probes

	_ cpu.CacheLinePad // workers write to neighbouring tables at the same time
}

// New returns an empty table for keys of width words. A numbered one tells, for a key, how many came before it.
func New(pool *memory.Pool, width int, numbered bool) *Table {
	t := &Table{pool: pool, width: width, stride: width}
	if numbered {
		t.stride++
	}
	t.bucket = t.stride
	if lineWords%t.stride == 0 {
		t.bucket = lineWords
	}
	return t
}

// NewShards returns empty tables that make up one set. Different goroutines may use different ones. Once they are large
// they may store their keys in less room, at some cost in time.
func NewShards(pool *memory.Pool, width int, numbered bool, count int) []*Table {
	tables := make([]*Table, count)
	book := &codebook{pool: pool, compactAt: compactBytes / count}
	for i := range tables {
		tables[i] = New(pool, width, numbered)
		if tables[i].holdsPairs() {
			tables[i].codebook = book
		}
	}
	return tables
}

// Hash mixes all of a key into each bit of the result.
func Hash(key []uint64) uint64 {
	if len(key) == 1 {
		return HashWord(key[0])
	}
	if len(key) > maxMixedWords {
		return hashWide(key)
	}
	hash := key[0]
	for _, word := range key[1:] {
		hash = HashPair(hash, word)
	}
	return hash
}

// maxMixedWords is the widest key for which a chain of multiplications is quicker than xxhash.
const maxMixedWords = 5

func hashWide(key []uint64) uint64 {
	return xxhash.Sum64(unsafe.Slice((*byte)(unsafe.Pointer(&key[0])), 8*len(key)))
}

// HashWord is Hash for a key of one word.
func HashWord(word uint64) uint64 { return HashPair(word, 0) }

// secondMultiplier is any odd word with about half its bits set.
const secondMultiplier = 0xd1342543de82ef95

// HashPair is Hash for a key of two words.
func HashPair(a, b uint64) uint64 {
	high, low := bits.Mul64(a, goldenRatio)
	high, low = bits.Mul64(high^low^b, secondMultiplier)
	return high ^ low
}

// Len returns the number of keys.
func (t *Table) Len() int { return t.count }

func (t *Table) home(hash uint64) (segment, offset int) {
	return int(hash>>ShardBits) & (len(t.segments) - 1), int(hash>>32*t.buckets>>32) * t.bucket
}

// Insert adds keys, which lie end to end. It appends to fresh the position of each that is new. In a numbered table
// it sets numbers[i] for the i-th key, new or not. Scratch is a buffer that Insert grows as it needs.
func (t *Table) Insert(keys []uint64, fresh, numbers []uint32, scratch *[]uint64) ([]uint32, error) {
	if t.segments == nil && t.compact == nil {
		if err := t.grow(scratch); err != nil {
			return fresh, err
		}
	}
	if t.holdsPairs() || t.holdsSingles() {
		return t.insertRuns(keys, fresh, scratch)
	}
	return t.insertAny(keys, fresh, numbers, scratch)
}

// insertAny is Insert for any width. It fetches the lines of each group of keys while it probes for the group before.
func (t *Table) insertAny(keys []uint64, fresh, numbers []uint32, scratch *[]uint64) ([]uint32, error) {
	var hashes [2 * lookahead]uint64
	var lines [2 * lookahead]*uint64
	count := len(keys) / t.width
	for start := -lookahead; start < count; start += lookahead {
		ahead := min(lookahead, count-start-lookahead)
		for j := range ahead {
			i := start + lookahead + j
			hash := Hash(keys[i*t.width:][:t.width])
			segment, offset := t.home(hash)
			slots := t.segments[segment][offset:]
			hashes[i%(2*lookahead)] = hash
			lines[2*j] = &slots[0]
			lines[2*j+1] = &slots[min(lineWords, len(slots)-1)]
		}
		if ahead > 0 {
			prefetch(lines[:2*ahead])
		}
		for i := max(start, 0); i < min(start+lookahead, count); i++ {
			key := keys[i*t.width:][:t.width]
			segment, offset := t.home(hashes[i%(2*lookahead)])
			slot := t.probe(t.segments[segment], offset, key)
			if slot[0] == 0 {
				fresh = append(fresh, uint32(i))
				t.fill(slot, key, segment)
			}
			if t.stride > t.width {
				numbers[i] = uint32(slot[t.width])
			}
			if t.loads[segment] > t.maxLoad {
				if err := t.grow(scratch); err != nil {
					return fresh, err
				}
			}
		}
	}
	return fresh, nil
}

func (t *Table) fill(slot, key []uint64, segment int) {
	for i, word := range key { //nolint:staticcheck // for a few words, copy's call costs more than the loop
		slot[i] = word
	}
	if t.stride > t.width {
		slot[t.width] = uint64(t.count)
	}
	t.count++
	t.loads[segment]++
}

// probe returns the slot that holds the key, or the empty one where it belongs.
func (t *Table) probe(segment []uint64, offset int, key []uint64) []uint64 {
	for {
		slot := segment[offset:][:t.stride]
		var difference uint64
		for i, word := range key {
			difference |= word ^ slot[i]
		}
		if slot[0] == 0 || difference == 0 {
			return slot
		}
		offset += t.stride
		if offset == len(segment) {
			offset = 0
		}
	}
}

// Restore adds a key that is not in the table, with the number that it had in another.
func (t *Table) Restore(key []uint64, number uint64, scratch *[]uint64) error {
	hash := Hash(key)
	for {
		if t.compact != nil {
			_, err := t.Insert(key, nil, nil, scratch)
			return err
		}
		if segment, offset := t.home(hash); t.segments != nil && t.loads[segment] < t.maxLoad {
			slot := t.probe(t.segments[segment], offset, key)
			t.fill(slot, key, segment)
			if t.stride > t.width {
				slot[t.width] = number
			}
			return nil
		}
		if err := t.grow(scratch); err != nil {
			return err
		}
	}
}

// Drain visits each key with its number, and gives the table's memory back as it goes.
func (t *Table) Drain(visit func(key []uint64, number uint64) error) error {
	if c := t.compact; c != nil {
		t.compact = nil
		t.count = 0
		return c.drain(func(r root) error {
			key := t.codebook.keyOf(r.unscrambled())
			return visit(key[:], 0)
		})
	}
	for _, segment := range t.segments {
		for offset := 0; offset < len(segment); offset += t.stride {
			if slot := segment[offset:][:t.stride]; slot[0] != 0 {
				if err := visit(slot[:t.width], slot[t.stride-1]); err != nil {
					return err
				}
			}
		}
		memory.Recycle(t.pool, segment)
	}
	t.segments = nil
	t.loads = nil
	t.count = 0
	return nil
}

// grow makes a lone small segment four times as large, or splits each block in two.
func (t *Table) grow(scratch *[]uint64) error {
	if t.segments == nil {
		t.segments = [][]uint64{nil}
		t.loads = newLoads(1)
	}
	old := t.segments[0]
	if cap(old) == blockWords {
		if t.suitsCompaction() {
			return t.becomeCompact(scratch)
		}
		return t.split(scratch)
	}
	var segment []uint64
	var err error
	smallest := 32 * t.bucket
	if t.holdsPairs() || t.holdsSingles() {
		smallest = 8 * maxRun * t.stride
	}
	if words := max(4*len(old), smallest); words <= blockWords/8 {
		segment, err = memory.Make[uint64](t.pool, words)
	} else {
		segment, err = t.emptyBlock()
	}
	if err != nil {
		return err
	}
	t.segments[0] = segment
	t.loads[0] = 0
	t.buckets = uint64(len(segment) / t.bucket)
	t.maxLoad = len(segment) / t.stride * 3 / 4
	t.rehash(old)
	return nil
}

// newLoads leaves room at the end, which keeps the counts of two tables out of one cache line.
func newLoads(segments int) []int { return make([]int, segments, segments+2*lineWords) }

func (t *Table) emptyBlock() ([]uint64, error) {
	block, err := memory.Block[uint64](t.pool)
	if err != nil {
		return nil, err
	}
	// Even a new block is cleared: a huge page that is read before it is written falls apart into small ones.
	clear(block)
	return block[:blockWords/t.bucket*t.bucket], nil
}

func (t *Table) split(scratch *[]uint64) error {
	segments := slices.Clone(t.segments)
	for range t.segments {
		block, err := t.emptyBlock()
		if err != nil {
			return err
		}
		segments = append(segments, block)
	}
	t.segments = segments
	t.loads = newLoads(len(segments))
	for _, segment := range segments[:len(segments)/2] {
		*scratch = append((*scratch)[:0], segment...)
		clear(segment)
		t.rehash(*scratch)
	}
	return nil
}

// rehash moves keys into the table, and leaves anything in their old slots.
func (t *Table) rehash(slots []uint64) {
	if t.holdsPairs() {
		t.rehashPairs(asPairs(slots))
		return
	}
	if t.holdsSingles() {
		t.rehashSingles(slots)
		return
	}
	for ; len(slots) > 0; slots = slots[t.stride:] {
		if slots[0] == 0 {
			continue
		}
		key := slots[:t.width]
		segment, offset := t.home(Hash(key))
		slot := t.probe(t.segments[segment], offset, key)
		for i, word := range slots[:t.stride] { //nolint:staticcheck // as in fill
			slot[i] = word
		}
		t.loads[segment]++
	}
}
