package packed

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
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
		// The spare room keeps the lists of two goroutines out of one cache line.
		c.to = make([]uint8, w.nodes, topology.MaxNodes)
		c.bestTo = make([]uint8, w.nodes, topology.MaxNodes)
		c.gathered = make([]uint64, w.nodes, topology.MaxNodes)
		for _, to := range w.Group.Listed {
			c.inverses = append(c.inverses, symmetry.Inverse(to))
		}
	}
	if w.Group.Listed != nil {
		return w.leastListed(v)
	}
	c.found = false
	c.path = c.path[:0]
	w.colour(v, w.coloursAt(0))
	w.singleOut(v, 0)
	return &c.best, c.bestTo
}

// leastListed tries each element of the group, most of them only on the first node or two.
func (w *Worker) leastListed(v *Vector) (*Vector, []uint8) {
	c := &w.canon
	best := v
	bestTo := w.Group.Listed[0]
	for i, to := range w.Group.Listed[1:] {
		if w.exceeds(v, to, c.inverses[i+1], best) {
			continue
		}
		w.rename(v, to, &c.trial)
		if c.trial.Compare(best) < 0 {
			c.best, c.trial = c.trial, c.best
			best = &c.best
			bestTo = to
		}
	}
	return best, bestTo
}

// exceeds reports whether the locals alone show that a renaming, with its inverse, gives more than the best vector.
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
		w.canon.colours = append(w.canon.colours, make([]uint64, w.nodes, topology.MaxNodes))
	}
	return w.canon.colours[level]
}

// colour gives each node the sum of the ways in which it is mentioned, each weighted by its place in a queue.
func (w *Worker) colour(v *Vector, colours []uint64) {
	for node, orbit := range w.Group.Orbit {
		colours[node] = uint64(orbit)
	}
	var shared uint64
	queue := queuePlace{rank: noRank}
	for base := 0; base < len(v.Locals); base += w.nodes {
		for node, code := range v.Locals[base:][:w.nodes] {
			s := &w.shapes.locals[w.index(node, code)]
			shared |= s.shared
			for _, r := range s.refs {
				colours[r.node] += r.mention * uint64(base+1)
			}
		}
	}
	for index, code := range v.Cells {
		s := &w.shapes.cells[index][code]
		shared |= s.shared
		for _, r := range s.refs {
			colours[r.node] += r.mention
		}
	}
	for _, id := range v.Items {
		s := &w.shapes.items[id]
		shared |= s.shared
		queue = queue.next(w.ranks[id])
		for _, r := range s.refs {
			colours[r.node] += placed(r.mention, queue.ahead)
		}
	}
	w.canon.shared = shared
}

// queuePlace is where an item stands: its rank, and how many of that rank are ahead of it.
type queuePlace struct{ rank, ahead uint64 }

func (p queuePlace) next(rank uint64) queuePlace {
	return queuePlace{rank, (p.ahead + 1) * uint64(flag(rank == p.rank))}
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
			hash += colours[r.node] * r.mention
		}
		hash = mix(hash)
		for _, r := range s.refs {
			gathered[r.node] += hash * r.mention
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
	queue := queuePlace{rank: noRank}
	for _, id := range v.Items {
		queue = queue.next(w.ranks[id])
		if s := &w.shapes.items[id]; len(s.refs) > 1 {
			spread(s, queue.ahead)
		}
	}
	for node, parent := range w.Group.Parent {
		if parent < w.nodes && !value.NodeSet(w.shapes.fixed).Has(parent) {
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
	for _, class := range c.ties {
		if class&c.shared != 0 || !w.arePeers(v, class) {
			doubtful |= class
		}
	}
	return doubtful
}

func classOf(colours []uint64, among, colour uint64) (class uint64) {
	for ; among != 0; among = withoutLowest(among) {
		if node := bits.TrailingZeros64(among); colours[node] == colour {
			class |= 1 << (node & 63)
		}
	}
	return class
}

// arePeers reports whether nodes of one colour, to which nothing else is tied, can be exchanged freely.
func (w *Worker) arePeers(v *Vector, class uint64) bool {
	first := bits.TrailingZeros64(class)
	for class = withoutLowest(class); class != 0; class = withoutLowest(class) {
		node := bits.TrailingZeros64(class)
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

// areTwins reports whether the nodes of a class can be exchanged freely, by trying it.
func (w *Worker) areTwins(v *Vector, class uint64) bool {
	c := &w.canon
	first := bits.TrailingZeros64(class)
	for class = withoutLowest(class); class != 0; class = withoutLowest(class) {
		node := bits.TrailingZeros64(class)
		if !w.Group.Swaps(first, node) {
			return false
		}
		for u := range c.to {
			c.to[u] = uint8(u)
		}
		c.to[first] = uint8(node)
		c.to[node] = uint8(first)
		w.rename(v, c.to, &c.trial)
		if c.trial.Compare(v) != 0 {
			return false
		}
	}
	return true
}

// settle refines the colours until that no longer helps, and returns the first class that is still in doubt.
func (w *Worker) settle(v *Vector, colours []uint64) (class uint64) {
	classes := 0
	for doubtful := w.unsettled(v, colours); doubtful != 0; {
		w.refine(v, colours)
		before := doubtful
		doubtful = w.unsettled(v, colours)
		if doubtful != before {
			continue
		}
		fewer := classes
		classes = distinct(colours)
		if classes <= fewer {
			least := ^uint64(0)
			for rest := doubtful; rest != 0; rest = withoutLowest(rest) {
				least = min(least, colours[bits.TrailingZeros64(rest)])
			}
			return classOf(colours, doubtful, least)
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
	c := &w.canon
	colours := c.colours[level]
	class := w.settle(v, colours)
	for ; class != 0 && !w.Missed && w.areTwins(v, class); class = w.settle(v, colours) {
		for ; class != 0; class = withoutLowest(class) {
			c.mark(colours, bits.TrailingZeros64(class))
		}
	}
	if class == 0 {
		return w.leaf(v)
	}
	length := len(c.path)
	for ; class != 0 && !w.Missed; class = withoutLowest(class) {
		deeper := w.coloursAt(level + 1)
		copy(deeper, colours)
		c.path = c.path[:length]
		c.mark(deeper, bits.TrailingZeros64(class))
		resume = w.singleOut(v, level+1)
		if resume < length {
			return resume
		}
	}
	return length
}

func (c *canonicalizer) mark(colours []uint64, node int) {
	c.path = append(c.path, uint8(node))
	colours[node] = recoloured(colours[node], uint64(len(c.path)))
}

// leaf tries the renaming that the path has led to. If that gives the best vector again, the two paths differ by an
// automorphism, and the search resumes where they part.
func (w *Worker) leaf(v *Vector) (resume int) {
	c := &w.canon
	w.rename(v, c.to, &c.trial)
	order := -1
	if c.found {
		order = c.trial.Compare(&c.best)
	}
	if order < 0 {
		c.best, c.trial = c.trial, c.best
		c.bestTo, c.to = c.to, c.bestTo
		c.found = true
		c.bestPath = append(c.bestPath[:0], c.path...)
	}
	for i := 0; order == 0 && i < min(len(c.path), len(c.bestPath)) && c.to[c.path[i]] == c.bestTo[c.bestPath[i]]; i++ {
		if c.path[i] != c.bestPath[i] {
			return i
		}
	}
	return len(c.path)
}
