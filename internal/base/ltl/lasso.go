package ltl

import "slices"

// Lasso is an infinite word: after its last letter it goes on with the one at Loop, for ever.
type Lasso struct {
	Letters []Letter
	Loop    int // less than len(Letters)
}

// Satisfies reports whether the formula is true at the start of the word.
func (w Lasso) Satisfies(f *Formula) bool { return w.Truth(f)[0] }

// Truth says for each place in the word whether the formula is true from there on.
func (w Lasso) Truth(f *Formula) []bool {
	switch f.Op {
	case OpAtom:
		truth := w.everywhere(false)
		for i, letter := range w.Letters {
			truth[i] = letter.Has(f.Atom)
		}
		return truth
	case OpNot:
		return negated(w.Truth(f.Args[0]))
	case OpAnd:
		return w.unanimous(f.Args, true)
	case OpOr:
		return w.unanimous(f.Args, false)
	case OpAlways:
		return negated(w.until(w.everywhere(true), negated(w.Truth(f.Args[0]))))
	case OpEventually:
		return w.until(w.everywhere(true), w.Truth(f.Args[0]))
	case OpUntil:
		return w.until(w.Truth(f.Args[0]), w.Truth(f.Args[1]))
	}
	panic(unknownOperator)
}

func (w Lasso) everywhere(truth bool) []bool { return slices.Repeat([]bool{truth}, len(w.Letters)) }

func negated(truth []bool) []bool {
	for i := range truth {
		truth[i] = !truth[i]
	}
	return truth
}

// unanimous gives the value where all the formulas have it, and its opposite elsewhere.
func (w Lasso) unanimous(formulas []*Formula, value bool) []bool {
	result := w.everywhere(value)
	for _, f := range formulas {
		for i, truth := range w.Truth(f) {
			if truth != value {
				result[i] = truth
			}
		}
	}
	return result
}

// until goes backwards twice. The first pass is right at the start of the loop, from which it sees all of the loop.
// The second begins with that.
func (w Lasso) until(meanwhile, goal []bool) []bool {
	truth := w.everywhere(false)
	for range 2 {
		later := truth[w.Loop]
		for i := len(truth) - 1; i >= 0; i-- {
			truth[i] = goal[i] || meanwhile[i] && later
			later = truth[i]
		}
	}
	return truth
}
