// Package theory says in first-order logic what is true of every finite set of nodes: of their numbers, of trees and
// rings, of paths in graphs, and of counts. It knows no spec.
//
// Each symbol has one intended meaning on a real instance, and each axiom is true under that meaning. So a query that
// is unsatisfiable has no real counterexample. The axioms cannot be complete, so a satisfiable one shows nothing.
package theory

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
)

// Term is a formula or a value.
type Term = *smt.Term

// Huge is the number of nodes or messages for which the magnitudes of symbols are given.
const Huge = 1 << 20

// World is the nodes of an instance of any size, with the symbols made so far and their axioms.
type World struct {
	*smt.Builder
	Node *smt.Sort
	N    Term

	// Actor is the node that takes the step, or nil. Its edges are kept apart from the rest of a graph.
	Actor Term

	axioms []*axiom
	costly map[*smt.Symbol]bool // see Subjects
	groups []group
	ends   map[*smt.Sort][]*smt.Symbol // for a sort of messages, the functions that give the sender and the receiver

	id, nodeAt *smt.Symbol
	components *smt.Sort
	tree       *Tree
	bases      map[smt.Template]*base
	baseList   []*base
	counts     map[smt.Template]*count
	countList  []*count
	functions  map[functionKey]*smt.Symbol
}

// Topics is a set of groups of axioms. More can prove more, and can also lead a solver astray.
type Topics uint

// The groups, and the usual sets of them.
const (
	Definitions Topics = 1 << iota // what defines each symbol but a count
	Sizes                          // what one count says of its members
	Parts                          // a part is no larger than the whole
	Majorities                     // large sets meet
	remainder                      // how one graph relates to another, and what few proofs need

	Basic = Definitions | Sizes
	Full  = Basic | Parts | Majorities | remainder
)

// axiom is given to a query that mentions all of its subjects. It is built when it is first needed.
type axiom struct {
	why      string
	topic    Topics
	subjects []*smt.Symbol
	build    func() Term
	formula  Term
}

// New returns a world of at least so many nodes.
func New(minNodes int) *World {
	b := smt.NewBuilder()
	w := &World{
		Builder: b, Node: b.Sort("Node"), N: b.Constant("N", smt.Int), ends: map[*smt.Sort][]*smt.Symbol{},
		bases: map[smt.Template]*base{}, counts: map[smt.Template]*count{}, functions: map[functionKey]*smt.Symbol{},
		costly: map[*smt.Symbol]bool{}, components: b.Sort("Component"),
	}
	w.N.Symbol.Magnitude = Huge
	w.groups = []group{{func(Term) Term { return w.True }, w.N}}
	w.Axiom("the smallest size", func() Term { return w.Le(w.Number(int64(minNodes)), w.N) }, w.N.Symbol)
	w.fullAxiom("there are N nodes", func() Term {
		return w.And(w.AtLeast(min(minNodes, 3), w.allNodes()), w.agrees(w.N, w.allNodes()))
	})
	w.declareNumbers()
	return w
}

// Axiom adds a fact for the queries that mention all of some symbols.
func (w *World) Axiom(why string, build func() Term, subjects ...*smt.Symbol) {
	w.axiomOn(Definitions, why, build, subjects...)
}

// Define adds what a spec says of some symbols of its own, for the queries that mention any of them.
func (w *World) Define(why string, fact Term, symbols ...*smt.Symbol) {
	for _, symbol := range symbols {
		w.axioms = append(w.axioms, &axiom{why: why, topic: Definitions, subjects: []*smt.Symbol{symbol}, formula: fact})
	}
}

func (w *World) fullAxiom(why string, build func() Term, subjects ...*smt.Symbol) {
	w.axiomOn(remainder, why, build, subjects...)
}

func (w *World) axiomOn(topic Topics, why string, build func() Term, subjects ...*smt.Symbol) {
	w.axioms = append(w.axioms, &axiom{why: "Axiom: " + why, topic: topic, subjects: subjects, build: build})
}

// AxiomsFor returns the axioms about the symbols of some facts, and about the symbols of those axioms in turn.
func (w *World) AxiomsFor(facts []smt.Fact, topics Topics) []smt.Fact {
	mentioned := map[*smt.Symbol]bool{}
	note := func(formula Term) {
		smt.Walk(func(t Term) bool { mentioned[t.Symbol] = true; return true }, formula)
	}
	for _, fact := range facts {
		note(fact.Formula)
	}
	var chosen []smt.Fact
	taken := map[Term]bool{w.True: true}
	for before := -1; before < len(chosen); {
		before = len(chosen)
		for _, a := range w.axioms {
			if a.topic&topics == 0 || slices.ContainsFunc(a.subjects, func(s *smt.Symbol) bool { return !mentioned[s] }) {
				continue
			}
			if a.formula == nil {
				a.formula = a.build()
			}
			if !taken[a.formula] {
				taken[a.formula] = true
				note(a.formula)
				chosen = append(chosen, smt.Fact{Why: a.why, Formula: a.formula})
			}
		}
	}
	return chosen
}

// Subjects lists the symbols of some formulas that bring axioms about paths, counts or the nodes' numbers with them.
func (w *World) Subjects(formulas ...Term) (subjects []*smt.Symbol) {
	smt.Walk(func(t Term) bool {
		if w.costly[t.Symbol] && !slices.Contains(subjects, t.Symbol) {
			subjects = append(subjects, t.Symbol)
		}
		return true
	}, formulas...)
	return subjects
}

// All says something of every node.
func (w *World) All(body func(a Term) Term) Term {
	a := w.Var(w.Node)
	return w.Forall([]Term{a}, body(a))
}

// Some says something of at least one node.
func (w *World) Some(body func(a Term) Term) Term {
	a := w.Var(w.Node)
	return w.Exists([]Term{a}, body(a))
}

func (w *World) all2(body func(a, b Term) Term) Term {
	v := w.Vars(w.Node, w.Node)
	return w.Forall(v, body(v[0], v[1]))
}

func (w *World) all3(body func(a, b, c Term) Term) Term {
	v := w.Vars(w.Node, w.Node, w.Node)
	return w.Forall(v, body(v[0], v[1], v[2]))
}

func (w *World) all4(body func(a, b, c, d Term) Term) Term {
	v := w.Vars(w.Node, w.Node, w.Node, w.Node)
	return w.Forall(v, body(v[0], v[1], v[2], v[3]))
}

// functionKey names a function that is defined by some terms.
type functionKey struct {
	name     string
	template smt.Template
}

// Least returns a value of v for which p is true and rank is least, if p is true of any. P must be true of finitely
// many, and rank must tell them apart.
func (w *World) Least(v, p, rank Term) Term {
	template, args := w.AbstractAll([]Term{v}, p, rank)
	key := functionKey{"least", template}
	if w.functions[key] == nil {
		least := w.Function(key.name, v.Sort, smt.SortsOf(args)...)
		w.functions[key] = least
		w.Axiom("a finite set that is not empty has a least element", func() Term {
			params, x := w.Vars(least.Params...), w.Vars(v.Sort)
			other := w.Fill(template, params, x)
			best := w.Fill(template, params, []Term{w.Apply(least, params...)})
			return w.Forall(slices.Concat(params, x), w.Implies(other[0], w.And(best[0], w.Le(best[1], other[1]))))
		}, least)
	}
	return w.Apply(w.functions[key], args...)
}
