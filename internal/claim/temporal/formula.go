// Package temporal writes out the quantifiers of a temporal property for one instance. What is left is a formula of
// package ltl, whose atoms are conditions on one state.
package temporal

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// maxParts is the most parts that a formula may have once its quantifiers are written out.
const maxParts = 1 << 16

var errTooManyParts = fmt.Errorf("it has more than %d parts once its quantifiers are written out, which is the limit", maxParts)

// Formula is a temporal property of one instance.
type Formula struct {
	Root  *Part
	Atoms []*Part // by their numbers
}

// Part is a part of the spec's formula, under one choice of values for the quantifiers around it.
type Part struct {
	Source *ir.Formula
	Names  Names
	Parts  []*Part // its arguments; of a quantifier, its body for each value
	Atom   int     // of an atom: its number
}

// WriteOut evaluates the sets of a formula's quantifiers. The error is a limit, or a fault in one of those sets.
func WriteOut(ev *eval.Evaluator, source *ir.Formula) (*Formula, error) {
	w := &writer{domains: newDomains(ev)}
	root, err := w.part(source, nil)
	if err != nil {
		return nil, err
	}
	return &Formula{Root: root, Atoms: w.atoms}, nil
}

type writer struct {
	domains
	atoms []*Part
	parts int
}

func (w *writer) part(source *ir.Formula, names Names) (*Part, error) {
	w.parts++
	if w.parts > maxParts {
		return nil, errTooManyParts
	}
	part := &Part{Source: source, Names: names}
	if source.Op == ir.Atom {
		part.Atom = len(w.atoms)
		w.atoms = append(w.atoms, part)
	}
	scopes := []Names{names}
	if part.IsQuantifier() {
		var err error
		if scopes, err = w.extend(names, source.Binding); err != nil {
			return nil, err
		}
	}
	for _, scope := range scopes {
		for _, arg := range source.Args {
			inner, err := w.part(arg, scope)
			if err != nil {
				return nil, err
			}
			part.Parts = append(part.Parts, inner)
		}
	}
	return part, nil
}

// IsQuantifier reports whether the part is a forall or an exists.
func (p *Part) IsQuantifier() bool { return p.Source.Op == ir.ForAll || p.Source.Op == ir.Exists }

// LTL returns the part's meaning, with the atoms numbered as in the whole formula.
func (p *Part) LTL() *ltl.Formula { return p.numbered(func(atom int) int { return atom }) }

func (p *Part) numbered(number func(atom int) int) *ltl.Formula {
	args := make([]*ltl.Formula, len(p.Parts))
	for i, part := range p.Parts {
		args[i] = part.numbered(number)
	}
	switch p.Source.Op {
	case ir.Atom:
		return ltl.Atom(number(p.Atom))
	case ir.Not:
		return ltl.Not(args[0])
	case ir.And, ir.ForAll:
		return ltl.And(args...)
	case ir.Or, ir.Exists:
		return ltl.Or(args...)
	case ir.Implies:
		return ltl.Implies(args[0], args[1])
	case ir.Always:
		return ltl.Always(args[0])
	case ir.Eventually:
		return ltl.Eventually(args[0])
	case ir.Until:
		return ltl.Until(args[0], args[1])
	case ir.LeadsTo:
		return ltl.LeadsTo(args[0], args[1])
	}
	panic("temporal: unknown form of formula")
}

// Reader evaluates a formula's atoms in the state that an evaluator sees.
type Reader struct {
	atoms   []*Part
	binders []func()
	tests   []func() (bool, *eval.Fault)
	letter  ltl.Letter
}

// NewReader compiles the atoms.
func (f *Formula) NewReader(ev *eval.Evaluator) *Reader {
	r := &Reader{atoms: f.Atoms, letter: ltl.NewLetter(len(f.Atoms))}
	compiled := map[*ir.Expr]func() (bool, *eval.Fault){}
	for _, atom := range f.Atoms {
		cond := atom.Source.Cond
		if compiled[cond] == nil {
			compiled[cond] = ev.Cond(cond)
		}
		r.binders = append(r.binders, atom.Names.Binder(ev))
		r.tests = append(r.tests, compiled[cond])
	}
	return r
}

// Read says which atoms are true, or else which is the first to fault. The letter is good until the next call.
func (r *Reader) Read() (_ ltl.Letter, faulting *Part, _ *eval.Fault) {
	clear(r.letter)
	for atom, test := range r.tests {
		r.binders[atom]()
		holds, fault := test()
		if fault != nil {
			return nil, r.atoms[atom], fault
		}
		if holds {
			r.letter.Set(atom)
		}
	}
	return r.letter, nil, nil
}
