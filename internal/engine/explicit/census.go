package explicit

import (
	"hash/crc64"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Unless statistics are asked for, a census looks at the first states and then at one in so many, which costs nothing
// that can be measured. The stride is a power of two.
const (
	censusFirst  = 1 << 10
	censusStride = 1 << 8
)

// census is what a safety search notes in case it has to say why it was large. It is plain data, and looking at a
// state twice changes nothing.
type census struct {
	Growth    engine.Growth
	Counted   int   // the states that Growth holds
	InTransit []int // by kind of message: the most in one state

	// Values has hashes of the values of the variables that the tables keep only in parts, by their places in inParts.
	Values []map[uint64]bool
}

// inParts lists the variables whose values the census has to count itself.
func inParts(t *packed.Tables) []*ir.Var {
	return slices.DeleteFunc(heldVariables(t.Machine), t.KeepsWhole)
}

func newCensus(t *packed.Tables) census {
	c := census{InTransit: make([]int, len(t.Spec.Messages))}
	for range inParts(t) {
		c.Values = append(c.Values, map[uint64]bool{})
	}
	return c
}

// noteLevel counts the states of a depth. All are known by the time that the first of them is expanded.
func (c *census) noteLevel(graph *statespace.Graph, depth int) {
	if depth == c.Growth.Levels {
		c.Growth.Add(int64(graph.States() - c.Counted))
		c.Counted = graph.States()
	}
}

func (c *census) noteInTransit(counts []int) {
	for kind, count := range counts {
		c.InTransit[kind] = max(c.InTransit[kind], count)
	}
}

func (c *census) noteValue(place int, hash uint64) {
	if len(c.Values[place]) < engine.MostValues {
		c.Values[place][hash] = true
	}
}

// collect takes over what one goroutine has noted.
func (c *census) collect(taker *censusTaker) {
	c.noteInTransit(taker.InTransit)
	for place, hashes := range taker.Values {
		for hash := range hashes {
			c.noteValue(place, hash)
		}
		clear(hashes)
	}
}

// censusTaker is one goroutine's share of a census.
type censusTaker struct {
	census
	variables []*ir.Var // inParts
	counts    []int
	key       []byte
}

func newCensusTaker(t *packed.Tables) *censusTaker {
	return &censusTaker{census: newCensus(t), variables: inParts(t), counts: make([]int, len(t.Spec.Messages))}
}

func (c *censusTaker) note(s *value.State) {
	clear(c.counts)
	for _, message := range s.Messages {
		c.counts[message.Kind()]++
	}
	c.noteInTransit(c.counts)
	for place, v := range c.variables {
		rows := s.Nodes
		if v.Global {
			rows = [][]value.Value{s.Globals}
		}
		for _, row := range rows {
			if held := row[v.Index]; !held.IsUndefined() {
				c.key = value.AppendKey(c.key[:0], held)
				c.noteValue(place, crc64.Checksum(c.key, censusTable))
			}
		}
	}
}

// censusTable makes a hash that is the same in every run, as a search that is resumed needs it to be.
var censusTable = crc64.MakeTable(crc64.ECMA)

// inCensus reports whether the census looks at the state with a number.
func (s *safety) inCensus(state int) bool {
	return state&(censusStride-1) == 0 || state < censusFirst || s.fullCensus
}

// stats sums up the safety search.
func (s *instanceSearch) stats() *engine.Stats {
	search := s.safety
	stats := &engine.Stats{
		Values:    map[*ir.Var]int{},
		InTransit: search.census.InTransit,
		Sampled:   !search.fullCensus && s.outcome.States > censusFirst,
		Growth:    search.census.Growth,
	}
	for _, v := range heldVariables(search.Machine) {
		if search.KeepsWhole(v) {
			stats.Values[v] = search.Values(v, engine.MostValues)
		}
	}
	for place, v := range inParts(search.Tables) {
		stats.Values[v] = max(1, len(search.census.Values[place])) // the search may have ended in its first state
	}
	stats.Suggestions = s.suggestions(stats)
	return stats
}
