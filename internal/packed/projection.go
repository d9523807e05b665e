package packed

import (
	"math/bits"

	"github.com/arrowcheck/arrowcheck/internal/eval"
	"github.com/arrowcheck/arrowcheck/internal/value"
)

// Projection gives two states the same small key only if they agree on all that some expression reads.
// Each local and each message has a share of the key, and the key is their sum.
type Projection struct {
	reads      *eval.Reads
	locals     []uint64 // by index; 0 for one that has not been looked at
	items      []uint64
	codes      []uint32 // by node: how many of its codes have a share
	views      []map[string]uint64
	itemViews  map[string]int
	viewOfItem []int
	itemBits   int // for counting the messages of one view
	useless    bool
}

// NewProjection returns the projection on what an expression reads. It must be updated before use.
func (t *Tables) NewProjection(reads *eval.Reads) *Projection {
	p := &Projection{
		reads: reads, codes: make([]uint32, t.nodes), itemViews: map[string]int{}, viewOfItem: []int{-1}, useless: reads.Quiet,
	}
	for range t.nodes {
		p.views = append(p.views, map[string]uint64{})
	}
	return p
}

// Update takes in what the tables have learnt. No worker may be running.
func (p *Projection) Update(t *Tables) {
	if !p.useless {
		p.updateLocals(t)
		p.updateItems(t)
	}
}

func (p *Projection) updateLocals(t *Tables) {
	p.locals = append(p.locals, make([]uint64, len(t.locals)-len(p.locals))...)
	width := min(64/t.nodes, 12)
	for node, views := range p.views {
		for ; p.codes[node] < t.codeCounts[node]; p.codes[node]++ {
			code := p.codes[node] + 1
			var key []byte
			for _, v := range t.Spec.Vars {
				if p.reads.Vars[v] {
					key = value.AppendKey(key, t.Vars(node, code)[v.Index])
				}
			}
			if _, known := views[string(key)]; !known {
				views[string(key)] = uint64(len(views))
			}
			if len(views) > 1<<width {
				p.useless = true
				return
			}
			p.locals[t.index(node, code)] = views[string(key)] << (node * width)
		}
	}
}

func (p *Projection) updateItems(t *Tables) {
	if len(p.items) == len(t.items) {
		return
	}
	for _, it := range t.items[len(p.viewOfItem):] {
		view := -1
		if it.tag == InTransit && p.reads.Kinds[t.Spec.Messages[it.message.Kind()]] {
			key := value.AppendKey(nil, value.Word(it.message.Kind()))
			for i, part := range value.Value(it.message).Items() {
				if p.reads.Items[eval.MessageItem{Kind: t.Spec.Messages[it.message.Kind()], Item: i}] {
					key = value.AppendKey(key, part)
				}
			}
			if _, known := p.itemViews[string(key)]; !known {
				p.itemViews[string(key)] = len(p.itemViews)
			}
			view = p.itemViews[string(key)]
		}
		p.viewOfItem = append(p.viewOfItem, view)
	}
	if p.itemBits = 4; len(p.itemViews) > 16 {
		p.itemBits = 1
	}
	p.useless = p.useless || len(p.itemViews) > 64
	p.items = make([]uint64, len(p.viewOfItem))
	for id, view := range p.viewOfItem {
		if view >= 0 {
			p.items[id] = 1 << (view * p.itemBits)
		}
	}
}

// Memo is one goroutine's record of the keys of some states in which an expression was as it should be.
// It switches itself off for a while when it seldom helps.
type Memo struct {
	projection   *Projection
	nodes        int
	entries      [][2]uint64
	itemBits     int
	pending      [2]uint64
	slot         *[2]uint64 // where Remember puts pending, or nil
	hits, misses int
	resting      int
}

const (
	memoBits      = 15
	smallMemoBits = 8
	memoRest      = 1 << 20
)

// NewMemo returns an empty memo.
func (t *Tables) NewMemo(p *Projection) *Memo { return &Memo{projection: p, nodes: t.nodes} }

// Knows reports whether a state with the same key was remembered.
func (m *Memo) Knows(v *Vector) bool {
	p := m.projection
	if m.resting > 0 || p.useless || len(v.Items) >= 1<<4 {
		m.resting--
		m.slot = nil
		return false
	}
	if m.itemBits != p.itemBits {
		m.reset(smallMemoBits)
	}
	var locals, counts, present uint64
	for node, code := range v.Locals[:m.nodes] {
		locals |= p.locals[int(code)*m.nodes+node]
	}
	for _, id := range v.Items {
		share := p.items[id]
		counts, present = counts+share, present|share
	}
	if m.itemBits == 1 && counts != present {
		m.slot = nil
		return false
	}
	// All ones is no count of fewer than 16 messages, so an empty entry matches no key.
	counts = ^counts
	high, low := bits.Mul64(locals^counts*0x9e3779b97f4a7c15, 0xd1342543de82ef95)
	slot := &m.entries[(high^low)&uint64(len(m.entries)-1)]
	if (slot[0]^locals)|(slot[1]^counts) == 0 {
		m.hits++
		return true
	}
	m.pending, m.slot = [2]uint64{locals, counts}, slot
	return false
}

// Remember records the state that Knows last denied.
func (m *Memo) Remember() {
	if m.slot == nil {
		return
	}
	*m.slot = m.pending
	if m.misses++; m.misses < 2*len(m.entries) {
		return
	}
	if len(m.entries) < 1<<memoBits {
		m.reset(memoBits)
	} else if m.hits < m.misses/3 {
		m.resting = memoRest
	}
	m.hits, m.misses = 0, 0
}

// reset empties the memo. It starts small, and grows once that has proved too small.
func (m *Memo) reset(sizeBits int) {
	m.entries, m.itemBits = make([][2]uint64, 1<<sizeBits), m.projection.itemBits
}
