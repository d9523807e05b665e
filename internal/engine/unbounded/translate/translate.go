// Package translate says in first-order logic what a spec does on any number of nodes. It knows no protocol.
//
// Every real state and step satisfies its formulas, once each symbol is given its intended meaning. Where that cannot
// be arranged, it gives up with an error that names the line.
package translate

import (
	"context"
	"errors"
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/theory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

type term = *smt.Term

// System is a spec on every number of nodes from its smallest, with any tree and any root.
type System struct {
	// Config gives the spec, and what overrides its constants, its network and its budgets. Its graph is ignored.
	Config machine.Config

	Ghosts      eval.Ghosts    // those that a state holds
	Undefinable map[Ghost]bool // those of them that may be undefined before a step
}

// Ghost is a ghost variable or a ghost field of a message. One of the two is set.
type Ghost struct {
	Var   *ir.Var
	Field *ir.Field
}

// Name returns the name that declares the ghost.
func (g Ghost) Name() string {
	if g.Var != nil {
		return g.Var.Name
	}
	return g.Field.Name
}

// Untranslatable is a place in a spec that has no translation.
type Untranslatable struct {
	Span ir.Span
	What string
}

func (u *Untranslatable) Error() string {
	return fmt.Sprintf("%s: a proof for all sizes cannot take %s", u.Span, u.What)
}

const tooLarge = "this, because its formula is too large"

// translator makes the formulas of one step, or of the initial states.
type translator struct {
	*theory.World
	System
	spec *ir.Spec

	root      term
	succ      *smt.Symbol
	hasRole   func(role int, node term) term
	roleNodes map[*ir.Role]term
	enums     map[*ir.Enum]*smt.Sort
	constants map[*ir.Const]*value
	declared  []*smt.Symbol // by function, in order

	// What the expression at hand is evaluated in.
	state  *state
	self   term
	locals map[*ir.Local]*value
	at     ir.Span

	// faults says when something evaluated so far has faulted. Evaluation goes on with values that mean nothing then.
	faults term

	// setupFaults says when a constant or a declared type has no value, so that the spec has no instance of that size.
	setupFaults term

	// undefinedOnce says when a ghost's declared value, or a ghost field of a send, is undefined. That makes the ghost
	// undefinable, as it does on one size, even if init replaces the value or the message never enters a channel.
	undefinedOnce map[Ghost][]term

	control
}

func newTranslator(ctx context.Context, system System) *translator {
	spec := system.Config.Spec
	t := &translator{
		World: theory.New(spec.MinNodes), System: system, spec: spec,
		roleNodes: map[*ir.Role]term{}, enums: map[*ir.Enum]*smt.Sort{}, constants: map[*ir.Const]*value{},
		locals: map[*ir.Local]*value{}, undefinedOnce: map[Ghost][]term{},
	}
	t.Stopped = func() error { return context.Cause(ctx) }
	t.root = t.Constant("root", t.Node)
	t.faults = t.False
	t.setupFaults = t.False
	t.control = control{path: t.True, returned: t.False, refused: t.False, refusedFirst: t.False}
	switch spec.Topology {
	case ir.Tree:
		t.Tree()
	case ir.Ring:
		t.succ = t.Ring()
	case ir.Complete:
	}
	return t
}

// try runs a translation, and returns why it gave up, if it did.
func (t *translator) try(translate func()) (err error) {
	defer func() {
		switch reason := recover().(type) {
		case nil:
		case *Untranslatable:
			err = reason
		case smt.Abort:
			err = reason.Cause
			if errors.Is(err, smt.ErrTooLarge) {
				err = &Untranslatable{t.at, tooLarge}
			}
		default:
			panic(reason)
		}
	}()
	translate()
	return nil
}

func (t *translator) giveUp(what string) { panic(&Untranslatable{t.at, what}) }

func (t *translator) failIf(condition term) { t.faults = t.Or(t.faults, condition) }

func (t *translator) noteUndefined(ghost Ghost, when term) {
	t.undefinedOnce[ghost] = append(t.undefinedOnce[ghost], t.Exists(t.scope, when))
}

// faultsOf returns when an evaluation faults, and keeps that apart from the faults so far.
func (t *translator) faultsOf(evaluate func()) term {
	outer := t.faults
	t.faults = t.False
	evaluate()
	inner := t.faults
	t.faults = outer
	return inner
}

// under evaluates something that can fault only where a condition is true.
func (t *translator) under(condition term, evaluate func()) {
	t.failIf(t.And(condition, t.Assuming(condition, t.faultsOf(evaluate))))
}

// function declares a symbol whose meaning the state or the step decides, and applies it.
func (t *translator) function(name string, result *smt.Sort, args []term) term {
	symbol := t.Function(name, result, smt.SortsOf(args)...)
	t.declared = append(t.declared, symbol)
	return t.Apply(symbol, args...)
}

// define runs build, and gives the fact that it returns to each query that mentions a function which it declared.
func (t *translator) define(why string, build func() term) {
	first := len(t.declared)
	fact := build()
	t.Define(why, fact, t.declared[first:]...)
}

func mapped[From, To any](list []From, change func(From) To) []To {
	changed := make([]To, len(list))
	for i, item := range list {
		changed[i] = change(item)
	}
	return changed
}
