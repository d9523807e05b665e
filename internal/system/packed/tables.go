// Package packed is the fast form of a transition system. A node's variables and a message are each interned as a
// small number, a rule's effect on them is interpreted once and then looked up, and a state packs into a few words.
//
// The tables grow only through the one Worker that learns, while no other runs. The others note a miss and give up.
package packed

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Vector is a state, or several that are searched together.
type Vector struct {
	Locals []uint32 // the code of each node's variables, from 1; a further state's follow
	Items  []uint32 // by rank, so that the messages in transit come first
}

// Set makes v a copy of other.
func (v *Vector) Set(other *Vector) {
	v.Locals, v.Items = append(v.Locals[:0], other.Locals...), append(v.Items[:0], other.Items...)
}

// Compare orders vectors with equally many locals.
func (v *Vector) Compare(other *Vector) int {
	if order := slices.Compare(v.Locals, other.Locals); order != 0 {
		return order
	}
	return slices.Compare(v.Items, other.Items)
}

// Tag says what an item stands for.
type Tag uint8

// The tags. The first two are queues under fifo.
const (
	InTransit       Tag = iota // a message
	SerialInTransit            // a message that the serial execution has left in transit
	Surplus                    // a message that only the concurrent execution has sent
	Deficit                    // a message that only the serial execution has sent
	Requested                  // a node's request that is not yet granted
	Granted                    // a node's grant that was not requested
	Lost                       // one loss so far
	Duplicated                 // one duplication so far
	tagCount
)

func (tag Tag) hasMessage() bool { return tag <= Deficit }

// noRank is the rank of no item. Zero is that of the queue from node 0 to itself.
const noRank = ^uint64(0)

type item struct {
	tag     Tag
	message value.Message
	node    int              // a message's receiver, or whose request or grant it is
	real    uint32           // the item without its ghosts
	tagged  [tagCount]uint32 // the same content under other tags, where known
}

type local struct {
	vars []value.Value
	real uint32 // the code without the ghosts
}

// Tables hold all that is known about one instance.
type Tables struct {
	*machine.Machine
	Group *symmetry.Group

	// Stopped may be nil. Once it is true, a step that is not yet learnt may become a fault at a limit.
	Stopped func() bool

	nodes  int
	runner *machine.Runner
	pool   *memory.Pool
	owed   int64 // bytes that the pool has yet to count

	// A local's index is its code times the number of nodes, plus its node.
	locals     []local
	localCodes map[string]uint32
	codeCounts []uint32 // by node
	own        []span   // by local: its inputs and actions

	items    []item // item 0 is none
	ranks    []uint64
	itemIDs  map[string]uint32
	receipts wordMap // from a message and a code to a place in lessons
	lessons  []lesson
	cases    []Case

	shapes shapes
	key    []byte
}

// NewTables returns empty tables, whose memory is counted in the pool.
func NewTables(m *machine.Machine, group *symmetry.Group, pool *memory.Pool) *Tables {
	return &Tables{
		Machine: m, Group: group, nodes: m.Size, runner: m.NewRunner(), pool: pool,
		locals: make([]local, m.Size), own: make([]span, m.Size), localCodes: map[string]uint32{}, codeCounts: make([]uint32, m.Size),
		items: make([]item, 1), ranks: make([]uint64, 1), itemIDs: map[string]uint32{},
		receipts: newWordMap(), lessons: make([]lesson, 1), cases: make([]Case, 1),
		shapes: newShapes(group),
	}
}

// Account counts the tables' growth against the budget.
func (t *Tables) Account() error {
	owed := t.owed
	t.owed = 0
	return t.pool.Count(owed)
}

// charge notes the growth by one entry with that many bytes of key. The figures allow for values being larger than
// their keys, for the slack in slices and maps, and for garbage.
func (t *Tables) charge(keyBytes int) { t.owed += 768 + 32*int64(keyBytes) }

func (t *Tables) index(node int, code uint32) int { return int(code)*t.nodes + node }

// Vars returns the variables that a code stands for at a node.
func (t *Tables) Vars(node int, code uint32) []value.Value { return t.locals[t.index(node, code)].vars }

// Codes returns the highest code at a node.
func (t *Tables) Codes(node int) uint32 { return t.codeCounts[node] }

// RealCode returns the code of the same variables without their ghosts.
func (t *Tables) RealCode(node int, code uint32) uint32 { return t.locals[t.index(node, code)].real }

// Tag returns an item's tag.
func (t *Tables) Tag(id uint32) Tag { return Tag(t.ranks[id] >> 32) }

// RealItem returns the item without its ghosts.
func (t *Tables) RealItem(id uint32) uint32 { return t.items[id].real }

func (t *Tables) internLocal(node int, vars []value.Value) uint32 {
	t.key = value.AppendKey(append(t.key[:0], byte(node)), vars...)
	if code, known := t.localCodes[string(t.key)]; known {
		return code
	}
	t.codeCounts[node]++
	code := t.codeCounts[node]
	t.localCodes[string(t.key)] = code
	t.charge(len(t.key))
	if t.index(node, code) >= len(t.locals) {
		t.locals, t.own = append(t.locals, make([]local, t.nodes)...), append(t.own, make([]span, t.nodes)...)
		t.owed += 256 * int64(t.nodes)
	}
	t.locals[t.index(node, code)].vars = vars
	t.describeLocal(node, code)
	realCode := t.internLocal(node, t.RealVars(vars))
	t.locals[t.index(node, code)].real = realCode
	return code
}

func (t *Tables) internMessage(message value.Message) uint32 {
	return t.internItem(item{tag: InTransit, message: message, node: message.To()})
}

func (t *Tables) internItem(it item) uint32 {
	t.key = value.AppendKey(append(t.key[:0], byte(it.tag), byte(it.node)), value.Value(it.message))
	if id, known := t.itemIDs[string(t.key)]; known {
		return id
	}
	id := uint32(len(t.items))
	t.itemIDs[string(t.key)] = id
	t.charge(len(t.key))
	rank := uint64(id)
	if t.isQueued(it.tag) {
		rank = uint64(it.message.From()*t.nodes + it.node)
	}
	t.items = append(t.items, item{tag: it.tag, message: it.message, node: it.node, real: id})
	t.ranks = append(t.ranks, uint64(it.tag)<<32|rank)
	t.describeItem(id)
	if it.tag.hasMessage() {
		it.message = t.RealMessage(it.message)
		realID := t.internItem(it)
		t.items[id].real = realID
	}
	return id
}

func (t *Tables) isQueued(tag Tag) bool { return t.Config.Fifo && tag <= SerialInTransit }

// Insert adds an item behind those of its rank.
func (t *Tables) Insert(items []uint32, id uint32) []uint32 {
	items = append(items, id)
	at, rank := len(items)-1, t.ranks[id]
	for ; at > 0 && t.ranks[items[at-1]] > rank; at-- {
		items[at] = items[at-1]
	}
	items[at] = id
	return items
}

// Encode interns a state. No worker may be running.
func (t *Tables) Encode(s *value.State) *Vector {
	v := &Vector{}
	for node, vars := range s.Nodes {
		v.Locals = append(v.Locals, t.internLocal(node, vars))
	}
	for _, message := range s.Messages {
		v.Items = append(v.Items, t.internMessage(message))
	}
	slices.SortStableFunc(v.Items, func(a, b uint32) int { return cmp.Compare(t.ranks[a], t.ranks[b]) })
	for range s.Lost {
		v.Items = append(v.Items, t.internItem(item{tag: Lost}))
	}
	for range s.Duplicated {
		v.Items = append(v.Items, t.internItem(item{tag: Duplicated}))
	}
	return v
}

// View makes s show a vector's first state, reusing its slices. Expressions can be evaluated on it, but its messages
// are not in a state's order.
func (t *Tables) View(v *Vector, s *value.State) {
	if s.Nodes == nil {
		s.Nodes = make([][]value.Value, t.nodes, t.nodes+4)
	}
	for node := range s.Nodes {
		s.Nodes[node] = t.Vars(node, v.Locals[node])
	}
	s.Messages = s.Messages[:0]
	for _, id := range v.Items {
		if it := &t.items[id]; it.tag == InTransit {
			s.Messages = append(s.Messages, it.message)
		}
	}
}

// Decode returns a vector's first state.
func (t *Tables) Decode(v *Vector) *value.State {
	s := &value.State{Lost: t.count(v, Lost), Duplicated: t.count(v, Duplicated)}
	t.View(v, s)
	t.SortMessages(s.Messages)
	return s
}

func (t *Tables) count(v *Vector, tag Tag) (count int) {
	for _, id := range v.Items {
		if t.Tag(id) == tag {
			count++
		}
	}
	return count
}

// InTransit returns the number of messages in a vector's first state.
func (t *Tables) InTransit(v *Vector) int { return t.count(v, InTransit) }
