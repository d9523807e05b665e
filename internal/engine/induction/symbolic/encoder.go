// Package symbolic evaluates a spec on all states at once. Where package eval computes a value, it builds a circuit
// whose inputs choose the state. The two must agree on every value and on every fault.
package symbolic

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/sat"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// The limits on one circuit.
const (
	maxGates = 1 << 22
	maxWork  = 1 << 25
)

const workPerPoll = 1024

// Encoder builds the circuit of one question about an instance. Its methods must be called inside Try.
type Encoder struct {
	*sat.Circuit
	machine *machine.Machine
	poll    func() error

	state  *State // what expressions read
	root   int    // an instance has several roots only if nothing after the first state tells them apart
	self   int
	locals map[*ir.Local]*Term
	body   *body // of the rule that is being run, if one is

	// Faults are collected in nested scopes; see faultsOf.
	fault       sat.Lit   // what the innermost has evaluated so far faults
	outerFaults []sat.Lit // the same for those around it

	plain      *eval.Evaluator
	operations map[*ir.Expr]*operation
	work       int
	nextPoll   int
	at         ir.Span // what is being encoded, for a limit's message
}

// New returns an encoder that calls poll often, and stops with its error.
func New(m *machine.Machine, poll func() error) *Encoder {
	en := &Encoder{
		Circuit: sat.New(), machine: m, poll: poll, locals: map[*ir.Local]*Term{},
		plain: eval.New(m.Instance), operations: map[*ir.Expr]*operation{},
	}
	en.setRoot(m.Config.Roots[0])
	return en
}

func (en *Encoder) setRoot(root int) {
	en.root = root
	en.plain.SetRoot(root)
}

type stopped struct{ err error }

// Try runs a function that uses the encoder. An error, poll's or an *eval.Fault for a limit, cuts it short.
func (en *Encoder) Try(use func() error) (err error) {
	defer func() {
		problem := recover()
		if stop, ok := problem.(stopped); ok {
			err = stop.err
		} else if problem != nil {
			panic(problem)
		}
	}()
	return use()
}

// Possible reports whether the goals can be true together. If so, Decode gives an example.
func (en *Encoder) Possible(goals ...sat.Lit) bool {
	found, err := en.Solve(en.poll, goals...)
	stopOn(err)
	return found
}

func stopOn(err error) {
	if err != nil {
		panic(stopped{err})
	}
}

func (en *Encoder) giveUp(format string, args ...any) {
	stopOn(&eval.Fault{Span: en.at, Reason: fmt.Sprintf(format, args...), Limit: true})
}

// spend accounts for one piece of work.
func (en *Encoder) spend() { en.spendOn(1) }

func (en *Encoder) spendOn(pieces int) {
	en.work += pieces
	if en.work > maxWork || en.Size() > maxGates {
		en.giveUp("this has too many cases to consider at once; use fewer nodes or smaller types")
	}
	if en.work >= en.nextPoll {
		en.nextPoll = en.work + workPerPoll
		stopOn(en.poll())
	}
}

// Bytes estimates the memory in use. Terms are not tracked, so each piece of work counts as one that is still held.
func (en *Encoder) Bytes() int64 {
	const perPiece = 96
	return en.Circuit.Bytes() + int64(en.work)*perPiece
}

// fits stops if something has more cases than a set may have elements.
func (en *Encoder) fits(cases int) {
	if cases > value.MaxItems {
		en.giveUp("this has more than %d possible values or elements, which is the limit", value.MaxItems)
	}
}

// Test returns when a condition is true in a state, and when it faults. One that faults is not true.
func (en *Encoder) Test(e *ir.Expr, s *State) (holds, faults sat.Lit) {
	if e == nil {
		return sat.True, sat.False
	}
	outer := en.state
	en.state = s
	faults = en.faultsOf(func() { holds = en.cond(e) })
	en.state = outer
	return en.And(holds, faults.Not()), faults
}

// Within returns when a state is within all bounds, and when any of them faults.
func (en *Encoder) Within(s *State) (within, faults sat.Lit) {
	within = sat.True
	for _, bound := range en.machine.Spec.Bounds {
		holds, fault := en.Test(bound.Cond, s)
		within = en.And(within, holds)
		faults = en.Or(faults, fault)
	}
	return within, faults
}

func (en *Encoder) failIf(when sat.Lit) { en.fault = en.Or(en.fault, when) }

// faultsOf returns when an evaluation faults, and keeps that from the caller's faults.
func (en *Encoder) faultsOf(evaluate func()) sat.Lit {
	depth := len(en.outerFaults)
	en.outerFaults = append(en.outerFaults, en.fault)
	en.fault = sat.False
	evaluate()
	inner := en.fault
	en.fault = en.outerFaults[depth]
	en.outerFaults = en.outerFaults[:depth]
	return inner
}

// under runs an evaluation that happens only where the guard is true.
func (en *Encoder) under(guard sat.Lit, evaluate func()) {
	if guard != sat.False {
		en.failIf(en.And(guard, en.faultsOf(evaluate)))
	}
}

// tally returns, for each n up to most, when exactly n of the literals are true.
func (en *Encoder) tally(lits []sat.Lit, most int) []sat.Lit {
	en.spendOn(most)
	atLeast := make([]sat.Lit, most+2)
	atLeast[0] = sat.True
	for i, l := range lits {
		for n := min(i, most) + 1; n > 0; n-- {
			en.spend()
			atLeast[n] = en.Or(atLeast[n], en.And(atLeast[n-1], l))
		}
	}
	exactly := make([]sat.Lit, most+1)
	for n := range exactly {
		exactly[n] = en.And(atLeast[n], atLeast[n+1].Not())
	}
	return exactly
}

// fewerThan returns when fewer than n of the literals are true.
func (en *Encoder) fewerThan(lits []sat.Lit, n int) sat.Lit {
	if n > len(lits) {
		return sat.True
	}
	return en.Or(en.tally(lits, n)[:n]...)
}

// pick returns literals of which the inputs make one true, among those that are offered, unless none is.
func (en *Encoder) pick(offered []sat.Lit) []sat.Lit {
	later := make([]sat.Lit, len(offered)+1)
	for i := len(offered) - 1; i >= 0; i-- {
		later[i] = en.Or(later[i+1], offered[i])
	}
	picked := make([]sat.Lit, len(offered))
	open := sat.True
	for i := range offered {
		en.spend()
		takes := en.And(offered[i], en.And(later[i+1], en.Input()).Not())
		picked[i] = en.And(open, takes)
		open = en.And(open, takes.Not())
	}
	return picked
}

// pickOneOf returns n literals of which the inputs make exactly one true.
func (en *Encoder) pickOneOf(n int) []sat.Lit { return en.pick(slices.Repeat([]sat.Lit{sat.True}, n)) }

func mapped[A, B any](sources []A, convert func(A) B) []B {
	results := make([]B, len(sources))
	for i, source := range sources {
		results[i] = convert(source)
	}
	return results
}
