// Package sat builds boolean circuits and searches for inputs that make some of their wires true.
//
// The search is conflict-driven clause learning. It is deterministic, keeps no global state, and can be stopped
// at any time, which is what a checker with workers and budgets needs of it. gophersat, the usual choice in Go,
// can neither be stopped nor be run on two goroutines, since its solvers share a buffer.
package sat

import (
	"errors"
	"slices"
)

// Lit is a wire of a circuit, or its negation. The zero value is False.
type Lit uint32

// The constants.
const (
	False Lit = iota
	True
)

// Not returns the negation.
func (l Lit) Not() Lit { return l ^ 1 }

// A literal is a wire's number, followed by one bit that says whether it is negated.
func (l Lit) wire() int { return int(l >> 1) }
func (l Lit) sign() Lit { return l & 1 }

const negated Lit = 1

func literal(wire int, sign Lit) Lit { return Lit(wire<<1) | sign }

// Const returns True or False.
func Const(b bool) Lit {
	if b {
		return True
	}
	return False
}

// gate is the conjunction of two literals. An input has none.
type gate struct {
	a, b   Lit
	users  int32
	loaded bool // the solver has its clauses
}

func (g *gate) isInput() bool { return g.a == False }

// Circuit is a set of inputs and of gates over them. Equal gates are shared.
type Circuit struct {
	gates  []gate
	known  map[[2]Lit]Lit
	solver *solver
	model  []bool // by wire, after a Solve that succeeded
}

// New returns an empty circuit.
func New() *Circuit {
	return &Circuit{gates: []gate{{loaded: true}}, known: map[[2]Lit]Lit{}, solver: newSolver()}
}

// Size returns the number of inputs and gates.
func (c *Circuit) Size() int { return len(c.gates) }

// DeadEnds returns how many partial assignments the searches so far have ruled out.
func (c *Circuit) DeadEnds() int64 { return c.solver.conflicts }

// Bytes estimates the memory in use.
func (c *Circuit) Bytes() int64 {
	const perGate, perVariable, perWord = 64, 160, 16
	return int64(len(c.gates))*perGate + int64(len(c.solver.level))*perVariable + int64(len(c.solver.arena))*perWord
}

// Input returns a new wire that the search is free to set. It is false where nothing depends on it.
func (c *Circuit) Input() Lit { return c.add(gate{}) }

func (c *Circuit) add(g gate) Lit {
	c.gates = append(c.gates, g)
	return Lit(len(c.gates)-1) << 1
}

// And returns the conjunction, which is True of no literals.
func (c *Circuit) And(lits ...Lit) Lit {
	if slices.Contains(lits, False) {
		return False
	}
	all := True
	for _, l := range lits {
		all = c.and(all, l)
	}
	return all
}

// Or returns the disjunction, which is False of no literals.
func (c *Circuit) Or(lits ...Lit) Lit {
	none := True
	for _, l := range lits {
		none = c.and(none, l.Not())
	}
	return none.Not()
}

// Implies returns a wire that is true unless a is true and b false.
func (c *Circuit) Implies(a, b Lit) Lit { return c.and(a, b.Not()).Not() }

// If returns a wire that equals then where test is true, and otherwise elsewhere.
func (c *Circuit) If(test, then, otherwise Lit) Lit {
	if then == otherwise {
		return then
	}
	return c.Or(c.and(test, then), c.and(test.Not(), otherwise))
}

func (c *Circuit) and(a, b Lit) Lit {
	a, b = min(a, b), max(a, b)
	switch {
	case a == False || a == b.Not():
		return False
	case a == True || a == b:
		return b
	}
	out, ok := c.known[[2]Lit{a, b}]
	if !ok {
		out = c.add(gate{a: a, b: b})
		c.known[[2]Lit{a, b}] = out
		c.gates[a.wire()].users++
		c.gates[b.wire()].users++
	}
	return out
}

// Solve reports whether some inputs make all the goals true; Value then tells which. It calls poll many times
// a second, and gives up with its error. What one search learns serves the next.
func (c *Circuit) Solve(poll func() error, goals ...Lit) (bool, error) {
	if slices.Contains(goals, False) {
		return false, nil
	}
	c.solver.grow(len(c.gates))
	if err := poll(); err != nil {
		return false, err
	}
	c.load(goals)
	defer c.solver.backtrack(0)
	if found, err := c.solver.search(poll, goals); !found {
		return false, err
	}
	c.model = c.model[:0]
	for wire, g := range c.gates {
		if g.isInput() {
			c.model = append(c.model, c.solver.values[wire<<1] == isTrue)
		} else {
			c.model = append(c.model, c.Value(g.a) && c.Value(g.b))
		}
	}
	if slices.ContainsFunc(goals, func(goal Lit) bool { return !c.Value(goal) }) {
		return false, errors.New("internal error: the search found inputs that miss a goal")
	}
	return true, nil
}

// Value returns a literal's value under the inputs that Solve last found. The literal must be older than that call.
func (c *Circuit) Value(l Lit) bool { return c.model[l.wire()] != (l.sign() == negated) }

// load gives the solver the gates that the goals depend on, and no others.
func (c *Circuit) load(goals []Lit) {
	pending := slices.Clone(goals)
	for len(pending) > 0 {
		out := pending[len(pending)-1] &^ 1
		pending = pending[:len(pending)-1]
		g := &c.gates[out.wire()]
		if g.loaded {
			continue
		}
		g.loaded = true
		c.solver.order.push(out.wire())
		if g.isInput() {
			continue
		}
		inputs := c.conjuncts(g)
		anyFalse := []Lit{out}
		for _, in := range inputs {
			c.solver.addClause(out.Not(), in)
			anyFalse = append(anyFalse, in.Not())
		}
		c.solver.addClause(anyFalse...)
		pending = append(pending, inputs...)
	}
}

// conjuncts looks through the gates that only g uses, so that a chain of them becomes one wide gate.
func (c *Circuit) conjuncts(g *gate) []Lit {
	inputs := []Lit{g.a, g.b}
	for i := 0; i < len(inputs); {
		if inner := &c.gates[inputs[i].wire()]; inputs[i]&1 == 0 && inner.users == 1 && !inner.isInput() && !inner.loaded {
			inputs[i] = inner.a
			inputs = append(inputs, inner.b)
		} else {
			i++
		}
	}
	return inputs
}
