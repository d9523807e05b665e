package explore

import (
	"math/bits"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/arrowcheck/arrowcheck/internal/base/visited"
)

// batch is the successors of some states, on their way into the visited set. Its buffers are used again and again.
type batch struct {
	Successors
	states   []int    // those that were expanded
	ends     []uint32 // for each of them, the number of successors up to and including its own
	deferred []int
	parts    []part   // by shard
	isFresh  []uint64 // a bit for each successor
	numbered []uint32 // if edges are kept: the state that each successor is

	firstState, firstEdge int
	counted               int // words of Keys that the budget knows of

	_ cpu.CacheLinePad // workers write to neighbouring batches at the same time
}

// part is the successors that belong to one shard.
type part struct {
	keys    []uint64
	origins []uint32 // each key's place in the batch
	fresh   []uint32 // the places in this part of the keys that are new
	numbers []uint32
	_       [4]uint64 // keeps the parts of two workers out of one cache line
}

func (s *search) newBatch() *batch {
	if s.used == len(s.batches) {
		s.batches = append(s.batches, &batch{parts: make([]part, len(s.shards))})
	}
	b := s.batches[s.used]
	s.used++
	b.Keys, b.Labels, b.Hints = b.Keys[:0], b.Labels[:0], b.Hints[:0]
	b.states, b.ends, b.deferred = b.states[:0], b.ends[:0], b.deferred[:0]
	return b
}

func (b *batch) expand(s *search, expander Expander, state int) error {
	keys, labels, hints := len(b.Keys), len(b.Labels), len(b.Hints)
	if !expander.Expand(state, s.Key(state), *s.hints.Item(state), &b.Successors) {
		b.Keys, b.Labels, b.Hints, b.deferred = b.Keys[:keys], b.Labels[:labels], b.Hints[:hints], append(b.deferred, state)
		return nil
	}
	if b.padHints(s.width); s.parents != nil {
		b.states, b.ends = append(b.states, state), append(b.ends, uint32(len(b.Hints)))
	}
	if cap(b.Keys) <= b.counted {
		return nil
	}
	// Each word comes with a copy in a part, its share of the indexes, and what the garbage collector has yet to free.
	const bytesPerWord = 5 * 8
	grown := cap(b.Keys) - b.counted
	b.counted += grown
	return s.working.Count(int64(grown * bytesPerWord))
}

func (b *batch) padHints(width int) {
	for len(b.Hints)*width < len(b.Keys) {
		b.Hints = append(b.Hints, 0)
	}
}

// split sorts the successors into the shards' parts.
func (b *batch) split(s *search) error {
	parts, width := b.parts, s.width
	for i := range parts {
		parts[i].keys, parts[i].origins = parts[i].keys[:0], parts[i].origins[:0]
	}
	for origin, keys := uint32(0), b.Keys; len(keys) > 0; origin, keys = origin+1, keys[width:] {
		var p *part
		if width == 2 {
			p = &parts[int(visited.HashPair(keys[0], keys[1]))&(len(parts)-1)]
			p.keys = append(p.keys, keys[0], keys[1])
		} else {
			p = &parts[int(visited.Hash(keys[:width]))&(len(parts)-1)]
			p.keys = append(p.keys, keys[:width]...)
		}
		p.origins = append(p.origins, origin)
	}
	if s.options.KeepEdges {
		for i := range parts {
			parts[i].numbers = resized(parts[i].numbers, len(parts[i].origins))
		}
	}
	return nil
}

func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }

// gather stores the new states in the order in which they were discovered.
func (b *batch) gather(s *search) error {
	width, count := s.width, len(b.Keys)/s.width
	b.isFresh = resized(b.isFresh, count/64+1)
	clear(b.isFresh)
	for i := range b.parts {
		for _, place := range b.parts[i].fresh {
			origin := b.parts[i].origins[place]
			b.isFresh[origin/64] |= 1 << (origin % 64)
		}
	}
	if s.options.KeepEdges {
		b.numbered = resized(b.numbered, count)
	}
	kept, source := 0, 0
	for i, word := range b.isFresh {
		for ; word != 0; word &= word - 1 {
			origin, state := i*64+bits.TrailingZeros64(word), b.firstState+kept
			for j := range width {
				b.Keys[kept*width+j] = b.Keys[origin*width+j]
			}
			b.Hints[kept] = b.Hints[origin]
			kept++
			if s.parents != nil {
				for b.ends[source] <= uint32(origin) {
					source++
				}
				*s.parents.Item(state) = uint32(b.states[source])
			}
			if s.options.KeepEdges {
				b.numbered[origin] = uint32(state)
			}
		}
	}
	s.keys.Write(b.firstState, b.Keys[:kept*width])
	s.hints.Write(b.firstState, b.Hints[:kept])
	if s.options.KeepEdges {
		for i, p := range b.parts {
			for _, place := range p.fresh {
				*s.shards[i].states.Item(int(p.numbers[place])) = b.numbered[p.origins[place]]
			}
		}
	}
	return nil
}

// link stores the batch's edges, once every successor has its number.
func (b *batch) link(s *search) error {
	for i, p := range b.parts {
		states := s.shards[i].states
		for place, origin := range p.origins {
			b.numbered[origin] = *states.Item(int(p.numbers[place]))
		}
	}
	s.targets.Write(b.firstEdge, b.numbered)
	s.labels.Write(b.firstEdge, b.Labels)
	start := uint32(0)
	for i, state := range b.states {
		if b.ends[i]-start >= 1<<degreeBits {
			return ErrTooManyStates
		}
		*s.spans.Item(state) = uint64(b.firstEdge+int(start))<<degreeBits | uint64(b.ends[i]-start)
		start = b.ends[i]
	}
	return nil
}
