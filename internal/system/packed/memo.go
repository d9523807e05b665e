package packed

import "math/bits"

// Memo is one goroutine's record of the keys of some states in which the expressions of a projection's lanes were as
// they should be. A lane switches itself off for a while when it seldom helps.
type Memo struct {
	projection *Projection
	nodes      int
	lanes      [Lanes]memoLane
}

type memoLane struct {
	entries  [][2]uint64
	itemBits int
	pending  [2]uint64
	slot     *[2]uint64 // where Remember puts pending, or nil

	asked, misses int
	resting       int
}

const (
	memoBits      = 14
	smallMemoBits = 8
	memoRest      = 1 << 20
)

// NewMemo returns an empty memo.
func (t *Tables) NewMemo(p *Projection) *Memo { return &Memo{projection: p, nodes: t.nodes} }

// Unknown returns a bit for each lane that has not remembered a state with the same key.
func (m *Memo) Unknown(v *Vector) (lanes uint) {
	p := m.projection
	var a, b, c, d uint64
	for node, code := range v.Locals[:m.nodes] {
		share := &p.locals[int(code)*m.nodes+node]
		a, b, c, d = a|share[0], b|share[1], c|share[2], d|share[3]
	}
	locals := shares{a, b, c, d}
	a, b, c, d = 0, 0, 0, 0
	for _, id := range v.Items {
		share := &p.items[id]
		a, b, c, d = a+share[0], b+share[1], c+share[2], d+share[3]
	}
	counts := shares{a, b, c, d}
	for i := range p.lanes {
		source, lane := &p.lanes[i], &m.lanes[i&(Lanes-1)]
		if lane.itemBits != source.itemBits {
			lane.entries, lane.itemBits = make([][2]uint64, 1<<smallMemoBits), source.itemBits
		}
		if lane.resting > 0 || source.useless || len(v.Items) >= 1<<4 || lane.itemBits == 1 && p.carries(i, v, counts[i]) {
			lane.resting, lane.slot, lanes = lane.resting-1, nil, lanes|1<<i
			continue
		}
		// All ones is no count of fewer than 16 messages, so an empty entry matches no key.
		first, second := locals[i&(Lanes-1)], ^counts[i&(Lanes-1)]
		high, low := bits.Mul64(first^second*0x9e3779b97f4a7c15, 0xd1342543de82ef95)
		slot := &lane.entries[(high^low)&uint64(len(lane.entries)-1)]
		if lane.asked++; (slot[0]^first)|(slot[1]^second) != 0 {
			lane.pending, lane.slot, lanes = [2]uint64{first, second}, slot, lanes|1<<i
		}
	}
	return lanes
}

// carries reports whether two messages look alike to a lane that has only one bit for counting them.
func (p *Projection) carries(lane int, v *Vector, counts uint64) bool {
	var present uint64
	for _, id := range v.Items {
		present |= p.items[id][lane&(Lanes-1)]
	}
	return present != counts
}

// Remember records, for one lane, the state that Unknown last saw. The memo starts small, and grows if it must.
func (m *Memo) Remember(number int) {
	lane := &m.lanes[number]
	if lane.slot == nil {
		return
	}
	*lane.slot = lane.pending
	if lane.misses++; lane.misses < len(lane.entries) {
		return
	}
	switch {
	case lane.misses < lane.asked/64:
	case len(lane.entries) < 1<<memoBits:
		lane.entries = make([][2]uint64, 4*len(lane.entries))
	case lane.misses > lane.asked/8*7:
		lane.resting = memoRest
	}
	lane.asked, lane.misses = 0, 0
}
