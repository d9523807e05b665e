package packed

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// teacher fills in the tables. It puts questions about one state to the plain machine, and notes which cells each
// answer depends on, so that the answer serves all states that agree on those and on the node's local.
type teacher struct {
	*Tables
	runner *machine.Runner

	vector *Vector
	view   value.State
	node   int
	order  uint16 // of the lesson that is being learnt

	read, written cellSet
}

// question is what is asked about a move.
type question uint8

const (
	outcomes  question = iota // what does it do?
	instances                 // what does its rule do, with any arguments?
	discarded                 // is its message discarded?
	shared                    // what do some forks have, which all begin with one cell?
)

func newTeacher(t *Tables) *teacher {
	teacher := &teacher{Tables: t, runner: t.newRunner(), read: newCellSet(len(t.cells)), written: newCellSet(len(t.cells))}
	if len(t.cells) > 0 {
		teacher.runner.Track(teacher)
	}
	return teacher
}

// turnTo says which state and node the next questions are about.
func (t *teacher) turnTo(v *Vector, node int) {
	t.vector = v
	t.node = node
	t.View(v, &t.view)
}

func (t *teacher) code() uint32 { return t.vector.Locals[t.node] }

func (t *teacher) learnOwn(v *Vector, node int) span {
	l := t.beginLesson(v, node, 0)
	var cases []Case
	for _, rule := range t.Spec.Rules {
		if rule.Kind != ir.Receive && t.Offers(&t.view, rule, node) {
			cases = t.ask(cases, instances, machine.Move{Rule: rule, Node: node})
		}
	}
	if !t.view.Down.Has(node) && t.runner.MayCrash(node) {
		cases = t.ask(cases, outcomes, machine.Move{Kind: machine.Crash, Node: node})
	}
	own := t.lessons[t.addLesson(l, t.joinForks(cases))].span
	t.own[t.index(node, l.code)] = own
	return own
}

func (t *teacher) learnReceipt(v *Vector, id uint32) uint32 {
	l := t.beginLesson(v, t.items[id].node, id)
	var cases []Case
	for move := range t.MessageMoves(t.items[id].message()) {
		cases = t.ask(cases, outcomes, move)
	}
	receipt := t.addLesson(l, cases)
	t.receipts.put(pairOf(id, l.code), receipt)
	return receipt
}

func (t *teacher) learnVerdict(v *Vector, id uint32) uint32 {
	l := t.beginLesson(v, t.items[id].node, id)
	l.isVerdict = true
	verdict := t.addLesson(l, t.ask(nil, discarded, machine.Move{Node: l.node, Message: t.items[id].message()}))
	t.verdicts.put(pairOf(id, l.code), verdict)
	return verdict
}

func (t *teacher) beginLesson(v *Vector, node int, item uint32) lesson {
	t.turnTo(v, node)
	l := lesson{node: node, code: t.code(), item: item}
	t.order = t.orderOf(l)
	return l
}

func (t *teacher) addLesson(l lesson, cases []Case) uint32 {
	l.span = t.store(cases)
	t.lessons = append(t.lessons, l)
	t.owed += wordMapBytes
	return uint32(len(t.lessons) - 1)
}

func (t *teacher) store(cases []Case) span {
	first := len(t.cases)
	t.cases = append(t.cases, cases...)
	return span{uint32(first), uint32(len(t.cases))}
}

// answer returns the cases that answer a question, and the cells that they depend on in the order of their reading.
func (t *teacher) answer(q question, move machine.Move) (cases []Case, read []uint32) {
	t.read.clear()
	switch q {
	case instances:
		return t.instancesOf(move.Rule)
	case outcomes:
		cases = t.outcomesOf(move)
	case discarded:
		if pointless, fault := t.runner.Discards(&t.view, move.Message); pointless || fault != nil {
			cases = []Case{t.faulty(move, fault)}
		}
	case shared: // it is about no move
	}
	read = slices.Clone(t.read.cells)
	t.owed += 4 * int64(len(read))
	for i := range cases {
		cases[i].reads = read
	}
	return cases, read
}

func (t *teacher) instancesOf(rule *ir.Rule) (cases []Case, read []uint32) {
	move := machine.Move{Rule: rule, Node: t.node}
	all, fault := t.runner.Arguments(rule)
	if fault != nil {
		return []Case{t.faulty(move, fault)}, nil
	}
	mayPass := t.runner.MayPass(&t.view, rule, t.node)
	read = slices.Clone(t.read.cells)
	if !mayPass {
		return nil, read
	}
	for _, move.Args = range all {
		if t.IsStopped() || t.overdrawn() {
			unfinished := &eval.Fault{Span: rule.Span, Reason: "the search was stopped", Limit: true, Stopped: true}
			return append(cases, t.faulty(move, unfinished)), read
		}
		cases = t.ask(cases, outcomes, move)
	}
	return cases, read
}

func (t *teacher) outcomesOf(move machine.Move) (cases []Case) {
	if move.Rule != nil {
		enabled, fault := t.runner.Guard(&t.view, move)
		if fault != nil {
			return []Case{t.faulty(move, fault)}
		}
		if !enabled {
			return nil
		}
	}
	t.written.clear()
	for effect := range t.runner.Effects(&t.view, move) {
		c := t.caseOf(move, effect)
		c.laterChoice = len(cases) > 0
		cases = append(cases, c)
		t.written.clear()
		if t.overdrawn() {
			break // Account is about to end the search
		}
	}
	return cases
}

// newCase returns a case that changes nothing.
func (t *teacher) newCase(move machine.Move) Case {
	t.owed += caseBytes
	return Case{Code: t.code(), Node: uint8(t.node), order: t.order, Detail: &Detail{Move: move}}
}

// stepOf returns a case that does only what the kind of its move does.
func (t *teacher) stepOf(move machine.Move) Case {
	c := t.newCase(move)
	if move.Rule != nil {
		c.Rule = uint32(move.Rule.Index)
		c.Duty = t.DutyOf(move)
	}
	if env := move.Kind.Env(); env != nil && env.Budgeted {
		c.spends = t.spentItem(move.Kind)
		c.copies = env.Copies
	}
	if move.HasMessage() {
		c.about = t.internMessage(move.Message)
	}
	c.consumes = t.Consumes(move)
	return c
}

// faulty returns the case of a move whose guard faults.
func (t *teacher) faulty(move machine.Move, fault *eval.Fault) Case {
	c := t.stepOf(move)
	c.Fault = fault
	c.guardFaults = true
	return c
}

func (t *teacher) caseOf(move machine.Move, effect eval.Effect) Case {
	c := t.stepOf(move)
	c.Fault = effect.Fault
	if c.Fault == nil {
		t.noteChanges(&c, effect)
	}
	toSet := false
	for _, message := range effect.Sent {
		channel := t.ChannelOf(message)
		// A step that faults sends nothing, but a full channel can keep it from getting that far.
		if c.Fault == nil || channel.Bounded() {
			c.Sent = append(c.Sent, t.internMessage(message))
		}
		c.bounded = c.bounded || channel.Bounded()
		toSet = toSet || channel.IsSet()
	}
	c.Sent = slices.Clip(c.Sent)
	c.Plain = move.Kind == machine.ByRule && c.Fault == nil && move.Rule.Assume == nil && !c.bounded
	c.simple = len(c.writes) == 0 && c.spends == 0 && !c.bounded && !toSet && len(t.Spec.Discards) == 0
	c.commutes = c.Plain && t.Private(move)
	t.owed += 8 * int64(len(c.Sent)+len(c.writes))
	return c
}

func (t *teacher) noteChanges(c *Case, effect eval.Effect) {
	down := t.view.Down.Has(t.node) && (c.Move.Rule == nil || !c.Move.Rule.Restart) || c.Move.Kind == machine.Crash
	c.Code = t.internLocal(t.node, t.undivided(effect.Vars), down)
	c.changesLocal = c.Code != t.code()
	for _, index := range t.written.cells {
		cell := &t.cells[index]
		variables := effect.Vars
		if cell.node == noNode {
			variables = effect.Globals
		}
		c.writes = append(c.writes, write{index, t.internCell(int(index), *cell.in(variables))})
	}
	for _, event := range effect.Emitted {
		event.Fields = t.keptList(event.Fields)
		c.Emitted = append(c.Emitted, event)
	}
}
