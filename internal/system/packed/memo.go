package packed

import (
	"unsafe"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/visited"
)

// Memo is one goroutine's record of the keys of some states in which the expressions of a projection's lanes were as
// they should be. A lane switches itself off for a while when it seldom helps.
type Memo struct {
	projection *Projection
	nodes      int
	pool       *memory.Pool
	lanes      [Lanes]memoLane
	keys       [Lanes]memoKey // of the state that Unknown last saw
}

// memoKey is the two words of a lane's key. The second is inverted, so that an empty entry matches no key.
type memoKey struct{ fields, counts uint64 }

type memoLane struct {
	entries  []memoKey
	itemBits int // as the entries' keys have them
	slot     int // the entry for the latest key, or noSlot

	asked, misses int
	resting       int // for how many more states it is switched off
}

const (
	firstMemoEntries = 1 << 8
	mostMemoEntries  = memory.BlockBytes / int(unsafe.Sizeof(memoKey{}))
	noSlot           = -1
	memoRest         = 1 << 20
)

// NewMemo returns an empty memo.
func (t *Tables) NewMemo(p *Projection) *Memo {
	return &Memo{projection: p, nodes: t.nodes, pool: t.pool}
}

// tally is a word for each lane. Unlike an array, it can be kept in registers.
type tally struct{ a, b, c, d uint64 }

func (t tally) plus(s *shares) tally { return tally{t.a + s[0], t.b + s[1], t.c + s[2], t.d + s[3]} }

// fieldsOf returns the first word of each lane's key.
func (p *Projection) fieldsOf(locals, cells []uint32) (sum tally) {
	if p.readsLocals {
		table := p.locals
		for node, code := range locals {
			sum = sum.plus(&table[int(code)*len(locals)+node])
		}
	}
	for i := range p.cells {
		sum = sum.plus(&p.cells[i].byCode[cells[p.cells[i].cell]])
	}
	return sum
}

// countsOf returns the second word of each lane's key.
func (p *Projection) countsOf(items []uint32) (sum tally) {
	if p.readsItems {
		table := p.items
		for _, id := range items {
			sum = sum.plus(&table[id])
		}
	}
	return sum
}

// overflows reports whether a lane has more messages of some view than it can count.
func (p *Projection) overflows(lane int, items []uint32) bool {
	var sum, carries uint64
	for _, id := range items {
		share := p.items[id][lane%Lanes]
		carries |= sum ^ share ^ (sum + share)
		sum += share
	}
	return carries&p.lanes[lane].carryBits != 0
}

// Unknown returns a bit for each lane that has not remembered a state with the same key.
func (m *Memo) Unknown(v *Vector) (lanes uint) {
	p := m.projection
	fields := p.fieldsOf(v.Locals[:m.nodes], v.Cells)
	counts := p.countsOf(v.Items)
	keys := &m.keys
	keys[0].fields = fields.a
	keys[1].fields = fields.b
	keys[2].fields = fields.c
	keys[3].fields = fields.d
	keys[0].counts = ^counts.a
	keys[1].counts = ^counts.b
	keys[2].counts = ^counts.c
	keys[3].counts = ^counts.d
	for i := range p.lanes {
		source := &p.lanes[i]
		lane := &m.lanes[i%Lanes]
		if lane.resting > 0 || source.useless || lane.itemBits != source.itemBits ||
			len(v.Items)>>(source.itemBits&63) != 0 && p.overflows(i, v.Items) {
			lane.pass(source)
			lanes |= 1 << (i % Lanes)
			continue
		}
		first, second := keys[i%Lanes].fields, keys[i%Lanes].counts
		lane.slot = int(visited.HashPair(first, second) & uint64(len(lane.entries)-1))
		lane.asked++
		entry := &lane.entries[lane.slot]
		lanes |= uint(flag((entry.fields^first)|(entry.counts^second) != 0)) << (i % Lanes)
	}
	return lanes
}

// pass lets a state go by without a key, and forgets all keys if their form has changed.
func (l *memoLane) pass(source *lane) {
	l.resting = max(0, l.resting-1)
	l.slot = noSlot
	if l.itemBits != source.itemBits {
		l.entries = make([]memoKey, firstMemoEntries)
		l.itemBits = source.itemBits
	}
}

// Remember records, for one lane, the state that Unknown last saw. The memo starts small, and grows if it must.
func (m *Memo) Remember(number int) {
	lane := &m.lanes[number]
	if lane.slot == noSlot {
		return
	}
	lane.entries[lane.slot] = m.keys[number]
	lane.misses++
	if lane.misses < len(lane.entries) {
		return
	}
	switch {
	case lane.misses < lane.asked/64:
	case lane.misses > lane.asked/8*7 && len(lane.entries) >= mostMemoEntries/4:
		lane.resting = memoRest
	case len(lane.entries) < mostMemoEntries:
		lane.entries = m.grown(lane.entries)
	}
	lane.asked = 0
	lane.misses = 0
}

// grown returns more entries, all empty. The largest size is a block of the pool, for the sake of its huge pages.
func (m *Memo) grown(entries []memoKey) []memoKey {
	if 4*len(entries) < mostMemoEntries {
		return make([]memoKey, 4*len(entries))
	}
	block, err := memory.Block[uint64](m.pool)
	if err != nil {
		return entries // the search itself is about to find the budget used up
	}
	clear(block)
	return unsafe.Slice((*memoKey)(unsafe.Pointer(&block[0])), mostMemoEntries)
}
