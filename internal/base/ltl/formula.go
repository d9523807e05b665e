// Package ltl is linear temporal logic without "next", over numbered atoms. It knows no spec.
//
// A formula has two meanings here, which tests hold to each other. Lasso.Truth is the direct one, on a word that ends
// in a loop. Translate gives an automaton that accepts just the words of which the formula is true.
package ltl

import (
	"fmt"
	"strings"
)

// Op is the outermost operator of a formula.
type Op uint8

// The operators. And and Or take any number of arguments, so And() is true and Or() is false.
const (
	OpAtom Op = iota
	OpNot
	OpAnd
	OpOr
	OpAlways
	OpEventually
	OpUntil // the strong one: the second argument must come true
)

// Formula is a tree of operators. Nothing changes it once it is built.
type Formula struct {
	Op   Op
	Atom int // of an OpAtom: its number, from 0
	Args []*Formula
}

// Atom is true where the atom with that number is.
func Atom(number int) *Formula { return &Formula{Op: OpAtom, Atom: number} }

// Not is true where f is not.
func Not(f *Formula) *Formula { return apply(OpNot, f) }

// And is true where all its arguments are.
func And(args ...*Formula) *Formula { return apply(OpAnd, args...) }

// Or is true where one of its arguments is.
func Or(args ...*Formula) *Formula { return apply(OpOr, args...) }

// Implies is true where the premise is false or the conclusion true.
func Implies(premise, conclusion *Formula) *Formula { return Or(Not(premise), conclusion) }

// Always is true where f is true from there on.
func Always(f *Formula) *Formula { return apply(OpAlways, f) }

// Eventually is true where f is true there or later.
func Eventually(f *Formula) *Formula { return apply(OpEventually, f) }

// Until is true where goal is true there or later, and meanwhile is true before that.
func Until(meanwhile, goal *Formula) *Formula { return apply(OpUntil, meanwhile, goal) }

// LeadsTo is true where, from there on, each premise is followed by the goal, at once or later.
func LeadsTo(premise, goal *Formula) *Formula { return Always(Implies(premise, Eventually(goal))) }

func apply(op Op, args ...*Formula) *Formula { return &Formula{Op: op, Args: args} }

// String writes the formula as Spin reads it, with atoms named p0, p1 and so on.
func (f *Formula) String() string {
	args := make([]string, len(f.Args))
	for i, arg := range f.Args {
		args[i] = "(" + arg.String() + ")"
	}
	joined := func(separator, ifNone string) string {
		if len(args) == 0 {
			return ifNone
		}
		return strings.Join(args, separator)
	}
	switch f.Op {
	case OpAtom:
		return fmt.Sprint("p", f.Atom)
	case OpNot:
		return "!" + args[0]
	case OpAnd:
		return joined(" && ", "true")
	case OpOr:
		return joined(" || ", "false")
	case OpAlways:
		return "[]" + args[0]
	case OpEventually:
		return "<>" + args[0]
	case OpUntil:
		return args[0] + " U " + args[1]
	}
	panic(unknownOperator)
}

const unknownOperator = "ltl: unknown operator"

// Letter says which atoms are true at one moment. It has a bit for each.
type Letter []uint8

// NewLetter returns a letter in which that many atoms are false.
func NewLetter(atoms int) Letter { return make(Letter, (atoms+7)/8) }

// Set makes an atom true.
func (l Letter) Set(atom int) { l[atom/8] |= 1 << (atom % 8) }

// Has reports whether an atom is true.
func (l Letter) Has(atom int) bool { return l[atom/8]>>(atom%8)&1 != 0 }
