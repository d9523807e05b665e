package memory

import (
	"sync"
	"unsafe"
)

// BlockBytes is the size of the blocks that a Pool hands out.
const BlockBytes = 1 << 20

// slabBytes is a multiple of the size of a huge page.
const slabBytes = 8 << 20

// maxSpare is how many unused blocks a pool keeps at hand.
const maxSpare = 16

// Pool owns the memory of one phase of a search, and gives all of it back at once. It is safe for concurrent use.
type Pool struct {
	budget *Budget

	mutex    sync.Mutex
	taken    int64
	onHeap   int64 // what Count has added to taken
	mappings [][]byte
	slab     []byte   // the part of the newest slab that has not been handed out
	spare    [][]byte // blocks to use again, because first touching a page is slow
	released [][]byte // blocks whose pages the system has back, so that they are not counted
}

// NewPool returns an empty pool that draws on the budget.
func (b *Budget) NewPool() *Pool { return &Pool{budget: b} }

// Count counts memory on Go's heap until the pool is closed.
func (p *Pool) Count(bytes int64) error {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	err := p.count(bytes)
	if err == nil {
		p.onHeap += bytes
	}
	return err
}

// Used returns the bytes that closing the pool would give back.
func (p *Pool) Used() int64 {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.taken
}

// Room returns the bytes that are left in the pool's budget.
func (p *Pool) Room() int64 { return p.budget.Limit() - p.budget.Used() }

func (p *Pool) count(bytes int64) error {
	if err := p.budget.Take(bytes); err != nil {
		return err
	}
	p.taken += bytes
	return nil
}

func (p *Pool) mapped(bytes int) ([]byte, error) {
	mapping, usable, err := mapPages(bytes)
	if err != nil {
		return nil, ErrExhausted
	}
	p.mappings = append(p.mappings, mapping)
	return usable, nil
}

// Close frees all that the pool handed out. The pool may be used again.
func (p *Pool) Close() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for _, mapping := range p.mappings {
		unmapPages(mapping)
	}
	p.budget.Return(p.taken)
	p.budget.garbage.Add(p.onHeap)
	p.taken = 0
	p.onHeap = 0
	p.mappings = nil
	p.slab = nil
	p.spare = nil
	p.released = nil
}

// Plain is an element without pointers, which may live outside the garbage collector.
type Plain interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64 | ~int32
}

// Make returns a zeroed slice that is good until the pool is closed.
func Make[T Plain](p *Pool, length int) ([]T, error) {
	bytes := length * int(unsafe.Sizeof(T(0)))
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if bytes >= BlockBytes && !hasRoomFor(bytes) {
		return nil, ErrExhausted
	}
	if err := p.count(int64(bytes)); err != nil {
		return nil, err
	}
	if bytes < BlockBytes {
		return make([]T, length), nil
	}
	raw, err := p.mapped(bytes)
	return cast[T](raw), err
}

// Block returns BlockBytes of memory, whose contents are arbitrary.
func Block[T Plain](p *Pool) (block []T, err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if last := len(p.spare) - 1; last >= 0 {
		raw := p.spare[last]
		p.spare = p.spare[:last]
		return cast[T](raw), nil
	}
	if !hasRoomFor(BlockBytes) {
		return nil, ErrExhausted
	}
	if err := p.count(BlockBytes); err != nil {
		return nil, err
	}
	if last := len(p.released) - 1; last >= 0 {
		raw := p.released[last]
		p.released = p.released[:last]
		return cast[T](raw), nil
	}
	if len(p.slab) == 0 {
		if p.slab, err = p.mapped(slabBytes); err != nil {
			return nil, err
		}
	}
	raw := p.slab[:BlockBytes:BlockBytes]
	p.slab = p.slab[BlockBytes:]
	return cast[T](raw), nil
}

// Recycle hands back a block, or the start of one, for reuse. It ignores slices that are smaller than a block.
func Recycle[T Plain](p *Pool, block []T) {
	if raw := cast[byte](block[:cap(block)]); len(raw) == BlockBytes {
		p.mutex.Lock()
		defer p.mutex.Unlock()
		if len(p.spare) >= maxSpare && releasePages(raw) {
			p.released = append(p.released, raw)
			p.taken -= BlockBytes
			p.budget.Return(BlockBytes)
			return
		}
		p.spare = append(p.spare, raw)
	}
}

func cast[To, From Plain](from []From) []To {
	length := len(from) * int(unsafe.Sizeof(From(0))) / int(unsafe.Sizeof(To(0)))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(from))), length)
}
