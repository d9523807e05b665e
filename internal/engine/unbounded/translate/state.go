package translate

import (
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// state is a state of the whole system: a base, and what one node's step has changed so far.
type state struct {
	base *base

	actor   term               // the node that takes the step
	written map[*ir.Var]*value // the actor's variables, and the global ones
	bags    map[*ir.Message][]member
	down    func(node term) term

	quiet term // once it has been asked for
}

// base is what the states before and after a step share. Its parts are any that have the right type, and are made
// when they are first read, so that a variable without a translation harms only what depends on it.
type base struct {
	node term // the variable that the values of vars are functions of
	vars map[*ir.Var]*value
	bags map[*ir.Message][]member
}

func (t *translator) newState() *state {
	return &state{
		base:    &base{t.Var(t.Node), map[*ir.Var]*value{}, map[*ir.Message][]member{}},
		written: map[*ir.Var]*value{}, bags: map[*ir.Message][]member{},
		down: func(term) term { return t.False },
	}
}

func (s *state) clone() *state {
	return &state{base: s.base, actor: s.actor, written: maps.Clone(s.written), bags: maps.Clone(s.bags), down: s.down}
}

// read returns a variable of a node or, for no node, a global one.
func (t *translator) read(s *state, v *ir.Var, node term) *value {
	written := s.written[v]
	if written != nil && (v.Global || node == s.actor) {
		return written
	}
	if s.base.vars[v] == nil {
		s.base.vars[v] = t.anyVariable(v, s.base.node)
	}
	if v.Global {
		return s.base.vars[v]
	}
	old := t.with(s.base.vars[v], s.base.node, node)
	if written == nil {
		return old
	}
	return t.either(t.Eq(node, s.actor), written, old)
}

func (t *translator) anyVariable(v *ir.Var, node term) (content *value) {
	args := []term{node}
	if v.Global {
		args = nil
	}
	t.define("The type of "+v.Name, func() term {
		content = t.anyPiece(v.Name, v.Type, args, t.Ghosts.HoldsVar(v), t.Undefinable[Ghost{Var: v}])
		return t.Forall(args, t.Implies(t.plays(node, v.Role), t.Or(content.undefined, t.within(content, v.Type))))
	})
	return content
}

// anyPiece is anyValue for a variable or a message's field, which may be a ghost.
func (t *translator) anyPiece(name string, of *ir.Type, args []term, held, undefinable bool) *value {
	switch {
	case !held:
		return t.blank(of).withUndefined(t.True)
	case undefinable:
		return t.anyValue(name, of, args).withUndefined(t.function(name+".undefined", smt.Bool, args))
	}
	return t.anyValue(name, of, args)
}

func (t *translator) anyMessage(name string, kind *ir.Message, from, to term, args []term) *value {
	message := t.newValue(value{kind: ir.MessageType, fields: []*value{t.node(from), t.node(to)}})
	for i, field := range kind.Fields {
		item := t.anyPiece(name+"."+field.Name, field.Type, args, t.Ghosts.HoldsField(kind, i), t.Undefinable[Ghost{Field: field}])
		message.fields = append(message.fields, item)
	}
	return message
}

func messageType(kind *ir.Message) *ir.Type { return &ir.Type{Kind: ir.MessageType, Message: kind} }

// bag returns the messages of a kind that are in transit.
func (t *translator) bag(s *state, kind *ir.Message) []member {
	if changed, ok := s.bags[kind]; ok {
		return changed
	}
	if _, made := s.base.bags[kind]; !made {
		s.base.bags[kind] = []member{t.anyBag(kind)}
	}
	return s.base.bags[kind]
}

// anyBag has a sort of its own for the messages, so that two with equal contents are still two.
func (t *translator) anyBag(kind *ir.Message) member {
	sort, from, to := t.Messages(kind.Name)
	id := t.Var(sort)
	bag := member{Family: theory.Family{Vars: []term{id}}}
	bag.Guard = t.function(kind.Name+".in_transit", smt.Bool, bag.Vars)
	t.define("The fields of "+kind.Name, func() term {
		bag.element = t.anyMessage(kind.Name, kind, t.Apply(from, id), t.Apply(to, id), bag.Vars)
		return t.Forall(bag.Vars, t.Implies(bag.Guard, t.within(bag.element, messageType(kind))))
	})
	if t.order(kind) == ir.Set {
		other := t.renamed(bag)
		twins := t.And(bag.Guard, other.Guard, t.alike(kind, bag.element, other.element))
		t.Define("A set holds each "+kind.Name+" once",
			t.Forall(slices.Concat(bag.Vars, other.Vars), t.Implies(twins, t.Same(bag.Vars, other.Vars))), bag.Guard.Symbol)
	}
	return bag
}

// crashBudget returns how many crashes an execution may have.
func (t *translator) crashBudget() *value {
	if budget, overridden := t.Config.Budgets[machine.Crash]; overridden || t.spec.Crashes == nil {
		return t.number(int64(budget))
	}
	return t.constant(t.spec.Crashes.Count)
}

// mayCrash returns the set of nodes that can crash.
func (t *translator) mayCrash() *value {
	if t.spec.Crashes == nil || t.spec.Crashes.Among == nil {
		return t.distinctSet(t.universe(nodeType))
	}
	return t.constant(t.spec.Crashes.Among)
}

// allowCrashes lets any nodes be down that the crashes so far can explain.
func (t *translator) allowCrashes(s *state) {
	budget := t.crashBudget()
	if budget.word == t.Number(0) {
		return
	}
	t.define("No more nodes are down than can crash", func() term {
		isDown := t.function("down", smt.Bool, []term{s.base.node})
		s.down = func(node term) term { return t.Apply(isDown.Symbol, node) }
		down := t.nodesWhere(s.down)
		return t.And(t.subset(down, t.mayCrash()), t.atMost(t.howMany(down.members), budget))
	})
}

// offers says that a node is in a position to take a rule, whatever its guard.
func (t *translator) offers(rule *ir.Rule, node term) term {
	return t.And(t.plays(node, rule.Role), t.Eq(t.state.down(node), t.Truth(rule.Restart)))
}

// quiet says that no action or receive is enabled.
func (t *translator) quiet() term {
	if t.state.quiet != nil {
		return t.state.quiet
	}
	self, locals := t.self, t.locals
	t.locals = map[*ir.Local]*value{}
	busy := t.False
	for _, rule := range t.spec.Rules {
		if rule.Kind != ir.Input {
			busy = t.Or(busy, t.enabledSomewhere(rule))
		}
	}
	t.self, t.locals = self, locals
	t.state.quiet = t.Not(busy)
	return t.state.quiet
}

func (t *translator) enabledSomewhere(rule *ir.Rule) term {
	guarded := func() term { return t.And(t.offers(rule, t.self), t.Or(t.test(rule.When))) }
	var enabled term
	if rule.Kind == ir.Receive {
		enabled = t.some(t.bag(t.state, rule.Message), func(message *value) term {
			t.self = message.fields[receiverItem].word
			t.bindMessage(rule.Params, rule.Sender, message)
			return guarded()
		})
	} else {
		t.self = t.Var(t.Node)
		arguments := t.tuples(ir.RecordType, mapped(rule.Params, func(param *ir.Local) *ir.Type { return param.Type }))
		enabled = t.Exists([]term{t.self}, t.some(arguments, func(args *value) term {
			t.bindAll(rule.Params, args.fields)
			return guarded()
		}))
	}
	mayWait := rule.Kind == ir.Receive && t.order(rule.Message) != ir.Unordered
	if mayWait || slices.ContainsFunc(t.spec.Channels, (*ir.Channel).Blocks) {
		// The guard is not all: a message may be behind another or change nothing, and a send may be refused.
		return t.And(enabled, t.function(rule.Name+".goes_through", smt.Bool, nil))
	}
	return enabled
}

func (t *translator) bindMessage(params []*ir.Local, sender *ir.Local, message *value) {
	t.bindAll(params, message.fields[firstField:])
	if sender != nil {
		t.locals[sender] = message.fields[senderItem]
	}
}
