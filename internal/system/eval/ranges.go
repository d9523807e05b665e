package eval

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// A range a..b is listed only where its elements are needed. Tests and measures look at its ends alone.

func (ev *Evaluator) integers(e *ir.Expr) func() value.Value {
	lo, hi := ev.word(e.Args[0]), ev.word(e.Args[1])
	var latest []value.Value // a choose lists the same range again for each of its outcomes
	return func() value.Value {
		t := value.Type{Kind: ir.IntType, Lo: lo(), Hi: hi()}
		if !ev.fits(uint64(t.Count(value.MaxItems)), &e.Span) {
			return value.Value{}
		}
		if len(latest) == 0 || latest[0].N != t.Lo || latest[len(latest)-1].N != t.Hi {
			latest = slices.Clip(t.Values())
		}
		return value.Compound(0, latest)
	}
}

// rangeLoop compiles running body with a slot set to each integer of a range.
func (ev *Evaluator) rangeLoop(s *slot, e *ir.Expr, body func()) func() {
	lo, hi := ev.word(e.Args[0]), ev.word(e.Args[1])
	return func() {
		t := value.Type{Kind: ir.IntType, Lo: lo(), Hi: hi()}
		if !ev.fits(uint64(t.Count(value.MaxItems)), &e.Span) {
			return
		}
		for n := t.Lo; n <= t.Hi; n++ {
			s.set(value.Word(n))
			body()
		}
	}
}

func (ev *Evaluator) rangeSize(e *ir.Expr) func() int64 {
	lo, hi := ev.word(e.Args[0]), ev.word(e.Args[1])
	overflow := ev.overflow(e)
	return func() int64 {
		least := lo()
		greatest := hi()
		if greatest < least {
			return 0
		}
		distance := uint64(greatest) - uint64(least)
		if distance >= ir.MaxInt {
			overflow()
			return 0
		}
		return int64(distance) + 1
	}
}

// ends compiles the least and the greatest element of a set, and whether it has any.
func (ev *Evaluator) ends(set *ir.Expr) func() (least, greatest value.Value, found bool) {
	if set.Op == ir.OpRange {
		lo, hi := ev.word(set.Args[0]), ev.word(set.Args[1])
		return func() (value.Value, value.Value, bool) {
			least := lo()
			greatest := hi()
			return value.Word(least), value.Word(greatest), least <= greatest
		}
	}
	compute := ev.value(set)
	setType := ev.Type(set.Type)
	return func() (least, greatest value.Value, found bool) {
		elements := setType.Elements(compute())
		if len(elements) == 0 {
			return least, greatest, false
		}
		return elements[0], elements[len(elements)-1], true
	}
}

// withinRange compiles "set subset a..b".
func (ev *Evaluator) withinRange(set, bounds *ir.Expr) func() bool {
	inner, outer := ev.ends(set), ev.ends(bounds)
	return func() bool {
		least, greatest, found := inner()
		lo, hi, _ := outer()
		return !found || lo.N <= least.N && greatest.N <= hi.N
	}
}
