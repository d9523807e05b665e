package packed

import (
	"slices"
	"sync/atomic"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Tables hold all that is known about one instance.
type Tables struct {
	*machine.Machine
	Group *symmetry.Group

	// Stopped may be nil. Once it is true, a step may become a fault whose Stopped is set.
	Stopped func() bool

	nodes int
	pool  *memory.Pool
	owed  int64 // bytes that the pool has yet to count
	key   []byte

	// A local's index is its code times the number of nodes, plus its node.
	locals     []local
	localCodes map[string]uint32
	codeCounts []uint32 // by node

	division
	highestCellCode uint32

	items        []item   // item 0 is none
	ranks        []uint64 // by item
	itemIDs      map[string]uint32
	queues       int // the ranks below this are those of queues
	spent        map[machine.MoveKind]uint32
	noteFamilies map[*value.Type]uint64
	dutyForms    []*value.Type // by rule
	full         []atomic.Bool // by channel: it has turned a send away

	knowledge
	teacher  *teacher
	shapes   shapes
	families uint64 // those handed out by newFamily
}

// local is what a code stands for at a node.
type local struct {
	vars []value.Value // those that are divided into cells are Undefined
	down bool
	real uint32 // the code without the ghosts
}

// NewTables returns empty tables, whose memory is counted in the pool.
func NewTables(m *machine.Machine, group *symmetry.Group, pool *memory.Pool) *Tables {
	return newTables(m, group, pool, maxWholeStates)
}

// NewUndividedTables is NewTables for vectors in which each local holds all of its node's variables.
func NewUndividedTables(m *machine.Machine, group *symmetry.Group, pool *memory.Pool) *Tables {
	return newTables(m, group, pool, neverDivide)
}

func newTables(m *machine.Machine, group *symmetry.Group, pool *memory.Pool, wholeStates int) *Tables {
	t := &Tables{
		Machine: m, Group: group, nodes: m.Size, pool: pool,

		locals:     make([]local, m.Size),
		localCodes: map[string]uint32{},
		codeCounts: make([]uint32, m.Size),

		items:        make([]item, 1),
		ranks:        make([]uint64, 1),
		itemIDs:      map[string]uint32{},
		spent:        map[machine.MoveKind]uint32{},
		noteFamilies: map[*value.Type]uint64{},
		dutyForms:    make([]*value.Type, len(m.Spec.Rules)),
		full:         make([]atomic.Bool, len(m.Channels)),

		knowledge: newKnowledge(m.Size),
	}
	if slices.ContainsFunc(m.Channels, (*machine.Channel).IsFifo) {
		t.queues = len(m.Channels) * m.Size * m.Size
	}
	t.divide(wholeStates)
	t.shapes = newShapes(m, group, len(t.cells))
	t.teacher = newTeacher(t)
	return t
}

// newRunner returns a runner that gives up once the tables are stopped.
func (t *Tables) newRunner() *machine.Runner {
	runner := t.NewRunner()
	runner.StopWhen(t.IsStopped)
	return runner
}

// IsStopped reports whether Stopped is set and true.
func (t *Tables) IsStopped() bool { return t.Stopped != nil && t.Stopped() }

// What one entry of each table costs. The figures allow for the slack in slices and maps, and for garbage.
const (
	entryBytes   = 256 // of a local, a cell's value or an item, without its value
	partBytes    = 24  // for each byte of its key, which has two for each part of the value
	shapeBytes   = 384
	caseBytes    = 448
	branchBytes  = 32
	wordMapBytes = 160
)

// Account counts the tables' growth against the budget.
func (t *Tables) Account() error {
	owed := t.owed
	t.owed = 0
	return t.pool.Count(owed)
}

// overdrawn reports whether Account is sure to fail.
func (t *Tables) overdrawn() bool { return t.owed > t.pool.Room() }

// chargeEntry notes the growth by the value whose key was built last.
func (t *Tables) chargeEntry() { t.owed += entryBytes + partBytes*int64(len(t.key)) }

func (t *Tables) index(node int, code uint32) int { return int(code)*t.nodes + node }

// Vars returns the variables that a code stands for at a node. Those that are divided into cells are Undefined.
func (t *Tables) Vars(node int, code uint32) []value.Value { return t.locals[t.index(node, code)].vars }

// Codes returns the highest code at a node.
func (t *Tables) Codes(node int) uint32 { return t.codeCounts[node] }

// RealCode returns the code of the same variables without their ghosts.
func (t *Tables) RealCode(node int, code uint32) uint32 { return t.locals[t.index(node, code)].real }

func (t *Tables) internLocal(node int, vars []value.Value, down bool) uint32 {
	t.key = value.AppendKey(append(t.key[:0], byte(node), flag(down)), vars...)
	if code, known := t.localCodes[string(t.key)]; known {
		return code
	}
	t.codeCounts[node]++
	code := t.codeCounts[node]
	t.localCodes[string(t.key)] = code
	t.chargeEntry()
	index := t.index(node, code)
	if index >= len(t.locals) {
		t.locals = append(t.locals, make([]local, t.nodes)...)
		t.own = append(t.own, make([]span, t.nodes)...)
		t.owed += entryBytes * int64(t.nodes)
	}
	t.locals[index] = local{vars: t.keptList(vars), down: down}
	t.describeLocal(node, code)
	realCode := t.internLocal(node, t.RealVars(vars), down)
	t.locals[index].real = realCode
	return code
}

// kept returns a value that the tables may keep. With cells, what a rule computes may share parts with a view.
func (t *Tables) kept(v value.Value) value.Value {
	if len(t.cells) == 0 {
		return v
	}
	return v.Clone()
}

func (t *Tables) keptList(values []value.Value) []value.Value {
	if len(t.cells) == 0 {
		return values
	}
	return value.CloneList(values)
}
