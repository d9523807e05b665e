package visited

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"unsafe"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// compactBytes is the size from which a set of pairs is kept in compact form, if its keys allow that.
const compactBytes = 512 << 20

// compact is an exact set of roots, in the manner of Cleary's table: the low word of a root is scrambled reversibly, its
// leading bits pick a bucket, and the bucket stores only the bits that its own number does not imply.
//
// The buckets are in the order of the scrambled words. So the set grows in one pass from front to back, which gives
// back old blocks as it fills new ones, and can afford to grow in small steps.
type compact struct {
	pool    *memory.Pool
	blocks  [][]byte
	buckets uint64

	keptBits  uint // of a scrambled word; a root's high word lies above them in a slot
	slotBytes int
	slotMask  uint64
	perBucket int

	stash *Table // the few that found their bucket full, or that are too long for a slot
}

// A bucket is its slots, and then one byte that counts them. The last slot can be read as a whole word.
const (
	bucketBytes     = 256
	bucketsPerBlock = memory.BlockBytes / bucketBytes
	countByte       = bucketBytes - 1
)

// The loads, in percent, right after a compact set has grown and at which it grows again.
const (
	leastLoad = 75
	mostLoad  = 87
)

// Two odd numbers, and their inverses modulo 2^64.
const (
	goldenRatio        = 0x9e3779b97f4a7c15
	goldenRatioInverse = 0xf1de83e19937733d
	scrambler          = 0xbf58476d1ce4e5b9
	scramblerInverse   = 0x96de1b173f119089
)

// scrambled mixes all of a root into its low word.
func (r root) scrambled() root {
	word := (r.low ^ r.high*scrambler) * goldenRatio
	return root{(word ^ word>>32) * scrambler, r.high}
}

// unscrambled is the inverse of scrambled.
func (r root) unscrambled() root {
	word := r.low * scramblerInverse
	return root{(word^word>>32)*goldenRatioInverse ^ r.high*scrambler, r.high}
}

// newCompact returns an empty set that is to hold that many roots of so many bits. It takes its blocks as it needs them.
func newCompact(pool *memory.Pool, roots, rootBits int) *compact {
	c := &compact{pool: pool, stash: New(pool, 2, false)}
	for c.slotBytes = 1; c.slotBytes <= 8; c.slotBytes++ {
		c.perBucket = (bucketBytes-8)/c.slotBytes + 1
		if c.perBucket*c.slotBytes > countByte {
			c.perBucket--
		}
		blocks := roots*100/leastLoad/c.perBucket/bucketsPerBlock + 1
		c.blocks = make([][]byte, blocks)
		c.buckets = uint64(blocks * bucketsPerBlock)
		c.keptBits = uint(65 - bits.Len64(c.buckets))
		c.slotMask = ^uint64(0) >> (64 - 8*c.slotBytes)
		if int(c.keptBits)+max(0, rootBits-64) <= 8*c.slotBytes || c.slotBytes == 8 {
			break
		}
	}
	return c
}

func (c *compact) isCrowded(roots int) bool { return roots*100 > int(c.buckets)*c.perBucket*mostLoad }

// bucketOf returns the bucket of a scrambled root.
func (c *compact) bucketOf(r root) (*[bucketBytes]byte, error) {
	number, _ := bits.Mul64(r.low, c.buckets)
	block := &c.blocks[number/bucketsPerBlock]
	if *block == nil {
		fresh, err := memory.Block[byte](c.pool)
		if err != nil {
			return nil, err
		}
		clear(fresh)
		*block = fresh
	}
	return (*[bucketBytes]byte)((*block)[number%bucketsPerBlock*bucketBytes:]), nil
}

// slotOf returns what a bucket stores of a scrambled root, if that fits.
func (c *compact) slotOf(r root) (slot uint64, fits bool) {
	return r.low&(1<<c.keptBits-1) | r.high<<c.keptBits, r.high <= c.slotMask>>c.keptBits
}

// slotAt reads a slot by its offset, which is at most that of the last.
func (c *compact) slotAt(bucket *[bucketBytes]byte, offset int) uint64 {
	return binary.LittleEndian.Uint64((*[8]byte)(unsafe.Add(unsafe.Pointer(bucket), offset))[:]) & c.slotMask
}

func (c *compact) holds(bucket *[bucketBytes]byte, slot uint64) bool {
	for offset := (int(bucket[countByte]) - 1) * c.slotBytes; offset >= 0; offset -= c.slotBytes {
		if c.slotAt(bucket, offset) == slot {
			return true
		}
	}
	return false
}

// put adds a scrambled root that its bucket does not hold, and reports whether the stash did not hold it either.
func (c *compact) put(bucket *[bucketBytes]byte, r root, scratch *[]uint64) (isNew bool, err error) {
	slot, fits := c.slotOf(r)
	count := bucket[countByte]
	if fits && int(count) < c.perBucket {
		binary.LittleEndian.PutUint64(bucket[int(count)*c.slotBytes:], slot)
		bucket[countByte] = count + 1
		return true, nil
	}
	var room [2]uint32
	fresh, err := c.stash.Insert([]uint64{r.high + 1, r.low}, room[:0], nil, scratch)
	return len(fresh) > 0, err
}

// add adds a scrambled root that the set does not hold.
func (c *compact) add(r root, scratch *[]uint64) error {
	bucket, err := c.bucketOf(r)
	if err == nil {
		_, err = c.put(bucket, r, scratch)
	}
	return err
}

// drain visits each root, still scrambled, and gives the set's memory back as it goes.
func (c *compact) drain(visit func(root) error) error {
	for i, block := range c.blocks {
		for at := 0; at < len(block); at += bucketBytes {
			number := uint64(i*bucketsPerBlock + at/bucketBytes)
			if err := c.eachIn((*[bucketBytes]byte)(block[at:]), number, visit); err != nil {
				return err
			}
		}
		memory.Recycle(c.pool, block)
	}
	return c.stash.Drain(func(key []uint64, _ uint64) error { return visit(root{low: key[1], high: key[0] - 1}) })
}

// eachIn visits the roots of a bucket. Their low words lie in a range that is no longer than the kept bits can count,
// so each is the first word from the start of that range that ends in its bits.
func (c *compact) eachIn(bucket *[bucketBytes]byte, number uint64, visit func(root) error) error {
	start, remainder := bits.Div64(number, 0, c.buckets)
	start += uint64(flag(remainder != 0))
	for i := range int(bucket[countByte]) {
		slot := c.slotAt(bucket, i*c.slotBytes)
		if err := visit(root{low: start + (slot-start)&(1<<c.keptBits-1), high: slot >> c.keptBits}); err != nil {
			return err
		}
	}
	return nil
}

// suitsCompaction reports whether a table that has to grow should become compact instead.
func (t *Table) suitsCompaction() bool {
	if t.codebook == nil {
		return false
	}
	const fewestBlocks = 8 // below this, a compact set saves next to nothing
	bytes := len(t.segments) * memory.BlockBytes
	isTight := len(t.segments) >= fewestBlocks && t.pool.Room() < t.pool.Used()
	return (bytes >= t.codebook.compactAt || isTight) && t.codebook.suits(t.segments, t.count)
}

func (t *Table) becomeCompact(scratch *[]uint64) error {
	c := newCompact(t.pool, t.count, t.codebook.pages.Load().bits)
	count := t.count
	keys := make([]pair, 0, compactGroup)
	var fresh [compactGroup]uint32
	flush := func() error {
		_, err := c.insert(t.codebook, keys, 0, fresh[:0], scratch)
		keys = keys[:0]
		return err
	}
	err := t.Drain(func(key []uint64, _ uint64) error {
		keys = append(keys, pairOf(key))
		if len(keys) < cap(keys) {
			return nil
		}
		return flush()
	})
	t.compact = c
	t.count = count
	return cmp.Or(err, flush())
}

// insertCompactly is insertPairs for a table that is compact.
func (t *Table) insertCompactly(keys []pair, first int, fresh []uint32, scratch *[]uint64) (_ []uint32, err error) {
	c := t.compact
	before := len(fresh)
	for ; first < len(keys) && err == nil; first += compactGroup {
		fresh, err = c.insert(t.codebook, keys[first:min(first+compactGroup, len(keys))], first, fresh, scratch)
	}
	t.count += len(fresh) - before
	if err != nil || !c.isCrowded(t.count) {
		return fresh, err
	}
	t.compact = newCompact(t.pool, t.count, t.codebook.pages.Load().bits)
	return fresh, c.drain(func(r root) error { return t.compact.add(r, scratch) })
}

// compactGroup is how many keys go through each stage of an insertion together, so that their cache misses overlap.
const compactGroup = 32

// insert adds a group of keys, and appends to fresh the position, counted from first, of each that is new.
func (c *compact) insert(book *codebook, keys []pair, first int, fresh []uint32, scratch *[]uint64) ([]uint32, error) {
	var roots [compactGroup]root
	var buckets [compactGroup]*[bucketBytes]byte
	book.fetch(keys)
	for i, key := range keys {
		r, err := book.rootOf(key)
		if err != nil {
			return fresh, err
		}
		roots[i] = r.scrambled()
		if buckets[i], err = c.bucketOf(roots[i]); err != nil {
			return fresh, err
		}
		fetchBucket(unsafe.Pointer(buckets[i]))
	}
	for i := range keys {
		if slot, fits := c.slotOf(roots[i]); fits && c.holds(buckets[i], slot) {
			continue
		}
		isNew, err := c.put(buckets[i], roots[i], scratch)
		if err != nil {
			return fresh, err
		}
		if isNew {
			fresh = append(fresh, uint32(first+i))
		}
	}
	return fresh, nil
}

// fetchBucket starts to load a bucket. Indexing it would wait for it, because Go tests a pointer by reading through it.
func fetchBucket(bucket unsafe.Pointer) {
	const lineBytes = 8 * lineWords
	var lines [bucketBytes / lineBytes]*uint64
	for i := range lines {
		lines[i] = (*uint64)(unsafe.Add(bucket, i*lineBytes))
	}
	prefetch(lines[:])
}
