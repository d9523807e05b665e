package reference

import (
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// A temporal property is violated if some fair execution satisfies its negation. The search for one walks the states
// while it carries what the rest of the execution still owes to that negation.

// formula has no quantifier, and no negation but inside its atoms.
type formula struct {
	form  form
	truth []bool     // of an atom, in each state
	parts []*formula // two for until and release
}

type form uint8

const (
	atom    form = iota
	allOf        // true if it has no parts
	anyOf        // false if it has no parts
	until        // the second part comes, and the first holds before it
	release      // the second part holds up to and including a state where the first does, or for ever
)

// dual is the form of a negation, given that the parts are negated too.
var dual = map[form]form{allOf: anyOf, anyOf: allOf, until: release, release: until}

func (f *formula) negated() *formula {
	if f.form == atom {
		return &formula{truth: mapped(f.truth, func(isTrue bool) bool { return !isTrue })}
	}
	return joined(dual[f.form], mapped(f.parts, (*formula).negated)...)
}

func joined(form form, parts ...*formula) *formula { return &formula{form: form, parts: parts} }
func eventually(f *formula) *formula               { return joined(until, joined(allOf), f) }
func always(f *formula) *formula                   { return joined(release, joined(anyOf), f) }
func implies(a, b *formula) *formula               { return joined(anyOf, a.negated(), b) }

// asFormula states a liveness property as a temporal one.
func asFormula(liveness *ir.Property) *ir.Formula {
	sides := []*ir.Formula{{Op: ir.Atom, Cond: liveness.Cond}, {Op: ir.Atom, Cond: liveness.Goal}}
	claim := &ir.Formula{Op: ir.LeadsTo, Args: sides}
	for _, binding := range slices.Backward(liveness.Over) {
		claim = &ir.Formula{Op: ir.ForAll, Binding: binding, Args: []*ir.Formula{claim}}
	}
	return claim
}

// grounder writes out quantifiers, and evaluates each atom in every state.
type grounder struct {
	*space
	firstFault int // the first state in which an atom faults, or the number of states
}

func (g *grounder) ground(f *ir.Formula, names scope) *formula {
	part := func(i int) *formula { return g.ground(f.Args[i], names) }
	parts := func() []*formula { return mapped(upTo(len(f.Args)), part) }
	instances := func() []*formula {
		return mapped(names.eval(f.Domain).items, func(v value) *formula { return g.ground(f.Args[0], names.bind(f.Local, v)) })
	}
	switch f.Op {
	case ir.Atom:
		return g.atom(f.Cond, names)
	case ir.Not:
		return part(0).negated()
	case ir.And:
		return joined(allOf, parts()...)
	case ir.Or:
		return joined(anyOf, parts()...)
	case ir.Implies:
		return implies(part(0), part(1))
	case ir.Always:
		return always(part(0))
	case ir.Eventually:
		return eventually(part(0))
	case ir.Until:
		return joined(until, part(0), part(1))
	case ir.LeadsTo:
		return always(implies(part(0), eventually(part(1))))
	case ir.ForAll:
		return joined(allOf, instances()...)
	case ir.Exists:
		return joined(anyOf, instances()...)
	}
	panic("the reference lacks a form of formula")
}

func (g *grounder) atom(cond *ir.Expr, names scope) *formula {
	made := &formula{}
	for i, candidate := range g.states {
		names.now = candidate
		isTrue, faulted := names.try(cond)
		if faulted {
			g.firstFault = min(g.firstFault, i)
		}
		made.truth = append(made.truth, isTrue)
	}
	return made
}

// temporal gives a length only to a fault, since a loop need not be the shortest.
func (s *space) temporal(claim *ir.Formula) Finding {
	g := &grounder{space: s, firstFault: len(s.states)}
	negation := g.ground(claim, s.at(nil)).negated()
	switch {
	case g.firstFault < len(s.states):
		return violated(s.depth[g.firstFault])
	case s.canSatisfy(negation):
		return violated(NoTrace)
	case s.hasStep(func(e edge) bool {
		return e.outcome == cut && (e.enablesDuty() || e.cause == byRule && e.rule.Kind != ir.Input)
	}):
		return unknown
	default:
		return holds
	}
}

// obligations is a set of formulas, with one bit for each.
type obligations uint64

const maxObligations = 64

// way is one way to make formulas true from some state on.
type way struct {
	next    obligations // what must be true from the next state on
	putsOff obligations // the untils among those, whose goal this state does not supply
}

// tableau numbers the formulas that can be owed.
type tableau struct{ owed []*formula }

func (t *tableau) bit(f *formula) obligations {
	if !slices.Contains(t.owed, f) {
		t.owed = append(t.owed, f)
	}
	if len(t.owed) > maxObligations {
		panic("the formula is too large for the reference")
	}
	return 1 << slices.Index(t.owed, f)
}

// ways lists the ways to make a formula true from the given state on.
func (t *tableau) ways(f *formula, state int) []way {
	var found []way
	switch f.form {
	case atom:
		if f.truth[state] {
			found = []way{{}}
		}
	case allOf:
		found = []way{{}}
		for _, part := range f.parts {
			found = both(found, t.ways(part, state))
		}
	case anyOf:
		for _, part := range f.parts {
			found = either(found, t.ways(part, state))
		}
	case until:
		later := []way{{next: t.bit(f), putsOff: t.bit(f)}}
		found = either(t.ways(f.parts[1], state), both(t.ways(f.parts[0], state), later))
	case release:
		later := []way{{next: t.bit(f)}}
		found = both(t.ways(f.parts[1], state), either(t.ways(f.parts[0], state), later))
	}
	return found
}

func both(first, second []way) []way {
	var found []way
	for _, a := range first {
		found = either(found, mapped(second, func(b way) way { return way{a.next | b.next, a.putsOff | b.putsOff} }))
	}
	return found
}

// either joins two lists, and leaves out each way that asks for all that another does.
func either(found, more []way) []way {
	asksNoMore := func(a, b way) bool { return a.next&^b.next == 0 && a.putsOff&^b.putsOff == 0 }
	for _, added := range more {
		if !slices.ContainsFunc(found, func(old way) bool { return asksNoMore(old, added) }) {
			found = append(filtered(found, func(old way) bool { return !asksNoMore(added, old) }), added)
		}
	}
	return found
}

// waysOfAll lists the ways to meet a set of obligations.
func (t *tableau) waysOfAll(owed obligations, state int) []way {
	found := []way{{}}
	for i, f := range t.owed {
		if owed>>i&1 != 0 {
			found = both(found, t.ways(f, state))
		}
	}
	return found
}

// reading is all that the ways to meet some obligations depend on.
type reading struct {
	atoms string
	owed  obligations
}

// appendTruths appends the truth of each atom in a state.
func (f *formula) appendTruths(truths []byte, state int) []byte {
	if f.form == atom {
		return strconv.AppendBool(truths, f.truth[state])
	}
	for _, part := range f.parts {
		truths = part.appendTruths(truths, state)
	}
	return truths
}

// canSatisfy reports whether the formula is true of some fair execution.
func (s *space) canSatisfy(f *formula) bool {
	if f.form == anyOf {
		return slices.ContainsFunc(f.parts, s.canSatisfy)
	}
	type vertex struct {
		state int
		owed  obligations
	}
	var (
		t        tableau
		vertices numbering[vertex]
		paired   fairGraph
	)
	for i := range s.initial {
		vertices.number(vertex{i, t.bit(f)})
	}
	system := s.fairGraph()
	known := map[reading][]way{}
	for _, here := range vertices.all() {
		asked := reading{atoms: string(f.appendTruths(nil, here.state)), owed: here.owed}
		if _, isKnown := known[asked]; !isKnown {
			known[asked] = t.waysOfAll(here.owed, here.state)
		}
		var arcs []arc
		for _, choice := range known[asked] {
			for _, move := range system.arcs[here.state] {
				arcs = append(arcs, arc{to: vertices.number(vertex{move.to, choice.next}), meets: move.meets, putsOff: choice.putsOff})
			}
		}
		paired.arcs = append(paired.arcs, arcs)
		paired.enabled = append(paired.enabled, system.enabled[here.state])
	}
	return paired.hasFairLoop(upTo(len(vertices.items)))
}
