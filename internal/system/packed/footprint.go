package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// footprint is what a case touches, with a bit for each local, each cell and each box. Where those outnumber the bits
// they share them, which only makes more cases seem to depend on each other.
//
// Two cases commute if neither writes what the other touches. A search on a Grid leaves out successors by that, as
// hint.go explains, and a state's hint is the number of the footprint of the step that found it.
type footprint struct {
	writes, touches uint64
	order           uint32
}

// excuses reports whether a step with another footprint, right after one with this, finds nothing new.
func (f *footprint) excuses(next *footprint) bool {
	return uint64(flag(next.order >= f.order))|next.writes&f.touches|next.touches&f.writes == 0
}

// footprints numbers the distinct footprints. Number 0 excuses nothing.
type footprints struct {
	list    []footprint
	numbers map[footprint]uint32
}

func newFootprints() footprints {
	return footprints{list: make([]footprint, 1), numbers: map[footprint]uint32{}}
}

// maxFootprints keeps their numbers within a hint.
const maxFootprints = 1 << 20

func (fs *footprints) number(f footprint) uint32 {
	if fs.numbers[f] == 0 && len(fs.list) < maxFootprints {
		fs.numbers[f] = uint32(len(fs.list))
		fs.list = append(fs.list, f)
	}
	return fs.numbers[f]
}

func bitOf(field uint32) uint64 { return 1 << (field % 64) }

// footprintOf works out the footprint of a case that does not fault.
func (g *Grid) footprintOf(c *Case) footprint {
	f := footprint{order: g.orderOf(c.Move)}
	for _, cell := range c.reads {
		f.touches |= bitOf(g.cellField(cell))
	}
	for _, write := range c.writes {
		f.writes |= bitOf(g.cellField(write.cell))
	}
	own := bitOf(uint32(c.Node))
	if c.Move.Rule != nil || c.Move.Kind == machine.Crash {
		f.touches |= own
	}
	if c.changesLocal {
		f.writes |= own
	}
	// Whether a message is still in its box, or stays there once sent, may depend on its receiver's local.
	touch := func(id uint32) {
		it := &g.tables.items[id]
		f.touches |= bitOf(g.places[id].field)
		if it.tag == InTransit && g.links[g.places[id].field].discards {
			f.touches |= bitOf(uint32(it.node))
		}
	}
	if c.Move.HasMessage() {
		touch(c.about)
	}
	if c.consumes {
		f.writes |= bitOf(g.places[c.about].field)
	}
	for _, id := range g.additions(c) {
		touch(id)
		f.writes |= bitOf(g.places[id].field)
	}
	f.touches |= f.writes
	return f
}

// orderOf places moves node by node and, within a node, by their first argument: in a wide node that often names a
// process. Any order is right, as long as it depends on the move alone.
func (g *Grid) orderOf(move machine.Move) uint32 {
	const argumentBits = 8
	order := uint32(move.Node) << (argumentBits + 1)
	if move.Rule == nil {
		return order | 1<<argumentBits
	}
	if len(move.Args) > 0 && len(g.tables.cells) > 0 {
		order |= uint32(uint8(move.Args[0].N))
	}
	return order
}
