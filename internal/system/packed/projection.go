package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Lanes is how many keys a Projection works out in one pass over a state.
const Lanes = 4

type shares [Lanes]uint64

// Projection gives, in each lane, two states the same small key only if they agree on all that some expression reads.
// Each local and each message has a share of the key, and the key is their sum.
type Projection struct {
	lanes  []lane
	locals []shares // by index
	items  []shares
	codes  []uint32 // by node: how many of its codes have their shares
}

// lane numbers the views that one expression has of locals and of messages.
type lane struct {
	reads      *eval.Reads
	localViews []map[string]int // by node
	itemViews  map[string]int
	viewOfItem []int // -1 for an item that is not read
	itemBits   int   // for counting the messages of one view
	useless    bool  // the views do not fit in a key
}

// NewProjection returns a projection with a lane for each of at most Lanes sets of reads. Update it before use.
func (t *Tables) NewProjection(reads []*eval.Reads) *Projection {
	p := &Projection{codes: make([]uint32, t.nodes)}
	for _, r := range reads {
		l := lane{reads: r, itemViews: map[string]int{}, viewOfItem: []int{-1}, useless: r.Quiet || t.ReadsCells(r)}
		for range t.nodes {
			l.localViews = append(l.localViews, map[string]int{})
		}
		p.lanes = append(p.lanes, l)
	}
	return p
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
	known := len(p.items)
	p.items = append(p.items, make([]shares, len(t.items)-known)...)
	for i := range p.lanes {
		l := &p.lanes[i]
		first, before := known, l.itemBits
		if l.viewItems(t); l.itemBits != before {
			first = 0
		}
		for id := first; id < len(l.viewOfItem) && !l.useless; id++ {
			if view := l.viewOfItem[id]; view >= 0 {
				p.items[id][i] = 1 << (view * l.itemBits)
			}
		}
	}
}

func (l *lane) localShare(t *Tables, node int, code uint32) uint64 {
	if l.useless {
		return 0
	}
	key := []byte{flag(l.reads.Down && t.locals[t.index(node, code)].down)}
	for _, v := range t.Spec.Vars {
		if l.reads.Vars[v] {
			key = value.AppendKey(key, t.Vars(node, code)[v.Index])
		}
	}
	view, width := viewOf(l.localViews[node], key), min(64/t.nodes, 12)
	l.useless = view >= 1<<width
	return uint64(view) << (node * width)
}

func (l *lane) viewItems(t *Tables) {
	for id := len(l.viewOfItem); id < len(t.items) && !l.useless; id++ {
		view := -1
		if it := t.items[id]; it.tag == InTransit && l.reads.Kinds[t.Spec.Messages[it.message().Kind()]] {
			key := value.AppendKey(nil, value.Word(it.message().Kind()))
			for i, part := range it.content.Items() {
				if l.reads.Items[eval.MessageItem{Kind: t.Spec.Messages[it.message().Kind()], Item: i}] {
					key = value.AppendKey(key, part)
				}
			}
			view = viewOf(l.itemViews, key)
		}
		l.viewOfItem, l.useless = append(l.viewOfItem, view), view >= 64
	}
	if l.itemBits = 4; len(l.itemViews) > 16 {
		l.itemBits = 1
	}
}

func viewOf(views map[string]int, key []byte) int {
	if _, known := views[string(key)]; !known {
		views[string(key)] = len(views)
	}
	return views[string(key)]
}
