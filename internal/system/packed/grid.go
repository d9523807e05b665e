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

	links     []link // by field; those of locals and cells are empty
	firstLink uint32
	linkField map[int]uint32
	fieldOf   []uint32   // by item
	incoming  [][]uint32 // by node: the links to it on which messages may be discarded
	additive  wordMap    // from a box's code and an item to the code after the item is sent, or to refused
	entries   int        // of all that depends on boxes

	moves    []gridMove // by case
	changes  []change
	receipts [][]span    // by item, then its receiver's code
	verdicts [][]verdict // likewise
	copied   int         // how many of the tables' lessons are in those two
	dense    int         // their entries

	hasDiscards bool
	usualVerdicts []verdict // by item: keep if its kind has no discard line, and otherwise unknownVerdict

	footprints footprints
	scratch []uint32
}

// gridMove is what a search needs of a case, in half a cache line.
type gridMove struct {
	code      uint32
	rule      uint32 // the number of rules, for none
	footprint uint32
	duty      uint32

	// Its changes are a run: first the cells that it writes, and then the items that it adds.
	firstChange, firstAddition, endChange uint32

	kind     moveKind
	consumes bool
	mayBlock bool // a full box can disable it
	node     uint8
}

type moveKind uint8

const (
	ordinary moveKind = iota
	forked
	unusual // only the general way can take it
)

// change is a field, with a cell's new code or with an item for a link.
type change struct{ field, operand uint32 }

type verdict uint8

const (
	unknownVerdict verdict = iota
	keep
	drop
	unusualVerdict // it faults
)

// Past these sizes a grid's tables would cost more than they save.
const (
	maxGridEntries = 1 << 20
	maxGridDense   = 1 << 23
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
		linkField: map[int]uint32{}, fieldOf: make([]uint32, 1), incoming: make([][]uint32, t.nodes), additive: newWordMap(),
		receipts: make([][]span, 1), verdicts: make([][]verdict, 1), moves: make([]gridMove, 1), copied: 1,
		hasDiscards: len(t.Spec.Discards) > 0, usualVerdicts: make([]verdict, 1), footprints: newFootprints(),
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
	return g.entries <= maxGridEntries && g.dense <= maxGridDense && len(g.links)-int(g.firstLink) <= maxGridLinks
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
	for id := len(g.fieldOf); id < len(t.items); id++ {
		g.fieldOf = append(g.fieldOf, g.linkOf(&t.items[id]))
		g.receipts = append(g.receipts, nil)
		g.verdicts = append(g.verdicts, nil)
		g.usualVerdicts = append(g.usualVerdicts, unknownVerdict)
		if it := &t.items[id]; it.tag == InTransit && !t.Discardable(it.message().Kind()) {
			g.usualVerdicts[id] = keep
		}
	}
	for i := len(g.moves); i < len(t.cases); i++ {
		g.moves = append(g.moves, g.moveOf(&t.cases[i]))
	}
	for _, l := range t.lessons[g.copied:] {
		switch {
		case l.item == 0:
		case l.isVerdict:
			setAt(g, &g.verdicts[l.item], l.code, g.verdictOf(l))
		default:
			setAt(g, &g.receipts[l.item], l.code, l.span)
		}
	}
	g.copied = len(t.lessons)
}

// setAt sets an entry of a dense table, which it makes long enough.
func setAt[T any](g *Grid, table *[]T, code uint32, entry T) {
	const bytesPerEntry = 16
	if grown := int(code) + 1 - len(*table); grown > 0 {
		*table = append(*table, make([]T, grown)...)
		g.dense += grown
		g.tables.owed += bytesPerEntry * int64(grown)
	}
	(*table)[code] = entry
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
	const moveBytes = 96
	g.tables.owed += moveBytes
	switch {
	case c.fork != 0:
		return gridMove{kind: forked}
	case c.Fault != nil || c.guardFaults:
		return gridMove{kind: unusual}
	}
	m := gridMove{
		code: c.Code, node: c.Node, rule: c.Rule, duty: uint32(c.Duty),
		consumes: c.consumes, mayBlock: c.bounded || c.spends != 0,
		footprint: g.footprints.number(g.footprintOf(c)),
	}
	if c.Move.Rule == nil {
		m.rule = uint32(len(g.tables.Spec.Rules))
	}
	m.firstChange = uint32(len(g.changes))
	for _, write := range c.writes {
		g.changes = append(g.changes, change{g.cellField(write.cell), write.code})
	}
	m.firstAddition = uint32(len(g.changes))
	for _, id := range g.additions(c) {
		g.changes = append(g.changes, change{g.fieldOf[id], id})
	}
	m.endChange = uint32(len(g.changes))
	return m
}

// additions lists the items that a case adds to a state. One that spends a budget sends nothing.
func (g *Grid) additions(c *Case) []uint32 {
	if c.spends != 0 {
		return []uint32{c.spends}
	}
	return c.Sent
}
