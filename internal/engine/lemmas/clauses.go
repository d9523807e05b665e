package lemmas

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// mostClauses limits those of one scope. The shortest are found first.
const mostClauses = 8000

// What makes a clause hard to read.
const (
	costOfLiteral    = 3
	costOfQuantifier = 2
	costOfDetour     = 3
)

// detour matches the reading of a variable through a field, as in "m.to.link".
var detour = regexp.MustCompile(`\.[^ .]+\.`)

// literal is an atom or its opposite, with a bit for each row in which it is false.
type literal struct {
	atom
	negative bool
	falseIn  []uint64
}

const wordBits = 64

// clausesOf returns the disjunctions that are true in every row, and of which no part is.
func (m *miner) clausesOf(ctx context.Context, s scope, mostLiterals int) []*candidate {
	atoms := m.atoms(s)
	var literals []*literal
	for _, c := range m.tabulate(ctx, s, mapped(atoms, func(a atom) string { return a.text })) {
		literals = append(literals, literalOf(atoms[c.index], c.values, false), literalOf(atoms[c.index], c.values, true))
	}
	if len(literals) == 0 {
		return nil
	}
	if len(literals[0].falseIn) == 0 && len(s) == 1 && s[0].message != nil {
		return []*candidate{{text: fmt.Sprintf("size(%s) == 0", s[0].domain)}}
	}
	f := &clauseFinder{scope: s}
	literals = f.withoutConstants(literals)
	// Two literals that are true together in every row stand in no longer clause.
	truePairs := map[[2]int]bool{}
	for i, a := range literals {
		for j := i + 1; j < len(literals); j++ {
			if alwaysTrue(a, literals[j]) {
				truePairs[[2]int{i, j}] = true
				f.add(a, literals[j])
			}
		}
	}
	for i := 0; i < len(literals) && mostLiterals > 2 && len(f.found) < mostClauses && ctx.Err() == nil; i++ {
		for j := i + 1; j < len(literals); j++ {
			for k := j + 1; k < len(literals) && !truePairs[[2]int{i, j}]; k++ {
				if alwaysTrue(literals[i], literals[j], literals[k]) && !truePairs[[2]int{i, k}] && !truePairs[[2]int{j, k}] {
					f.add(literals[i], literals[j], literals[k])
				}
			}
		}
	}
	return f.found
}

func literalOf(a atom, values []int64, negative bool) *literal {
	l := &literal{a, negative, make([]uint64, (len(values)+wordBits-1)/wordBits)}
	if negative {
		l.text, l.negated = a.negated, a.text
	}
	for row, value := range values {
		if (value != 0) == negative {
			l.falseIn[row/wordBits] |= 1 << (row % wordBits)
		}
	}
	return l
}

// alwaysTrue reports whether there is no row in which all the literals are false.
func alwaysTrue(literals ...*literal) bool {
	for i, allFalse := range literals[0].falseIn {
		for _, l := range literals[1:] {
			allFalse &= l.falseIn[i]
		}
		if allFalse != 0 {
			return false
		}
	}
	return true
}

type clauseFinder struct {
	scope scope
	found []*candidate
}

// withoutConstants makes a clause of each literal that is always true, and returns those of the other atoms.
func (f *clauseFinder) withoutConstants(literals []*literal) (varying []*literal) {
	for both := range slices.Chunk(literals, 2) {
		if at := slices.IndexFunc(both, func(l *literal) bool { return alwaysTrue(l) }); at >= 0 {
			f.add(both[at])
		} else {
			varying = append(varying, both...)
		}
	}
	return varying
}

// add writes a clause, unless it is a tautology or belongs to a smaller scope.
func (f *clauseFinder) add(literals ...*literal) {
	var uses uint
	cost := costOfQuantifier * len(f.scope)
	var premises, conclusions []string
	for _, l := range literals {
		uses |= l.uses
		cost += costOfLiteral + l.surcharge + costOfDetour*len(detour.FindAllString(l.text, -1))
		if l.negative {
			premises = append(premises, l.negated)
		} else {
			conclusions = append(conclusions, l.text)
		}
	}
	if uses != f.scope.all() || len(literals) == 2 && literals[0].text == literals[1].negated {
		return
	}
	if len(conclusions) == 0 {
		premises = premises[:len(premises)-1]
		conclusions = []string{literals[len(literals)-1].text}
	}
	text := strings.Join(conclusions, " or ")
	if len(premises) > 0 {
		text = strings.Join(premises, " and ") + " implies " + text
	}
	f.found = append(f.found, &candidate{text: f.scope.prefix() + text, cost: cost})
}
