package packed

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Case is one outcome of one move for one set of a node's variables.
type Case struct {
	Code  uint32 // of the node's variables afterwards
	Node  uint8
	Plain bool // a rule that neither faults nor has an assume
	order uint16
	Rule  uint32
	Duty  fairness.Duty
	Sent  []uint32
	*Detail
}

// Detail is the part of a case that a search seldom needs.
type Detail struct {
	Move  machine.Move
	Fault *eval.Fault

	guardFaults bool // so its assume is never looked at
	laterChoice bool // an earlier case has the same move
}

// span is a run of cases. The zero value is one that is not known yet.
type span struct{ first, end uint32 }

// lesson is the cases of a local for one message or, if the item is 0, for its inputs and actions.
type lesson struct {
	span
	node       int
	code, item uint32
}

// Transition is a case that applies to a state.
type Transition struct {
	*Case
	Taken int         // the place among the items of the message that it consumes, or -1
	Fault *eval.Fault // in the case or in its assume
}

// Worker is one goroutine's access to the tables.
type Worker struct {
	*Tables

	// Missed says that something was not in the tables, so that results since it was last cleared mean nothing.
	Missed bool

	learns      bool
	runner      *machine.Runner
	view        value.State
	viewed      bool // view holds the state whose transitions are being listed
	transitions []Transition
	canon       canonicalizer
}

// NewWorker returns a worker that only reads the tables.
func (t *Tables) NewWorker() *Worker { return &Worker{Tables: t, runner: t.NewRunner()} }

// NewLearner returns a worker that never misses. No other worker may run while it does.
func (t *Tables) NewLearner() *Worker {
	w := t.NewWorker()
	w.learns = true
	return w
}

// mayLearn is called on a miss.
func (w *Worker) mayLearn() bool {
	w.Missed = !w.learns
	return w.learns
}

// Transitions lists the transitions of a vector's first state. The list is good until the next call.
func (w *Worker) Transitions(v *Vector) []Transition {
	list := w.transitions[:0]
	w.viewed = false
	for node, code := range v.Locals[:w.nodes] {
		own := w.own[w.index(node, code)]
		if own.first == 0 && w.mayLearn() {
			own = w.learnOwn(node, code)
		}
		for i := own.first; i < own.end; i++ {
			if c := &w.cases[i]; c.Plain {
				list = append(list, Transition{Case: c, Taken: -1})
			} else if enabled, fault := w.assumed(v, c); enabled {
				list = append(list, Transition{c, -1, cmp.Or(fault, c.Fault)})
			}
		}
	}
	previous := noRank
	for place, id := range v.Items {
		rank := w.ranks[id]
		if rank == previous || Tag(rank>>32) != InTransit {
			continue
		}
		previous = rank
		code := v.Locals[w.items[id].node]
		receipt := w.receipts.get(uint64(id)<<32 | uint64(code))
		if receipt == 0 && w.mayLearn() {
			receipt = w.learnReceipt(id, code)
		}
		for i, end := w.lessons[receipt].first, w.lessons[receipt].end; i < end; i++ {
			if c := &w.cases[i]; c.Plain {
				list = append(list, Transition{Case: c, Taken: place})
			} else if w.networkAllows(v, c.Move.Kind) {
				list = append(list, Transition{c, place, c.Fault})
			}
		}
	}
	w.transitions = list
	return list
}

// assumed reports whether a case is a transition. A faulting assume is one transition, whatever the rule would choose.
func (w *Worker) assumed(v *Vector, c *Case) (bool, *eval.Fault) {
	if c.guardFaults || c.Move.Rule.Assume == nil {
		return true, nil
	}
	if !w.viewed {
		w.View(v, &w.view)
		w.viewed = true
	}
	enabled, fault := w.runner.Assumed(&w.view, c.Move)
	return enabled && (fault == nil || !c.laterChoice), fault
}

func (w *Worker) networkAllows(v *Vector, kind machine.MoveKind) bool {
	switch kind {
	case machine.Lose:
		return w.count(v, Lost) < w.Config.Lose
	case machine.Duplicate:
		return w.count(v, Duplicated) < w.Config.Duplicate
	default:
		return true
	}
}

// Apply sets next to the vector after a transition that does not fault.
func (w *Worker) Apply(v *Vector, t Transition, next *Vector) {
	next.Locals = append(next.Locals[:0], v.Locals...)
	next.Locals[t.Node] = t.Code
	switch {
	case t.Taken < 0:
		next.Items = append(next.Items[:0], v.Items...)
	case !t.Plain && t.Move.Kind == machine.Duplicate:
		next.Items = append(append(next.Items[:0], v.Items[:t.Taken+1]...), v.Items[t.Taken:]...)
	default:
		next.Items = append(append(next.Items[:0], v.Items[:t.Taken]...), v.Items[t.Taken+1:]...)
	}
	for _, id := range t.Sent {
		next.Items = w.Insert(next.Items, id)
	}
}

// Outside returns the first bound that a vector's first state is outside of, or nil.
func (w *Worker) Outside(v *Vector) (*ir.Bound, *eval.Fault) {
	if len(w.Spec.Bounds) == 0 {
		return nil, nil
	}
	w.View(v, &w.view)
	return w.runner.Outside(&w.view)
}

// Retag returns the item that has a message's content under another tag.
func (w *Worker) Retag(id uint32, tag Tag) uint32 {
	if w.items[id].tagged[tag] == 0 && id != 0 && w.mayLearn() {
		tagged := w.internItem(item{tag: tag, message: w.items[id].message, node: w.items[id].node})
		w.items[id].tagged[tag] = tagged
	}
	return w.items[id].tagged[tag]
}

// Token interns the item that stands for a node's request or grant. No worker may be running.
func (t *Tables) Token(tag Tag, node int) uint32 { return t.internItem(item{tag: tag, node: node}) }

func (t *Tables) learnOwn(node int, code uint32) span {
	first := uint32(len(t.cases))
	for move, fault := range t.runner.OwnMoves(node) {
		if t.Stopped != nil && t.Stopped() { // a rule can have many arguments, each with a slow guard
			unfinished := &eval.Fault{Span: move.Rule.Span, Reason: "the search was stopped", Limit: true}
			t.addCase(code, move, eval.Effect{Fault: unfinished}).guardFaults = true
			break
		}
		if fault != nil {
			t.addCase(code, move, eval.Effect{Fault: fault}).guardFaults = true
		} else {
			t.learnMove(code, move)
		}
	}
	own := span{first, uint32(len(t.cases))}
	t.own[t.index(node, code)] = own
	t.addLesson(lesson{own, node, code, 0})
	return own
}

func (t *Tables) learnReceipt(id, code uint32) uint32 {
	first := uint32(len(t.cases))
	move := machine.Move{Node: t.items[id].node, Message: t.items[id].message}
	for _, move.Rule = range t.Receivers(move.Message) {
		t.learnMove(code, move)
	}
	move.Rule = nil
	unchanged := eval.Effect{Vars: t.Vars(move.Node, code)}
	if move.Kind = machine.Lose; t.Config.Lose > 0 {
		t.addCase(code, move, unchanged).Sent = []uint32{t.internItem(item{tag: Lost})}
	}
	if move.Kind = machine.Duplicate; t.Config.Duplicate > 0 {
		t.addCase(code, move, unchanged).Sent = []uint32{t.internItem(item{tag: Duplicated})}
	}
	receipt := t.addLesson(lesson{span{first, uint32(len(t.cases))}, move.Node, code, id})
	t.receipts.put(uint64(id)<<32|uint64(code), receipt)
	return receipt
}

func (t *Tables) addLesson(l lesson) uint32 {
	for i := l.first; i < l.end; i++ {
		t.cases[i].order = t.orderOf(l)
	}
	t.lessons = append(t.lessons, l)
	t.owed += 256
	return uint32(len(t.lessons) - 1)
}

func (t *Tables) learnMove(code uint32, move machine.Move) {
	vars := &value.State{Nodes: make([][]value.Value, t.nodes)}
	vars.Nodes[move.Node] = t.Vars(move.Node, code)
	if enabled, fault := t.runner.Guard(vars, move); fault != nil {
		t.addCase(code, move, eval.Effect{Fault: fault}).guardFaults = true
	} else if enabled {
		first := len(t.cases)
		for effect := range t.runner.Effects(vars, move) {
			later := len(t.cases) > first
			t.addCase(code, move, effect).laterChoice = later
			if t.owed > t.pool.Room() {
				return // Account is about to end the search
			}
		}
	}
}

func (t *Tables) addCase(code uint32, move machine.Move, effect eval.Effect) *Case {
	c := Case{Code: code, Node: uint8(move.Node), Duty: t.DutyOf(move), Detail: &Detail{Move: move, Fault: effect.Fault}}
	if move.Rule != nil {
		c.Rule, c.Plain = uint32(move.Rule.Index), effect.Fault == nil && move.Rule.Assume == nil
	}
	if effect.Fault == nil {
		c.Code = t.internLocal(move.Node, effect.Vars)
		for _, message := range effect.Sent {
			c.Sent = append(c.Sent, t.internMessage(message))
		}
		c.Sent = slices.Clip(c.Sent)
	}
	t.cases = append(t.cases, c)
	t.charge(0)
	return &t.cases[len(t.cases)-1]
}

// DutyOf numbers what a move is fair for: odd for a message without its ghosts, and even for a node's action.
// No worker may be running.
func (t *Tables) DutyOf(move machine.Move) fairness.Duty {
	switch {
	case !move.Fair():
		return fairness.None
	case move.HasMessage():
		return fairness.Duty(t.RealItem(t.internMessage(move.Message))<<1 | 1)
	}
	return fairness.Duty(((move.Rule.Index+1)*t.nodes + move.Node) << 1)
}

// RenameDuty returns a duty's number after the nodes are renamed.
func (w *Worker) RenameDuty(duty fairness.Duty, to []uint8) fairness.Duty {
	if duty&1 != 0 {
		return fairness.Duty(w.renameItem(uint32(duty>>1), to)<<1 | 1)
	}
	node := int(duty>>1) % w.nodes
	return duty + fairness.Duty((int(to[node])-node)<<1)
}

// SentKinds marks the kinds of message that any known case sends.
func (t *Tables) SentKinds() []bool {
	sent := make([]bool, len(t.Spec.Messages))
	for _, it := range t.items[1:] {
		if it.tag == InTransit {
			sent[it.message.Kind()] = true
		}
	}
	return sent
}
