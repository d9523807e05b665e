package packed

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Grid is the form of the tables for a large search without symmetry. All that is in transit on one link is interned
// too, as a box, so that a state is a fixed row of fields: the locals, the cells and the links. A step then changes a
// few fields of a key where they lie, and nothing is sorted or packed.
//
// It copies what it needs from the tables in Update, and learns its boxes through the one GridWorker that learns.
type Grid struct {
	tables *Tables

	links          []link // by field; those of locals and cells are empty
	firstLink      uint32
	linkField      map[int]uint32
	places         []place    // by item
	incoming       [][]uint32 // by node: the links to it on which messages may be discarded
	hasDiscards    bool
	boxes, entries int // of all links, and of their matrices

	moves      []gridMove // by case
	sifted     []uint32
	changes    []change
	footprints footprints
	copied     int // how many of the tables' lessons the links have

	scratch []uint32
}

// gridMove is what a search needs of a case, in one cache line.
type gridMove struct {
	footprint footprint
	hint      uint32 // of its successor
	code      uint32 // of its local afterwards or, for a fork, its first branch
	rule      uint32 // the number of rules, for none
	duty      uint32

	firstChange, firstWrite, endChange uint32 // a run of changes: to links in their order, and then to cells
	firstSifted, endSifted             uint32 // the links with discards that it sends on

	kind         moveKind
	mayBlock     bool // a full box can disable it
	changesLocal bool
	node         uint8
}

type moveKind uint8

const (
	quick moveKind = iota // it changes no field twice
	ordinary
	forked
	unusual // only the general way can take it
)

type verdict uint8

const (
	unknownVerdict verdict = iota
	keep
	drop
	unusualVerdict // it faults
)

// Past these sizes a grid's tables would cost more than they save.
const (
	maxGridBoxes   = 1 << 19
	maxGridEntries = 1 << 24
	maxGridLinks   = 96
)

// NewGrid returns a grid with all that the tables have learnt, or nil if none can serve them.
func (t *Tables) NewGrid() *Grid {
	hasAssume := func(rule *ir.Rule) bool { return rule.Assume != nil }
	if !t.Group.IsTrivial() || len(t.Spec.Bounds) > 0 || slices.ContainsFunc(t.Spec.Rules, hasAssume) ||
		t.Budget(machine.Duplicate) > 0 || t.discardsReadCells() {
		return nil
	}
	firstLink := t.nodes + len(t.cells)
	g := &Grid{
		tables: t, links: make([]link, firstLink), firstLink: uint32(firstLink),
		linkField: map[int]uint32{}, places: make([]place, 1), incoming: make([][]uint32, t.nodes),
		hasDiscards: len(t.Spec.Discards) > 0, moves: make([]gridMove, 1), footprints: newFootprints(), copied: 1,
	}
	g.Update()
	if !g.Serves() {
		return nil
	}
	return g
}

func (t *Tables) discardsReadCells() bool {
	return slices.ContainsFunc(t.Spec.Discards, func(line *ir.Discard) bool { return t.ReadsCells(eval.ReadsOf(line.When)) })
}

// Serves reports whether the grid is still worth its tables.
func (g *Grid) Serves() bool {
	return g.boxes <= maxGridBoxes && g.entries <= maxGridEntries && len(g.links)-int(g.firstLink) <= maxGridLinks
}

// MostItems returns a number of items that no key on the grid has more than.
func (g *Grid) MostItems() (most int) {
	for i := range g.links {
		most += g.links[i].longest
	}
	return most
}

func (g *Grid) cellField(cell uint32) uint32 { return uint32(g.tables.nodes) + cell }

// Update takes in what the tables have learnt. No worker may be running.
func (g *Grid) Update() {
	t := g.tables
	if g.copied == len(t.lessons) && len(g.moves) == len(t.cases) && len(g.places) == len(t.items) {
		return
	}
	for id := len(g.places); id < len(t.items); id++ {
		g.places = append(g.places, g.addItem(uint32(id)))
	}
	for field := int(g.firstLink); field < len(g.links); field++ {
		g.makeRoom(&g.links[field])
	}
	for i := len(g.moves); i < len(t.cases); i++ {
		g.moves = append(g.moves, g.moveOf(&t.cases[i]))
	}
	for _, l := range t.lessons[g.copied:] {
		if l.item != 0 {
			g.copyLesson(l)
		}
	}
	g.copied = len(t.lessons)
}

// copyLesson gives a link a lesson about one of its messages.
func (g *Grid) copyLesson(l lesson) {
	at := g.places[l.item]
	to := &g.links[at.field]
	known := &to.receivers[l.code]
	if l.isVerdict {
		*to.verdicts.at(l.code, at.slot) = g.verdictOf(l)
		switch g.verdictOf(l) {
		case keep:
			known.keeps = known.keeps.surelyWith(at.slot)
		case drop:
			known.drops = known.drops.surelyWith(at.slot)
		case unknownVerdict, unusualVerdict:
		}
		return
	}
	*to.receipts.at(l.code, at.slot) = l.span
	if l.first == l.end {
		known.ignores = known.ignores.surelyWith(at.slot)
	}
}

// AllLinks is the set of all links, for GridWorker.State.
const AllLinks = ^uint64(0)

// LinksWith returns the links that can hold some kinds of message, for GridWorker.State.
func (g *Grid) LinksWith(kinds map[*ir.Message]bool) (links uint64) {
	for id, at := range g.places {
		if it := &g.tables.items[id]; id > 0 && it.tag == InTransit && kinds[g.tables.Spec.Messages[it.message().Kind()]] {
			links |= 1 << min(at.field-g.firstLink, wordBits-1)
		}
	}
	return links
}

func (g *Grid) verdictOf(l lesson) verdict {
	switch {
	case l.first == l.end:
		return keep
	case g.tables.cases[l.first].Fault != nil:
		return unusualVerdict
	}
	return drop
}

func (g *Grid) moveOf(c *Case) gridMove {
	const moveBytes = 160
	g.tables.owed += moveBytes
	switch {
	case c.fork != 0:
		return gridMove{kind: forked, code: c.fork}
	case c.Fault != nil || c.guardFaults:
		return gridMove{kind: unusual}
	}
	m := gridMove{
		code: c.Code, node: c.Node, rule: c.Rule, duty: uint32(c.Duty), footprint: g.footprintOf(c),
		mayBlock: g.mayBlock(c), changesLocal: c.changesLocal,
	}
	m.hint = gridHint(g.footprints.number(m.footprint))
	if c.Move.Rule == nil {
		m.rule = uint32(len(g.tables.Spec.Rules))
	}
	g.listChanges(&m, c)
	return m
}

// mayBlock reports whether a spent budget or a full channel can disable a case.
func (g *Grid) mayBlock(c *Case) bool {
	refusable := func(id uint32) bool {
		channel := g.tables.items[id].channel
		return channel.Bounded() && !channel.Lossy
	}
	return c.spends != 0 || slices.ContainsFunc(c.Sent, refusable)
}

func (g *Grid) listChanges(m *gridMove, c *Case) {
	m.firstChange = uint32(len(g.changes))
	m.firstSifted = uint32(len(g.sifted))
	changed := map[uint32]bool{}
	if c.consumes {
		g.changes = append(g.changes, g.places[c.about].removal())
		changed[g.places[c.about].field] = true
	}
	for _, id := range g.additions(c) {
		at := g.places[id]
		g.changes = append(g.changes, at.addition())
		if changed[at.field] {
			m.kind = ordinary
		}
		changed[at.field] = true
		if g.links[at.field].discards {
			g.sifted = append(g.sifted, at.field)
		}
	}
	m.firstWrite = uint32(len(g.changes))
	for _, write := range c.writes {
		g.changes = append(g.changes, change{g.cellField(write.cell), write.code})
	}
	m.endChange = uint32(len(g.changes))
	m.endSifted = uint32(len(g.sifted))
}

// additions lists the items that a case adds to a state. One that spends a budget sends nothing.
func (g *Grid) additions(c *Case) []uint32 {
	if c.spends != 0 {
		return []uint32{c.spends}
	}
	return c.Sent
}
