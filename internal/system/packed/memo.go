package packed

import "math/bits"

// Memo is one goroutine's record of the keys of some states in which the expressions of a projection's lanes were as
// they should be. A lane switches itself off for a while when it seldom helps.
type Memo struct {
	projection *Projection
	nodes      int
	lanes      [Lanes]memoLane
}

// memoKey is the two words of a lane's key. The second is inverted, so that an empty entry matches no key.
type memoKey struct{ fields, counts uint64 }

type memoLane struct {
	entries  []memoKey
	itemBits int // as the entries' keys have them
	pending  memoKey
	slot     *memoKey // where Remember puts pending, or nil

	asked, misses int
	resting       int // for how many more states it is switched off
}

const (
	firstMemoEntries = 1 << 8
	mostMemoEntries  = 1 << 16
	memoRest         = 1 << 20
)

// NewMemo returns an empty memo.
func (t *Tables) NewMemo(p *Projection) *Memo { return &Memo{projection: p, nodes: t.nodes} }

// fieldsOf returns the first word of each lane's key.
func (p *Projection) fieldsOf(locals, cells []uint32) shares {
	var a, b, c, d uint64
	if p.readsLocals {
		table := p.locals
		for node, code := range locals {
			share := &table[int(code)*len(locals)+node]
			a, b, c, d = a|share[0], b|share[1], c|share[2], d|share[3]
		}
	}
	for i := range p.cells {
		share := &p.cells[i].byCode[cells[p.cells[i].cell]]
		a, b, c, d = a|share[0], b|share[1], c|share[2], d|share[3]
	}
	return shares{a, b, c, d}
}

// countsOf returns the second word of each lane's key, and the bits of it that a carry has ever come into.
func (p *Projection) countsOf(items []uint32) (counts, carries shares) {
	if !p.readsItems {
		return counts, carries
	}
	var a, b, c, d, carryA, carryB, carryC, carryD uint64
	table := p.items
	for _, id := range items {
		share := &table[id]
		carryA |= carriesInto(a, share[0])
		carryB |= carriesInto(b, share[1])
		carryC |= carriesInto(c, share[2])
		carryD |= carriesInto(d, share[3])
		a, b, c, d = a+share[0], b+share[1], c+share[2], d+share[3]
	}
	return shares{a, b, c, d}, shares{carryA, carryB, carryC, carryD}
}

// carriesInto returns the bits that get a carry when two words are added.
func carriesInto(x, y uint64) uint64 { return x ^ y ^ (x + y) }

// Unknown returns a bit for each lane that has not remembered a state with the same key.
func (m *Memo) Unknown(v *Vector) (lanes uint) {
	p := m.projection
	fields := p.fieldsOf(v.Locals[:m.nodes], v.Cells)
	counts, carries := p.countsOf(v.Items)
	for i := range p.lanes {
		i &= Lanes - 1
		source, lane := &p.lanes[i], &m.lanes[i]
		if lane.resting > 0 || source.useless || carries[i]&source.carryBits != 0 || lane.itemBits != source.itemBits {
			lane.pass(source)
			lanes |= 1 << i
			continue
		}
		key := memoKey{fields[i], ^counts[i]}
		high, low := bits.Mul64(key.fields^key.counts*0x9e3779b97f4a7c15, 0xd1342543de82ef95)
		slot := &lane.entries[(high^low)&uint64(len(lane.entries)-1)]
		lane.asked++
		if (slot.fields^key.fields)|(slot.counts^key.counts) != 0 {
			lane.pending = key
			lane.slot = slot
			lanes |= 1 << i
		}
	}
	return lanes
}

// pass lets a state go by without a key, and forgets all keys if their form has changed.
func (l *memoLane) pass(source *lane) {
	l.resting = max(0, l.resting-1)
	l.slot = nil
	if l.itemBits != source.itemBits {
		l.entries = make([]memoKey, firstMemoEntries)
		l.itemBits = source.itemBits
	}
}

// Remember records, for one lane, the state that Unknown last saw. The memo starts small, and grows if it must.
func (m *Memo) Remember(number int) {
	lane := &m.lanes[number]
	if lane.slot == nil {
		return
	}
	*lane.slot = lane.pending
	lane.misses++
	if lane.misses < len(lane.entries) {
		return
	}
	switch {
	case lane.misses < lane.asked/64:
	case lane.misses > lane.asked/8*7 && len(lane.entries) >= mostMemoEntries/4:
		lane.resting = memoRest
	case len(lane.entries) < mostMemoEntries:
		lane.entries = make([]memoKey, 4*len(lane.entries))
	}
	lane.asked, lane.misses = 0, 0
}
