package visited

import (
	"math/bits"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// A pair of words is cut into four parts. In a protocol's states each part has far fewer values than it has room for.
const (
	parts    = 4
	partBits = 32
)

func (p pair) parts() [parts]uint32 {
	return [parts]uint32{uint32(p.first), uint32(p.first >> partBits), uint32(p.second), uint32(p.second >> partBits)}
}

// codebook numbers the values of each part of the keys of a set, so that a key shrinks to a root: the numbers of its
// parts, side by side. It is safe for concurrent use. The numbers depend on the order of events, but are never shown.
//
// When a part's numbers outgrow their bits, the part gets the next free bit of the root. All older roots stay as they
// are, so no table has to be built again.
type codebook struct {
	pool      *memory.Pool
	compactAt int // the bytes from which a shard tries to become compact, when it has to grow

	mutex   sync.Mutex
	useless bool // the keys of a shard had too many parts
	values  [parts][]uint32
	pages   atomic.Pointer[pages]
}

// pages is what a reader of a codebook needs. All but the slots' contents stay as they are.
type pages struct {
	slots [parts][]atomic.Uint64 // a value, above its number plus 1

	// A number's low bits lie together in the root, and each later one where there was room.
	runs  [parts]bitRun
	later []laterBit
	width [parts]int
	bits  int // of a root; 0 until runs are fixed
}

type bitRun struct{ first, count int }

type laterBit struct{ part, bit, place int }

// root is a key in the numbers of a codebook: 128 bits, of which few more than 64 are used.
type root struct{ low, high uint64 }

func (r *root) add(field uint64, place int) {
	if place >= 64 {
		r.high |= field << (place - 64)
		return
	}
	r.low |= field << place
	r.high |= field >> (64 - place)
}

func (r root) field(place, count int) uint32 {
	word := r.high >> max(0, place-64)
	if place < 64 {
		word = r.low>>place | r.high<<(64-place)
	}
	return uint32(word & (1<<count - 1))
}

func homeOf(value uint32) uint64 { return uint64(value) * goldenRatio >> 32 }

// fetch starts to load what rootOf needs for a group of keys.
func (b *codebook) fetch(keys []pair) {
	p := b.pages.Load()
	for _, key := range keys {
		var lines [parts]*uint64
		for part, value := range key.parts() {
			slots := p.slots[part]
			lines[part] = (*uint64)(unsafe.Pointer(&slots[homeOf(value)&uint64(len(slots)-1)]))
		}
		prefetch(lines[:])
	}
}

// slotFor returns the slot that has a value, or the empty one where it belongs, with what that held.
func slotFor(slots []atomic.Uint64, value uint32) (*atomic.Uint64, uint64) {
	for at := homeOf(value); ; at++ {
		slot := &slots[at&uint64(len(slots)-1)]
		if held := slot.Load(); held == 0 || uint32(held>>partBits) == value {
			return slot, held
		}
	}
}

// rootOf returns a key's root. The codebook's runs must be fixed.
func (b *codebook) rootOf(key pair) (r root, err error) {
	var numbers [parts]uint32
	p := b.pages.Load()
	for part, value := range key.parts() {
		_, held := slotFor(p.slots[part], value)
		numbers[part] = uint32(held) - 1
		if held == 0 {
			numbers[part], err = b.numberSafely(part, value)
		}
		if err != nil {
			return r, err
		}
	}
	p = b.pages.Load() // it has a place for each bit of any number that was seen
	for part, run := range &p.runs {
		r.add(uint64(numbers[part])&(1<<run.count-1), run.first)
	}
	for _, later := range p.later {
		r.add(uint64(numbers[later.part]>>later.bit&1), later.place)
	}
	return r, nil
}

// keyOf is the inverse of rootOf.
func (b *codebook) keyOf(r root) (key [2]uint64) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	p := b.pages.Load()
	var numbers [parts]uint32
	for part, run := range &p.runs {
		numbers[part] = r.field(run.first, run.count)
	}
	for _, later := range p.later {
		numbers[later.part] |= r.field(later.place, 1) << later.bit
	}
	for part, number := range numbers {
		key[part/2] |= uint64(b.values[part][number]) << (part % 2 * partBits)
	}
	return key
}

func (b *codebook) numberSafely(part int, value uint32) (uint32, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.number(part, value)
}

// number returns the number of a value, which may be new. The caller has the lock.
func (b *codebook) number(part int, value uint32) (uint32, error) {
	p := b.pages.Load()
	if _, held := slotFor(p.slots[part], value); held != 0 {
		return uint32(held) - 1, nil
	}
	number := len(b.values[part])
	crowded := number >= len(p.slots[part])/2
	if crowded || bits.Len(uint(number)) > p.width[part] {
		grown := *p
		grown.widen(part, bits.Len(uint(number)))
		if crowded {
			slots, err := b.slotsOf(b.values[part], 2*len(p.slots[part]))
			if err != nil {
				return 0, err
			}
			grown.slots[part] = slots
		}
		p = &grown
		b.pages.Store(p)
	}
	b.values[part] = append(b.values[part], value)
	enter(p.slots[part], value, number)
	return uint32(number), nil
}

func enter(slots []atomic.Uint64, value uint32, number int) {
	slot, _ := slotFor(slots, value)
	slot.Store(uint64(value)<<partBits | uint64(number+1))
}

// slotsOf returns so many slots with the values in them. They are the pool's, for the sake of its huge pages.
func (b *codebook) slotsOf(values []uint32, count int) ([]atomic.Uint64, error) {
	const valueBytes = 4
	words, err := memory.Make[uint64](b.pool, count)
	if err != nil {
		return nil, err
	}
	clear(words) // as in emptyBlock
	slots := unsafe.Slice((*atomic.Uint64)(unsafe.Pointer(&words[0])), count)
	for number, value := range values {
		enter(slots, value, number)
	}
	return slots, b.pool.Count(int64(valueBytes * len(values)))
}

// widen gives a part's numbers at least so many bits.
func (p *pages) widen(part, width int) {
	for ; p.width[part] < width; p.width[part]++ {
		if p.bits > 0 {
			p.later = append(p.later[:len(p.later):len(p.later)], laterBit{part, p.width[part], p.bits})
			p.bits++
		}
	}
}

// A codebook pays if no part has more values than this share of one shard's keys, and if roots are this short.
const (
	keysForEachValue = 4
	maxRootBits      = 76
)

// suits reports whether keys like these are worth compacting. The first shard to ask decides for all, and its keys
// fix the runs.
func (b *codebook) suits(segments [][]uint64, keys int) bool {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.useless || b.pages.Load() != nil {
		return !b.useless
	}
	b.useless = !b.study(segments, keys)
	if b.useless {
		b.values = [parts][]uint32{}
		b.pages.Store(nil)
	}
	return !b.useless
}

func (b *codebook) study(segments [][]uint64, keys int) bool {
	const firstSlots = 1 << 8
	p := &pages{}
	for part := range p.slots {
		p.slots[part] = make([]atomic.Uint64, firstSlots)
	}
	b.pages.Store(p)
	for _, segment := range segments {
		for _, key := range asPairs(segment) {
			if key.first == 0 {
				continue
			}
			for part, value := range key.parts() {
				if number, err := b.number(part, value); err != nil || int(number) > keys/keysForEachValue {
					return false
				}
			}
		}
	}
	p = b.pages.Load() // no other shard reads it yet
	for part := range p.runs {
		p.runs[part] = bitRun{p.bits, p.width[part]}
		p.bits += p.width[part]
	}
	return 0 < p.bits && p.bits <= maxRootBits
}
