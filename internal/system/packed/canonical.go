package packed

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// canonicalizer is a worker's scratch space for finding the one vector that stands for an orbit.
//
// Nodes get colours that do not depend on their names, refined until alike siblings differ. Where that fails, each
// node of one colour is singled out in turn, and the least result wins. The result is always a renaming by the
// group, so a collision of two colours, which are 64-bit hashes, can at worst leave an orbit with two vectors.
type canonicalizer struct {
	best, trial Vector
	bestTo, to  []uint8
	found       bool
	inverses    [][]uint8 // of the listed elements

	colours        [][]uint64 // by level of the search
	gathered       []uint64
	shared         uint64 // the nodes that anything but their own variables ties to another
	ties           []uint64
	path, bestPath []uint8
	names          [topology.MaxNodes + 8]uint8
}

// Canonical returns the vector that stands for v's orbit, and the renaming that leads to it, which is nil without
// symmetry. Both are good until the next call.
func (w *Worker) Canonical(v *Vector) (*Vector, []uint8) {
	c := &w.canon
	if w.Group.IsTrivial() {
		return v, nil
	}
	if c.to == nil {
		c.to, c.bestTo, c.gathered = make([]uint8, w.nodes, 64), make([]uint8, w.nodes, 64), make([]uint64, w.nodes, 64)
		for _, to := range w.Group.Listed {
			c.inverses = append(c.inverses, symmetry.Inverse(to))
		}
	}
	if w.Group.Listed != nil {
		return w.leastListed(v)
	}
	c.found, c.path = false, c.path[:0]
	w.colour(v, w.coloursAt(0))
	w.singleOut(v, 0)
	return &c.best, c.bestTo
}

// leastListed tries each element of the group, most of them only on the first node or two.
func (w *Worker) leastListed(v *Vector) (*Vector, []uint8) {
	c := &w.canon
	best, bestTo := v, w.Group.Listed[0]
	for i, to := range w.Group.Listed[1:] {
		if w.exceeds(v, to, c.inverses[i+1], best) {
			continue
		}
		if w.rename(v, to, &c.trial); c.trial.Compare(best) < 0 {
			c.best, c.trial = c.trial, c.best
			best, bestTo = &c.best, to
		}
	}
	return best, bestTo
}

func (w *Worker) exceeds(v *Vector, to, back []uint8, best *Vector) bool {
	for name, node := range back {
		if code := w.renameLocal(int(node), v.Locals[node], to); code != best.Locals[name] {
			return code > best.Locals[name]
		}
	}
	return false
}

func (w *Worker) coloursAt(level int) []uint64 {
	if level == len(w.canon.colours) {
		w.canon.colours = append(w.canon.colours, make([]uint64, w.nodes, 64))
	}
	return w.canon.colours[level]
}

// colour gives each node the sum of the roles that it plays, each weighted by its place in a queue.
func (w *Worker) colour(v *Vector, colours []uint64) {
	for node, orbit := range w.Group.Orbit {
		colours[node] = uint64(orbit)
	}
	shared, previous, inQueue := uint64(0), noRank, uint64(0)
	for base := 0; base < len(v.Locals); base += w.nodes {
		for node, code := range v.Locals[base:][:w.nodes] {
			s := &w.shapes.locals[w.index(node, code)]
			shared |= s.shared
			for _, r := range s.refs {
				colours[r.node] += r.role * uint64(base+1)
			}
		}
	}
	for index, code := range v.Cells {
		s := &w.shapes.cells[index][code]
		shared |= s.shared
		for _, r := range s.refs {
			colours[r.node] += r.role
		}
	}
	for _, id := range v.Items {
		s, rank := &w.shapes.items[id], w.ranks[id]
		shared |= s.shared
		inQueue, previous = (inQueue+1)&-uint64(flag(rank == previous)), rank
		for _, r := range s.refs {
			colours[r.node] += placed(r.role, inQueue)
		}
	}
	w.canon.shared = shared
}

func placed(hash, inQueue uint64) uint64 {
	if inQueue == 0 {
		return hash
	}
	return mix(hash + inQueue)
}

// refine mixes into each node's colour those of the nodes that it appears with.
func (w *Worker) refine(v *Vector, colours []uint64) {
	gathered := w.canon.gathered
	copy(gathered, colours)
	spread := func(s *shape, hash uint64) {
		for _, r := range s.refs {
			hash += colours[r.node] * r.role
		}
		hash = mix(hash)
		for _, r := range s.refs {
			gathered[r.node] += hash * r.role
		}
	}
	for base := 0; base < len(v.Locals); base += w.nodes {
		for node, code := range v.Locals[base:][:w.nodes] {
			if s := &w.shapes.locals[w.index(node, code)]; len(s.refs) > 1 {
				spread(s, uint64(base))
			}
		}
	}
	for index, code := range v.Cells {
		if s := &w.shapes.cells[index][code]; len(s.refs) > 1 {
			spread(s, 0)
		}
	}
	previous, inQueue := noRank, uint64(0)
	for _, id := range v.Items {
		inQueue, previous = (inQueue+1)&-uint64(flag(w.ranks[id] == previous)), w.ranks[id]
		if s := &w.shapes.items[id]; len(s.refs) > 1 {
			spread(s, inQueue)
		}
	}
	for node, parent := range w.Group.Parent {
		if parent < w.nodes && w.shapes.fixed>>(parent&63)&1 == 0 {
			gathered[node] += mix(colours[parent])
			gathered[parent] += mix(^colours[node])
		}
	}
	for node, sum := range gathered {
		colours[node] = recoloured(colours[node], sum)
	}
}

// recoloured keeps a colour's top bits, so that nodes that are apart already seldom change places.
func recoloured(colour, news uint64) uint64 {
	const keptBits = 12
	return colour ^ mix(colour+mix(news))>>keptBits
}

// unsettled arranges the nodes by colour, and returns those whose places are still in doubt.
func (w *Worker) unsettled(v *Vector, colours []uint64) (doubtful uint64) {
	c := &w.canon
	c.ties = w.Group.Arrange(colours, c.to, c.ties[:0])
	for _, cell := range c.ties {
		if cell&c.shared != 0 || !w.arePeers(v, cell) {
			doubtful |= cell
		}
	}
	return doubtful
}

func cellOf(colours []uint64, among, colour uint64) (cell uint64) {
	for ; among != 0; among &= among - 1 {
		if node := bits.TrailingZeros64(among); colours[node] == colour {
			cell |= 1 << (node & 63)
		}
	}
	return cell
}

// arePeers reports whether nodes of one colour, to which nothing else is tied, can be exchanged freely.
func (w *Worker) arePeers(v *Vector, cell uint64) bool {
	first := bits.TrailingZeros64(cell)
	for cell &= cell - 1; cell != 0; cell &= cell - 1 {
		node := bits.TrailingZeros64(cell)
		if !w.Group.Swaps(first, node) {
			return false
		}
		for base := 0; base < len(v.Locals); base += w.nodes {
			if w.shapes.locals[w.index(node, v.Locals[base+node])].peer != w.shapes.locals[w.index(first, v.Locals[base+first])].peer {
				return false
			}
		}
	}
	return true
}

// areTwins reports whether the nodes of a cell can be exchanged freely, by trying it.
func (w *Worker) areTwins(v *Vector, cell uint64) bool {
	c, first := &w.canon, bits.TrailingZeros64(cell)
	for cell &= cell - 1; cell != 0; cell &= cell - 1 {
		node := bits.TrailingZeros64(cell)
		if !w.Group.Swaps(first, node) {
			return false
		}
		for u := range c.to {
			c.to[u] = uint8(u)
		}
		c.to[first], c.to[node] = uint8(node), uint8(first)
		if w.rename(v, c.to, &c.trial); c.trial.Compare(v) != 0 {
			return false
		}
	}
	return true
}

// settle refines the colours until that no longer helps, and returns the first cell that is still in doubt.
func (w *Worker) settle(v *Vector, colours []uint64) (cell uint64) {
	for doubtful, classes := w.unsettled(v, colours), 0; doubtful != 0; {
		w.refine(v, colours)
		before := doubtful
		if doubtful = w.unsettled(v, colours); doubtful != before {
			continue
		}
		fewer := classes
		if classes = distinct(colours); classes <= fewer {
			least := ^uint64(0)
			for rest := doubtful; rest != 0; rest &= rest - 1 {
				least = min(least, colours[bits.TrailingZeros64(rest)])
			}
			return cellOf(colours, doubtful, least)
		}
	}
	return 0
}

func distinct(colours []uint64) (count int) {
	for i, colour := range colours {
		if !slices.Contains(colours[:i], colour) {
			count++
		}
	}
	return count
}

// singleOut explores the ways to tell the remaining nodes apart. It returns the length of the path at which the
// search goes on: an automorphism can show that all longer choices on the current path repeat earlier ones.
func (w *Worker) singleOut(v *Vector, level int) (resume int) {
	c, colours := &w.canon, w.canon.colours[level]
	cell := w.settle(v, colours)
	for ; cell != 0 && !w.Missed && w.areTwins(v, cell); cell = w.settle(v, colours) {
		for ; cell != 0; cell &= cell - 1 {
			c.mark(colours, bits.TrailingZeros64(cell))
		}
	}
	if cell == 0 {
		return w.leaf(v)
	}
	length := len(c.path)
	for ; cell != 0 && !w.Missed; cell &= cell - 1 {
		deeper := w.coloursAt(level + 1)
		copy(deeper, colours)
		c.path = c.path[:length]
		c.mark(deeper, bits.TrailingZeros64(cell))
		if resume = w.singleOut(v, level+1); resume < length {
			return resume
		}
	}
	return length
}

func (c *canonicalizer) mark(colours []uint64, node int) {
	c.path = append(c.path, uint8(node))
	colours[node] = recoloured(colours[node], uint64(len(c.path)))
}

func (w *Worker) leaf(v *Vector) (resume int) {
	c, order := &w.canon, -1
	if w.rename(v, c.to, &c.trial); c.found {
		order = c.trial.Compare(&c.best)
	}
	if order < 0 {
		c.best, c.trial, c.bestTo, c.to = c.trial, c.best, c.to, c.bestTo
		c.found, c.bestPath = true, append(c.bestPath[:0], c.path...)
	}
	for i := 0; order == 0 && i < min(len(c.path), len(c.bestPath)) && c.to[c.path[i]] == c.bestTo[c.bestPath[i]]; i++ {
		if c.path[i] != c.bestPath[i] {
			return i
		}
	}
	return len(c.path)
}
