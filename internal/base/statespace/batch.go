package statespace

import (
	"math/bits"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/arrowcheck/arrowcheck/internal/base/visited"
)

// batch is the successors of some states, on their way into the visited set. Its buffers are used again and again.
// A successor's origin is its place in the batch.
type batch struct {
	Successors
	sources  []int    // the states that were expanded, if paths are kept
	ends     []uint32 // for each source, the number of successors up to and including its own
	deferred []int    // the states that must be learnt before they can be expanded
	parts    []part   // by shard
	isFresh  []uint64 // a bit for each origin
	numbered []uint32 // if edges are kept: the state that each origin is

	firstState, firstEdge int
	counted               int // words of Keys that the budget knows of

	_ cpu.CacheLinePad // workers write to neighbouring batches at the same time
}

// part is the successors that belong to one shard.
type part struct {
	keys    []uint64
	origins []uint32  // of each key
	fresh   []uint32  // the places in this part of the keys that are new
	numbers []uint32  // if edges are kept: each key's number in the shard's table
	_       [4]uint64 // keeps the parts of two workers out of one cache line
}

func (s *search) newBatch() *batch {
	if s.used == len(s.batches) {
		s.batches = append(s.batches, &batch{parts: make([]part, len(s.shards))})
	}
	b := s.batches[s.used]
	s.used++
	b.reset()
	return b
}

func (b *batch) reset() {
	b.truncate(0, 0, 0)
	b.sources = b.sources[:0]
	b.ends = b.ends[:0]
	b.deferred = b.deferred[:0]
}

func (b *batch) truncate(keys, labels, hints int) {
	b.Keys = b.Keys[:keys]
	b.Labels = b.Labels[:labels]
	b.Hints = b.Hints[:hints]
}

// expand adds a state's successors, or defers the state.
func (b *batch) expand(s *search, expander Expander, state int) error {
	keys := len(b.Keys)
	labels := len(b.Labels)
	hints := len(b.Hints)
	key, hint := s.queued(state)
	if !expander.Expand(state, key, hint, &b.Successors) {
		b.truncate(keys, labels, hints)
		b.deferred = append(b.deferred, state)
		return nil
	}
	b.padHints(s.width)
	if s.KeepsPaths() {
		b.noteSource(state)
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

// padHints gives a hint to each successor that has none, after which the hints count the successors.
func (b *batch) padHints(width int) {
	for len(b.Hints)*width < len(b.Keys) {
		b.Hints = append(b.Hints, 0)
	}
}

// noteSource says whose successors the latest ones are.
func (b *batch) noteSource(state int) {
	b.sources = append(b.sources, state)
	b.ends = append(b.ends, uint32(len(b.Hints)))
}

// split sorts the successors into the shards' parts.
func (b *batch) split(s *search) {
	parts := b.parts
	width := s.width
	for i := range parts {
		parts[i].keys = parts[i].keys[:0]
		parts[i].origins = parts[i].origins[:0]
	}
	origin := uint32(0)
	for keys := b.Keys; len(keys) > 0; keys = keys[width:] {
		var p *part
		switch width { // the commonest widths are worth paths without loops
		case 1:
			p = &parts[shardOf(visited.HashWord(keys[0]), len(parts))]
			p.keys = append(p.keys, keys[0])
		case 2:
			p = &parts[shardOf(visited.HashPair(keys[0], keys[1]), len(parts))]
			p.keys = append(p.keys, keys[0], keys[1])
		default:
			p = &parts[shardOf(visited.Hash(keys[:width]), len(parts))]
			p.keys = append(p.keys, keys[:width]...)
		}
		p.origins = append(p.origins, origin)
		origin++
	}
	if s.options.KeepEdges {
		for i := range parts {
			parts[i].numbers = resized(parts[i].numbers, len(parts[i].origins))
		}
	}
}

func resized[T any](buffer []T, length int) []T { return slices.Grow(buffer[:0], length)[:length] }

const wordBits = 64

// markFresh sets the bit of each successor that was new to its shard.
func (b *batch) markFresh(successors int) {
	b.isFresh = resized(b.isFresh, successors/wordBits+1)
	clear(b.isFresh)
	for i := range b.parts {
		p := &b.parts[i]
		for _, place := range p.fresh {
			origin := p.origins[place]
			b.isFresh[origin/wordBits] |= 1 << (origin % wordBits)
		}
	}
}

func withoutLowestBit(word uint64) uint64 { return word & (word - 1) }

// gather stores the new states in the order in which they were discovered. It moves them to the front of the batch.
func (b *batch) gather(s *search) {
	width := s.width
	successors := len(b.Keys) / width
	b.markFresh(successors)
	if s.options.KeepEdges {
		b.numbered = resized(b.numbered, successors)
	}
	var kept, source int
	for i, word := range b.isFresh {
		for ; word != 0; word = withoutLowestBit(word) {
			origin := i*wordBits + bits.TrailingZeros64(word)
			state := b.firstState + kept
			for j := range width { // keys are too short for copy to pay
				b.Keys[kept*width+j] = b.Keys[origin*width+j]
			}
			b.Hints[kept] = b.Hints[origin]
			kept++
			if s.KeepsPaths() {
				for b.ends[source] <= uint32(origin) {
					source++
				}
				*s.parents.Item(state) = uint32(b.sources[source])
			}
			if s.options.KeepEdges {
				b.numbered[origin] = uint32(state)
			}
		}
	}
	s.keys.Write(b.firstState, b.Keys[:kept*width])
	s.hints.Write(b.firstState, b.Hints[:kept])
	if s.options.KeepEdges {
		b.tellShards(s)
	}
}

// tellShards records in each shard which states its new keys have become.
func (b *batch) tellShards(s *search) {
	for i := range b.parts {
		p := &b.parts[i]
		for _, place := range p.fresh {
			*s.shards[i].states.Item(int(p.numbers[place])) = b.numbered[p.origins[place]]
		}
	}
}

// link stores the batch's edges, once every successor has its number.
func (b *batch) link(s *search) error {
	for i := range b.parts {
		p := &b.parts[i]
		states := s.shards[i].states
		for place, origin := range p.origins {
			b.numbered[origin] = *states.Item(int(p.numbers[place]))
		}
	}
	s.targets.Write(b.firstEdge, b.numbered)
	s.labels.Write(b.firstEdge, b.Labels)
	start := 0
	for i, state := range b.sources {
		degree := int(b.ends[i]) - start
		if degree > maxDegree {
			return ErrTooManyStates
		}
		*s.spans.Item(state) = spanOf(b.firstEdge+start, degree)
		start += degree
	}
	return nil
}
