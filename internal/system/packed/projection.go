package packed

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Lanes is how many keys a Projection works out in one pass over a state.
const Lanes = 4

type shares [Lanes]uint64

// Projection gives, in each lane, two states the same small key only if they agree on all that some expression reads.
// What the expression reads of a local or a message is its view. The key's first word has a field for the view of each
// local and for each cell that is read, and its second word counts the messages of each view. So each local, cell and
// message has a share of the key, and the key is their sum.
type Projection struct {
	lanes  []lane
	locals []shares // by index
	cells  []cellShares
	items  []shares
	codes  []uint32 // by node: how many of its codes have their shares

	readsLocals, readsItems bool // in any lane
}

type cellShares struct {
	cell   int
	byCode []shares
}

// lane numbers the views that one expression has.
type lane struct {
	reads   *eval.Reads
	useless bool // the views do not fit in a key

	localFields []bitField       // by node
	cellFields  map[int]bitField // by cell
	localViews  []map[string]int // by node

	itemViews  map[string]int
	viewOfItem []int  // noView for an item that is not read
	itemBits   int    // for counting the messages of one view
	carryBits  uint64 // the bit above each count
}

const noView = -1

type bitField struct{ shift, width int }

const (
	maxViewBits  = 12
	maxCountBits = 8
	countingBits = wordBits - 1 // so that a carry out of the highest count shows
)

// NewProjection returns a projection with a lane for each of at most Lanes sets of reads. Update it before use.
func (t *Tables) NewProjection(reads []*eval.Reads) *Projection {
	p := &Projection{codes: make([]uint32, t.nodes)}
	for _, r := range reads {
		l := t.newLane(r)
		p.lanes = append(p.lanes, l)
		p.readsItems = p.readsItems || len(r.Kinds) > 0
		p.readsLocals = p.readsLocals || slices.ContainsFunc(l.localFields, func(f bitField) bool { return f.width > 0 })
	}
	for cell := range t.cells {
		isRead := func(l lane) bool { return !l.useless && l.reads.Vars[t.cells[cell].variable] }
		if slices.ContainsFunc(p.lanes, isRead) {
			p.cells = append(p.cells, cellShares{cell, make([]shares, 1)})
		}
	}
	return p
}

func (t *Tables) newLane(reads *eval.Reads) lane {
	l := lane{reads: reads, itemViews: map[string]int{}, viewOfItem: []int{noView}, cellFields: map[int]bitField{}, useless: reads.Quiet}
	var widths, cells []int
	for node := range t.nodes {
		widths = append(widths, t.viewBits(reads, node))
		l.localViews = append(l.localViews, map[string]int{})
	}
	for index := range t.cells {
		if c := &t.cells[index]; reads.Vars[c.variable] {
			cells = append(cells, index)
			widths = append(widths, bitsFor(c.form.Count(1<<maxViewBits)+int(flag(c.variable.Ghost))))
		}
	}
	fields := fitFields(widths)
	l.localFields = fields[:t.nodes]
	for i, cell := range cells {
		l.cellFields[cell] = fields[t.nodes+i]
	}
	return l
}

// bitsFor returns the bits that it takes to number so many things from 0.
func bitsFor(count int) int { return bits.Len(uint(max(count, 1) - 1)) }

// viewBits returns the bits that the types allow for the views of a node's local.
func (t *Tables) viewBits(reads *eval.Reads, node int) int {
	views := 1 + int(flag(reads.Down))
	for _, index := range t.keptWhole {
		if v := t.Spec.Vars[index]; reads.Vars[v] && t.Plays(node, v.Role) {
			views = min(views*(t.TypeOf(v).Count(1<<maxViewBits)+int(flag(v.Ghost))), 1<<maxViewBits)
		}
	}
	return bitsFor(views)
}

// fitFields lays fields side by side in a word. If they are too wide it narrows the widest, in the hope that not all
// values of their types come up.
func fitFields(widths []int) []bitField {
	fields := make([]bitField, len(widths))
	for most := maxViewBits; ; most-- {
		shift := 0
		for i, width := range widths {
			fields[i] = bitField{shift, min(width, most)}
			shift += fields[i].width
		}
		if shift <= wordBits {
			return fields
		}
	}
}

// share returns the share of a view in a field.
func (l *lane) share(f bitField, view int) uint64 {
	l.useless = l.useless || view >= 1<<f.width
	return uint64(view) << f.shift
}

// Update takes in what the tables have learnt. No worker may be running.
func (p *Projection) Update(t *Tables) {
	p.locals = append(p.locals, make([]shares, len(t.locals)-len(p.locals))...)
	for node := range p.codes {
		for p.codes[node] < t.codeCounts[node] {
			p.codes[node]++
			for i := range p.lanes {
				p.locals[t.index(node, p.codes[node])][i] = p.lanes[i].localShare(t, node, p.codes[node])
			}
		}
	}
	for i := range p.cells {
		p.updateCell(&p.cells[i], len(t.cells[p.cells[i].cell].values))
	}
	known := len(p.items)
	p.items = append(p.items, make([]shares, len(t.items)-known)...)
	for i := range p.lanes {
		p.updateItems(t, i, known)
	}
}

func (p *Projection) updateCell(c *cellShares, codes int) {
	for code := len(c.byCode); code < codes; code++ {
		var added shares
		for i := range p.lanes {
			if f, isRead := p.lanes[i].cellFields[c.cell]; isRead {
				added[i] = p.lanes[i].share(f, code-1)
			}
		}
		c.byCode = append(c.byCode, added)
	}
}

// updateItems gives shares to the items from first on, or to all if their counts have had to become narrower.
func (p *Projection) updateItems(t *Tables, number, first int) {
	l := &p.lanes[number]
	before := l.itemBits
	l.viewItems(t)
	if l.itemBits != before {
		first = 0
	}
	for id := first; id < len(l.viewOfItem) && !l.useless; id++ {
		if view := l.viewOfItem[id]; view != noView {
			p.items[id][number] = 1 << (view * l.itemBits)
		}
	}
}

func (l *lane) localShare(t *Tables, node int, code uint32) uint64 {
	if l.useless {
		return 0
	}
	held := &t.locals[t.index(node, code)]
	key := []byte{flag(l.reads.Down && held.down)}
	for _, v := range t.Spec.Vars {
		if l.reads.Vars[v] {
			key = value.AppendKey(key, held.vars[v.Index])
		}
	}
	return l.share(l.localFields[node], viewOf(l.localViews[node], key))
}

func (l *lane) viewItems(t *Tables) {
	for id := len(l.viewOfItem); id < len(t.items) && !l.useless; id++ {
		l.viewOfItem = append(l.viewOfItem, l.viewOfMessage(t, &t.items[id]))
		l.useless = len(l.itemViews) > countingBits
	}
	l.itemBits = min(maxCountBits, max(1, countingBits/max(1, len(l.itemViews))))
	l.carryBits = 0
	for bit := l.itemBits; bit < wordBits; bit += l.itemBits {
		l.carryBits |= 1 << bit
	}
}

func (l *lane) viewOfMessage(t *Tables, it *item) int {
	if it.tag != InTransit {
		return noView
	}
	kind := t.Spec.Messages[it.message().Kind()]
	if !l.reads.Kinds[kind] {
		return noView
	}
	key := value.AppendKey(nil, value.Word(kind.Index))
	for i, part := range it.content.Items() {
		if l.reads.Items[eval.MessageItem{Kind: kind, Item: i}] {
			key = value.AppendKey(key, part)
		}
	}
	return viewOf(l.itemViews, key)
}

func viewOf(views map[string]int, key []byte) int {
	if _, known := views[string(key)]; !known {
		views[string(key)] = len(views)
	}
	return views[string(key)]
}
