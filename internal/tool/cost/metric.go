package cost

import (
	"math/big"

	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// metric holds the distances of a weighted network, in a unit that makes them all whole.
type metric struct {
	tree             *topology.Graph
	shortest, onTree [][]*big.Int
}

func newMetric(network *topology.Network) *metric {
	unit := big.NewRat(1, 1)
	for _, e := range network.Edges {
		scaled := new(big.Rat).Mul(e.Weight, unit)
		unit.Mul(unit, new(big.Rat).SetInt(scaled.Denom()))
	}
	m := &metric{tree: network.SpanningTree()}
	var all, inTree []topology.Edge
	for _, e := range network.Edges {
		e.Weight = new(big.Rat).Mul(e.Weight, unit)
		all = append(all, e)
		if value.NodeSet(m.tree.Neighbors[e.U]).Has(e.V) {
			inTree = append(inTree, e)
		}
	}
	m.shortest = distances(m.tree.Size(), all)
	m.onTree = distances(m.tree.Size(), inTree)
	return m
}

// distances is Floyd and Warshall's method on whole weights. Libraries do it in floating point, where a ratio that
// just meets its bound could seem to break it.
func distances(nodes int, edges []topology.Edge) [][]*big.Int {
	d := make([][]*big.Int, nodes)
	for v := range d {
		d[v] = make([]*big.Int, nodes)
		d[v][v] = new(big.Int)
	}
	for _, e := range edges {
		d[e.U][e.V], d[e.V][e.U] = e.Weight.Num(), e.Weight.Num()
	}
	var sum big.Int
	for via := range d {
		for u := range d {
			for v := range d {
				if d[u][via] == nil || d[via][v] == nil {
					continue
				}
				sum.Add(d[u][via], d[via][v])
				if d[u][v] == nil || sum.Cmp(d[u][v]) < 0 {
					d[u][v] = new(big.Int).Set(&sum)
				}
			}
		}
	}
	return d
}

// promise returns the stretch, and the bound that Arrow promises for it: (1 + stretch) / 2.
func (m *metric) promise() *Weighted {
	stretch, pair := m.stretch()
	bound := new(big.Rat).Add(stretch, big.NewRat(1, 1))
	bound.Quo(bound, big.NewRat(2, 1))
	return &Weighted{Stretch: exact(stretch), StretchPair: pair, Bound: exact(bound), BoundVerdict: invariants.Unknown}
}

// stretch returns the greatest ratio of the distance along the tree to the shortest, and the first pair that has it.
func (m *metric) stretch() (worst *big.Rat, pair []string) {
	worst = new(big.Rat)
	for u := range m.shortest {
		for v := u + 1; v < len(m.shortest); v++ {
			if ratio := new(big.Rat).SetFrac(m.onTree[u][v], m.shortest[u][v]); ratio.Cmp(worst) > 0 {
				worst = ratio
				pair = []string{m.tree.Names[u], m.tree.Names[v]}
			}
		}
	}
	return worst, pair
}
