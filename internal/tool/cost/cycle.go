package cost

import (
	"context"
	"math/big"
	"slices"
)

// measure gives an edge's share of the numerator and of the denominator of a cycle's ratio. Neither is negative.
type measure func(price) (numerator, denominator *big.Int)

func messagesPerRequest(p price) (numerator, denominator *big.Int) {
	return big.NewInt(int64(p.messages)), big.NewInt(1)
}

func distanceOverDirect(p price) (numerator, denominator *big.Int) { return p.distance, p.direct }

// worstCycle returns a cycle with the greatest ratio, or no cycle if none has a ratio. The ratio is nil if it is
// unbounded. Each round looks for a cycle that beats the best so far, so the arithmetic stays exact (Dinkelbach, 1967).
func (g *graph) worstCycle(ctx context.Context, m measure) (cycle []hop, ratio *big.Rat, err error) {
	ratio = big.NewRat(-1, 1)
	for {
		r := g.newRelaxation(m, ratio)
		better, err := r.gainingCycle(ctx)
		if err != nil {
			return nil, nil, err
		}
		if better == nil {
			return r.shorten(cycle, m), ratio, nil
		}
		cycle = better
		above := new(big.Int)
		below := new(big.Int)
		for _, h := range cycle {
			numerator, denominator := m(g.prices[h.price])
			above.Add(above, numerator)
			below.Add(below, denominator)
		}
		if below.Sign() == 0 {
			return cycle, nil, nil
		}
		ratio = new(big.Rat).SetFrac(above, below)
	}
}

const noVertex = -1

// relaxation is Bellman and Ford's search for longest paths, where an edge gains by how far it exceeds some ratio.
type relaxation struct {
	*graph
	gains   []big.Int // by price
	longest []big.Int // by vertex
	last    []hop     // the edge by which each vertex was last improved; from is noVertex if it never was
	sum     big.Int
}

func (g *graph) newRelaxation(m measure, ratio *big.Rat) *relaxation {
	r := &relaxation{
		graph: g, gains: make([]big.Int, len(g.prices)), longest: make([]big.Int, g.size()),
		last: slices.Repeat([]hop{{from: noVertex}}, int(g.size())),
	}
	for i, p := range g.prices {
		numerator, denominator := m(p)
		r.gains[i].Mul(numerator, ratio.Denom())
		r.gains[i].Sub(&r.gains[i], r.sum.Mul(denominator, ratio.Num()))
	}
	return r
}

// excess compares the path through the edge with the longest path to its end, and leaves its length in sum.
func (r *relaxation) excess(from int32, e edge) int {
	return r.sum.Add(&r.longest[from], &r.gains[e.price]).Cmp(&r.longest[e.to])
}

// gainingCycle returns a cycle with a positive gain, or nil once the longest paths have settled.
func (r *relaxation) gainingCycle(ctx context.Context) ([]hop, error) {
	for changed := true; changed; {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		changed = false
		for v := range r.size() {
			for _, e := range r.from(v) {
				if r.excess(v, e) > 0 {
					r.longest[e.to].Set(&r.sum)
					r.last[e.to] = hop{v, e}
					changed = true
				}
			}
		}
		if cycle := r.cycleOfImprovements(); cycle != nil {
			return cycle, nil
		}
	}
	return nil, nil
}

// cycleOfImprovements returns a cycle among the edges in last, or nil. Any such cycle has a positive gain.
func (r *relaxation) cycleOfImprovements() []hop {
	walk := make([]int32, r.size()) // which walk came by, from 1
	for start := range r.size() {
		v := start
		for ; v != noVertex && walk[v] == 0; v = r.last[v].from {
			walk[v] = start + 1
		}
		if v != noVertex && walk[v] == start+1 {
			return cycleInto(r.last[v], func(u int32) hop { return r.last[u] })
		}
	}
	return nil
}

// cycleInto follows edges backwards from the closing one.
func cycleInto(closing hop, into func(int32) hop) []hop {
	cycle := []hop{closing}
	for v := closing.from; v != closing.to; v = cycle[len(cycle)-1].from {
		cycle = append(cycle, into(v))
	}
	slices.Reverse(cycle)
	return cycle
}

// shortenEffort limits the edges that shorten looks at, since a longer cycle is only less pleasant to read.
const shortenEffort = 1 << 22

// shorten looks for the first of the shortest cycles of the same ratio. Once the paths have settled, those are the cycles of edges
// without excess.
func (r *relaxation) shorten(best []hop, m measure) []hop {
	counts := make([]bool, len(r.prices))
	for i, p := range r.prices {
		_, denominator := m(p)
		counts[i] = denominator.Sign() > 0
	}
	effort := 0
	longest := len(best)
	for start := int32(0); start < r.size() && effort < shortenEffort; start++ {
		into := map[int32]hop{}
		level := []int32{start}
		for length := 1; length <= longest && len(level) > 0; length++ {
			var next []int32
			for _, v := range level {
				for _, e := range r.from(v) {
					effort++
					if _, seen := into[e.to]; !seen && counts[e.price] && r.excess(v, e) == 0 {
						into[e.to] = hop{v, e}
						next = append(next, e.to)
					}
				}
			}
			if closing, closed := into[start]; closed {
				best = cycleInto(closing, func(u int32) hop { return into[u] })
				longest = length - 1
			}
			level = next
		}
	}
	return best
}
