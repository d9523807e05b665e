package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Case is one outcome of one move, for one local and for the values of the cells that the move reads.
type Case struct {
	Code uint32 // of the node's local afterwards
	Node uint8

	// Plain says that it is a rule's own step, which is enabled wherever the case applies and does not fault.
	Plain bool

	commutes bool // with every such case at another node, unless one of them sends the other's message
	consumes bool // its message leaves the channel
	simple   bool // besides that, it only sets its local and adds what it sends

	order uint16 // see hint.go
	fork  uint32 // if not 0, this is no outcome but stands for those at the end of this branch

	Rule uint32
	Duty fairness.Duty // the one that it meets
	Sent []uint32      // in order; a full channel or a set may leave some out
	*Detail
}

// Detail is the part of a case that a search seldom needs.
type Detail struct {
	Move    machine.Move
	Fault   *eval.Fault
	Emitted []value.Event

	about        uint32   // the item of its message, or 0
	reads        []uint32 // the cells that it depends on
	writes       []write
	spends       uint32 // the item that counts the move against its budget, or 0
	changesLocal bool
	copies       bool // it puts a copy right behind its message
	bounded      bool // it sends to a channel that has a capacity

	question    question // of a fork
	members     []Case   // of a fork that stands for others
	asked       []uint32 // of a fork: the cells that are asked for on the way to it
	guardFaults bool     // so its assume is never looked at
	laterChoice bool     // an earlier case has the same move
}

// write is the code that a case leaves in a cell.
type write struct{ cell, code uint32 }

// Transition is a case that applies to a state.
type Transition struct {
	*Case
	Taken int         // the place among the items of the message that it is about, or -1
	Fault *eval.Fault // in the case or in its assume
}

// span is a run of cases. The zero value is one that is not known yet.
type span struct{ first, end uint32 }

// lesson is the cases of a local for one message or, if the item is 0, for its inputs, its actions and its crash.
type lesson struct {
	span
	node       int
	code, item uint32
	isVerdict  bool // it says whether the message is discarded
}

// branch is a place in a fork's decision tree. It asks for a cell's code, unless it is an end and has cases.
type branch struct {
	span
	cell uint32 // plus 1; 0 at an end

	// For a cell with few values, the next branches lie side by side from here on, by code. For others this is 0, and
	// they are found through knowledge.onward.
	children uint32
}

// maxFanOut is the most values of a cell for which a branch has its children side by side.
const maxFanOut = 32

func (b *branch) isEnd() bool { return b.first != 0 }

// isKnown is false for a child that no state has led to yet, and for branch 0.
func (b *branch) isKnown() bool { return *b != branch{} }

// knowledge is all that has been learnt of the rules. Entry 0 of each list stands for what is not known.
type knowledge struct {
	own      []span  // by local: its inputs, actions and crash
	receipts wordMap // from a message and its receiver's code to a lesson
	verdicts wordMap // from the same to a lesson that has a case if the message is discarded
	lessons  []lesson
	cases    []Case
	branches []branch
	onward   wordMap // from a branch and its cell's code to the next branch
}

func newKnowledge(nodes int) knowledge {
	return knowledge{
		own:      make([]span, nodes),
		receipts: newWordMap(),
		verdicts: newWordMap(),
		lessons:  make([]lesson, 1),
		cases:    make([]Case, 1),
		branches: make([]branch, 1),
		onward:   newWordMap(),
	}
}

// pairOf makes one key of two numbers.
func pairOf(first, second uint32) uint64 { return uint64(first)<<32 | uint64(second) }

// child returns the branch that follows one for a state, which may not be known.
func (k *knowledge) child(at uint32, v *Vector) uint32 {
	b := &k.branches[at]
	code := v.Cells[b.cell-1]
	if b.children != 0 {
		return b.children + code - 1
	}
	return k.onward.get(pairOf(at, code))
}

// follow returns the cases at the end of a branch, if they are known.
func (k *knowledge) follow(v *Vector, at uint32) span {
	branches := k.branches
	cells := v.Cells
	b := &branches[at]
	for b.cell != 0 {
		if b.children != 0 {
			at = b.children + cells[b.cell-1] - 1
		} else {
			at = k.child(at, v)
		}
		b = &branches[at]
	}
	return b.span
}
