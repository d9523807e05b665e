package translate

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Move is a rule or a fault of the environment, at any node and with any arguments.
type Move struct {
	Kind    machine.MoveKind
	Rule    *ir.Rule    // nil for a fault, but for a twin
	Message *ir.Message // the kind that it takes, loses or copies, or nil
}

// Name returns the name of the move's column in a proof's grid.
func (m Move) Name() string { return machine.Move{Kind: m.Kind, Rule: m.Rule}.Name() }

// Moves lists all that can happen on some number of nodes: the rules, and then the faults in the order of their table.
func (s System) Moves() []Move {
	spec := s.Config.Spec
	var moves []Move
	for _, rule := range spec.Rules {
		moves = append(moves, Move{machine.ByRule, rule, rule.Message})
		if rule.Message != nil && rule.Message.Channel.Duplicating {
			moves = append(moves, Move{machine.Twin, rule, rule.Message})
		}
	}
	for _, fault := range machine.Faults {
		if fault.Kind == machine.Crash && s.budgeted(fault.Kind) {
			moves = append(moves, Move{Kind: fault.Kind})
		}
		for _, kind := range spec.Messages {
			if s.strikes(fault.Kind, kind) {
				moves = append(moves, Move{Kind: fault.Kind, Message: kind})
			}
		}
	}
	return moves
}

func (s System) strikes(fault machine.MoveKind, kind *ir.Message) bool {
	switch fault {
	case machine.Lose, machine.Duplicate:
		return s.budgeted(fault) && s.order(kind) != ir.Set
	case machine.Drop:
		return kind.Channel.Lossy
	case machine.ByRule, machine.Crash, machine.Twin:
		return false
	default:
		return true // Take gives up on it
	}
}

// budgeted reports whether a fault's budget can be above 0. The spec's number of crashes may depend on N.
func (s System) budgeted(fault machine.MoveKind) bool {
	if budget, given := s.Config.Budgets[fault]; given {
		return budget > 0
	}
	return fault == machine.Crash && s.Config.Spec.Crashes != nil
}

// Step is every way to take one move from a well-typed state, or every way to start. It is not safe for concurrent use.
type Step struct {
	// Facts say that the move can be tried in the state before it, and that this state is within the bounds.
	Facts []smt.Fact

	// Faults lists the ways to go wrong. Each stands alone, so that the nodes of a spec's roles are not taken for
	// granted where their number is in question.
	Faults []term

	// Continues says that the step is taken, without a fault, and ends within the bounds.
	Continues term

	// typed has those of Facts that hold whatever the bounds, and runs says that the guard and the body pass.
	typed []smt.Fact
	runs  term

	t             *translator
	before, after *state
}

// World returns the symbols and the axioms of the step's formulas.
func (s *Step) World() *theory.World { return s.t.World }

// Try runs something that makes formulas in the step's world, and returns the limit that ended it, if one did.
func (s *Step) Try(build func()) error { return s.t.try(build) }

// Before says that an invariant is true before the step.
func (s *Step) Before(invariant *ir.Property) (*smt.Term, error) { return s.holds(invariant, s.before) }

// After says that an invariant is true after the step, or in the initial state.
func (s *Step) After(invariant *ir.Property) (*smt.Term, error) { return s.holds(invariant, s.after) }

func (s *Step) holds(invariant *ir.Property, in *state) (holds term, err error) {
	s.t.state = in
	err = s.t.try(func() { holds, _ = s.t.test(invariant.Cond) })
	return holds, err
}

// Undefines returns facts that can be true just if the step can leave a ghost undefined, from any well-typed state.
// It returns none if the step plainly cannot.
func (s *Step) Undefines(ghost Ghost) (facts []smt.Fact, err error) {
	t := s.t
	err = t.try(func() {
		undefined := t.Or(t.undefinedOnce[ghost]...)
		if v := ghost.Var; v != nil {
			afterwards := t.Some(func(node term) term { return t.And(t.plays(node, v.Role), t.read(s.after, v, node).undefined) })
			undefined = t.Or(undefined, afterwards)
		}
		if undefined != t.False {
			facts = append(slices.Clip(s.typed), smt.Fact{Why: "It leaves " + ghost.Name() + " undefined", Formula: t.And(s.runs, undefined)})
		}
	})
	return facts, err
}

// HeldGhosts lists the ghosts that a state holds.
func (s System) HeldGhosts() []Ghost {
	var ghosts []Ghost
	spec := s.Config.Spec
	for _, v := range slices.Concat(spec.Vars, spec.Globals) {
		if v.Ghost && s.Ghosts.HoldsVar(v) {
			ghosts = append(ghosts, Ghost{Var: v})
		}
	}
	for _, kind := range spec.Messages {
		for i, field := range kind.Fields {
			if field.Ghost && s.Ghosts.HoldsField(kind, i) {
				ghosts = append(ghosts, Ghost{Field: field})
			}
		}
	}
	return ghosts
}

// Take translates a move.
func (s System) Take(ctx context.Context, move Move) (*Step, error) {
	t := newTranslator(ctx, s)
	step := &Step{t: t}
	return step, t.try(func() {
		t.declareRoles()
		t.take(step, move)
	})
}

func (t *translator) take(step *Step, move Move) {
	t.self = t.Constant("self", t.Node)
	t.Actor = t.self
	t.state = t.newState()
	t.state.actor = t.self
	t.allowCrashes(t.state)
	step.before = t.state
	step.after = t.state.clone()

	assume := func(why string, fact term) { step.Facts = append(step.Facts, smt.Fact{Why: why, Formula: fact}) }
	var message *value
	if move.Message != nil {
		var inTransit term
		message, inTransit = t.anyDelivery(step, move)
		assume("A message for self", inTransit)
	}
	assume("No channel is over its capacity", t.withinCapacities())
	assume("Nothing in transit would be discarded", t.nothingToDiscard())
	if move.Rule != nil {
		assume("Self can try "+move.Rule.Name, t.And(t.offers(move.Rule, t.self), t.bindArguments(move.Rule, message)))
	}
	step.typed = slices.Clip(step.Facts)
	withinBefore, _ := t.withinBounds()
	assume("The bounds hold", withinBefore)

	guarded, guardFaults := t.guard(move, message)
	assumed, assumeFaults := t.True, t.False
	if move.Rule != nil {
		assumed, assumeFaults = t.test(move.Rule.Assume)
	}
	t.state = step.after
	bodyFaults := t.faultsOf(func() { t.effect(move, message) })
	discardFaults := t.faultsOf(t.discard)
	withinAfter, boundFaults := t.withinBounds()

	faults := t.Or(bodyFaults, discardFaults, boundFaults)
	enabled := t.And(guarded, assumed)
	step.Faults = []term{t.Or(guardFaults, t.And(guarded, assumeFaults), t.And(enabled, t.Not(t.refusedFirst), faults))}
	step.Continues = t.And(enabled, t.Not(t.refused), t.Not(faults), withinAfter)
	step.runs = t.And(guarded, t.Not(bodyFaults))
}

// anyDelivery returns a message for self, and what makes it one in transit. The states before and after the step
// share all other messages, and with them every count and graph that those make.
func (t *translator) anyDelivery(step *Step, move Move) (message *value, inTransit term) {
	kind := move.Message
	others := t.bag(step.before, kind)
	if t.order(kind) == ir.Set {
		id := t.Constant("received", others[0].Vars[0].Sort)
		message = t.with(others[0].element, others[0].Vars[0], id)
		inTransit = t.And(t.Substitute(others[0].Guard, others[0].Vars[0], id), t.Eq(message.fields[receiverItem].word, t.self))
		return message, inTransit
	}
	message = t.anyMessage("received", kind, t.Constant("received.from", t.Node), t.self, nil)
	step.before.bags[kind] = append(slices.Clip(others), t.single(t.True, message))
	if move.Kind != machine.ByRule && !move.Kind.Env().Consumes {
		step.after.bags[kind] = step.before.bags[kind]
	}
	return message, t.within(message, messageType(kind))
}

// bindArguments gives a rule's names their values, and says that those are within their types.
func (t *translator) bindArguments(rule *ir.Rule, message *value) term {
	t.at = rule.Span
	if rule.Kind == ir.Receive {
		t.bindMessage(rule.Params, rule.Sender, message)
		return t.True
	}
	all := t.True
	for _, param := range rule.Params {
		t.locals[param] = t.anyValue(param.Name, param.Type, nil)
		all = t.And(all, t.within(t.locals[param], param.Type))
	}
	return all
}

func (t *translator) guard(move Move, message *value) (holds, faults term) {
	switch move.Kind {
	case machine.ByRule, machine.Twin:
		return t.test(move.Rule.When)
	case machine.Crash:
		oneMore := t.plus(t.howMany(t.nodesWhere(t.state.down).members), t.number(1))
		return t.And(t.Not(t.state.down(t.self)), t.contains(t.mayCrash(), t.node(t.self)), t.atMost(oneMore, t.crashBudget())), t.False
	case machine.Duplicate:
		return t.Not(t.full(move.Message.Channel, message)), t.False
	default:
		return t.True, t.False
	}
}

func (t *translator) effect(move Move, message *value) {
	wasDown := t.state.down
	self := t.self
	switch move.Kind {
	case machine.ByRule, machine.Twin:
		if move.Rule.Restart {
			t.state.down = func(node term) term { return t.And(t.Ne(node, self), wasDown(node)) }
		}
		t.run(move.Rule.Body)
	case machine.Crash:
		t.state.down = func(node term) term { return t.Or(t.Eq(node, self), wasDown(node)) }
		for _, v := range t.spec.Vars {
			if v.Volatile {
				t.store(v, t.plays(self, v.Role), t.declaredValue(v))
			}
		}
	case machine.Duplicate:
		t.state.bags[move.Message] = append(slices.Clip(t.bag(t.state, move.Message)), t.single(t.True, message))
	case machine.Lose, machine.Drop:
	default:
		t.giveUp("the fault " + move.Name())
	}
}

// withinBounds says that the state at hand is within all bounds, and when one of them faults.
func (t *translator) withinBounds() (within, faults term) {
	within, faults = t.True, t.False
	for _, bound := range t.spec.Bounds {
		holds, fails := t.test(bound.Cond)
		within = t.And(within, holds)
		faults = t.Or(faults, fails)
	}
	return within, faults
}
