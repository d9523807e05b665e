package lemmas

import (
	"cmp"
	"context"
	"math/bits"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	// halfEquation is half of the most summands in an equation.
	halfEquation = 3

	mostQuantities = 56 // of one scope, once those that are alike are left out
	mostEquations  = 2000

	// An equation says far more than a clause of its length, so it counts as plainer.
	costOfSummand    = 1
	costOfInequality = 9
)

// measured is a quantity, with its value in each row.
type measured struct {
	term
	values []int64

	// print is the sum of its values, each times a random number for its row. So the print of a sum is the sum of the
	// prints, and is 0 just if the sum is 0 in every row, but for a chance of about 2^-60.
	print uint64
}

// summand is a quantity with a sign.
type summand struct {
	*measured
	place    int // among the quantities
	negative bool
}

func printOf(sum []summand) (total uint64) {
	for _, s := range sum {
		if s.negative {
			total -= s.print
		} else {
			total += s.print
		}
	}
	return total
}

// equationsOf returns the equations between sums of a scope's quantities, and the limits on small sums.
func (m *miner) equationsOf(ctx context.Context, s scope) (found []*candidate) {
	add := func(sum ...summand) {
		if c := equation(s, sum); c != nil {
			found = append(found, c)
		}
	}
	terms := m.quantities(s)
	var different []summand
	for _, c := range m.tabulate(ctx, s, mapped(terms, func(t term) string { return t.text })) {
		q := summand{measured: measure(terms[c.index], c.values), place: len(different)}
		alike := slices.IndexFunc(different, func(other summand) bool { return other.print == q.print })
		switch {
		case q.print == 0:
			add(q)
		case alike >= 0:
			add(q, summand{measured: different[alike].measured, negative: true})
		case len(different) < mostQuantities:
			different = append(different, q)
		}
	}
	for _, sum := range zeroSums(different) {
		add(sum...)
	}
	return append(found, inequalities(s, different)...)
}

func measure(t term, values []int64) *measured {
	q := &measured{term: t, values: values}
	random := rand.New(rand.NewPCG(1, 1))
	for _, value := range values {
		q.print += random.Uint64() * uint64(value)
	}
	return q
}

// zeroSums returns the sums that are 0 in every row, and of which no part is, the shortest first. It lists the halves
// of sums, and pairs those that cancel.
func zeroSums(quantities []summand) (sums [][]summand) {
	halves := [][]summand{nil}
	for i := 0; i < len(halves) && len(halves[i]) < halfEquation; i++ {
		next := 0
		if len(halves[i]) > 0 {
			next = halves[i][len(halves[i])-1].place + 1
		}
		for _, q := range quantities[next:] {
			for _, q.negative = range []bool{false, true} {
				halves = append(halves, append(slices.Clip(halves[i]), q))
			}
		}
	}
	byPrint := map[uint64][][]summand{}
	for _, half := range halves[1:] {
		byPrint[printOf(half)] = append(byPrint[printOf(half)], half)
	}
	for _, front := range halves[1:] {
		if front[0].negative || len(sums) > mostEquations {
			continue
		}
		for _, back := range byPrint[-printOf(front)] {
			longer := len(front) - len(back)
			if back[0].place > front[len(front)-1].place && (longer == 0 || longer == 1) {
				if sum := slices.Concat(front, back); !hasZeroPart(sum) {
					sums = append(sums, sum)
				}
			}
		}
	}
	return sums
}

func hasZeroPart(sum []summand) bool {
	for subset := uint(1); subset < 1<<len(sum)-1; subset++ {
		var total uint64
		for rest := subset; rest != 0; rest &= rest - 1 {
			total += printOf(sum[bits.TrailingZeros(rest):][:1])
		}
		if total == 0 {
			return true
		}
	}
	return false
}

// equation writes that a sum is 0. It returns nil if the sum belongs to a smaller scope.
func equation(s scope, sum []summand) *candidate {
	var uses uint
	var sides [2][]string
	for _, q := range sum {
		uses |= q.uses
		// The first summand goes left, unless it is the constant 1.
		if (q.negative == sum[0].negative) == (sum[0].text != "1") {
			sides[0] = append(sides[0], q.text)
		} else {
			sides[1] = append(sides[1], q.text)
		}
	}
	if uses != s.all() {
		return nil
	}
	text := cmp.Or(strings.Join(sides[0], " + "), "0") + " == " + cmp.Or(strings.Join(sides[1], " + "), "0")
	cost := costOfSummand*len(sum) + len(s)
	if !strings.Contains(text, "count(") && !strings.Contains(text, "size(") {
		cost += costOfInequality // a clause says it more plainly
	}
	return &candidate{text: s.prefix() + text, cost: cost, localCount: len(s) > 0}
}

// inequalities returns that a count, or the sum of a count and another quantity, is at most 1, and that a count is at
// most another quantity.
func inequalities(s scope, quantities []summand) (found []*candidate) {
	add := func(a, b summand, text string, holds func(x, y int64) bool) {
		for row, x := range a.values {
			if !holds(x, b.values[row]) {
				return
			}
		}
		if a.uses|b.uses == s.all() {
			found = append(found, &candidate{text: s.prefix() + text, cost: costOfInequality + len(s)})
		}
	}
	for _, a := range quantities {
		if !strings.HasPrefix(a.text, "count(") && !strings.HasPrefix(a.text, "size(") {
			continue
		}
		for _, b := range quantities {
			if a.place != b.place {
				add(a, b, a.text+" <= "+b.text, func(x, y int64) bool { return x <= y })
			}
			if a.place < b.place {
				add(a, b, a.text+" + "+b.text+" <= 1", func(x, y int64) bool { return x+y <= 1 })
			}
		}
	}
	return found
}
