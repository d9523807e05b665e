package temporal

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

func writtenOut(t *testing.T, source string) *Formula {
	spec := executiontest.Spec(t, "var a: bool = false\ntemporal p: "+source)
	m := executiontest.Start(t, spec, model.Scope{MinNodes: 3}, "p").Machine
	formula, err := WriteOut(m.NewEvaluator(), m.Spec.Property("p").Formula)
	require.NoError(t, err)
	return formula
}

func randomSource(random *rand.Rand, depth int) string {
	if depth == 0 {
		return "root.a"
	}
	a := "(" + randomSource(random, depth-1) + ")"
	b := "(" + randomSource(random, random.IntN(depth)) + ")"
	over := fmt.Sprintf(" k%d in 1..%d: ", depth, random.IntN(3))
	choices := []string{
		"not " + a, "always " + a, "eventually " + a, "forall" + over + a, "exists" + over + a,
		a + " and " + b, a + " or " + b, b + " implies " + a, a + " until " + b, a + " leadsto " + b,
	}
	return choices[random.IntN(len(choices))]
}

func randomWord(random *rand.Rand, atoms int) ltl.Lasso {
	word := ltl.Lasso{Letters: make([]ltl.Letter, 1+random.IntN(4))}
	word.Loop = random.IntN(len(word.Letters))
	for i := range word.Letters {
		word.Letters[i] = ltl.NewLetter(atoms)
		for atom := range atoms {
			if random.IntN(2) == 0 {
				word.Letters[i].Set(atom)
			}
		}
	}
	return word
}

func (s *Scenario) isTrueOf(whole ltl.Lasso) bool {
	own := ltl.Lasso{Loop: whole.Loop}
	for i, letter := range whole.Letters {
		own.Letters = append(own.Letters, ltl.NewLetter(len(s.Atoms)))
		s.Letter(letter, own.Letters[i])
	}
	return own.Satisfies(s.Formula)
}

func TestAFormulaIsFalseJustIfOneOfItsViolationsIsTrue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	outcomes := map[bool]int{}
	for range 400 {
		source := randomSource(random, 4)
		formula := writtenOut(t, source)
		violations, err := formula.Violations()
		require.NoError(t, err)
		for range 10 {
			word := randomWord(random, len(formula.Atoms))
			violated := slices.ContainsFunc(violations, func(s Scenario) bool { return s.isTrueOf(word) })
			require.Equal(t, !word.Satisfies(formula.Root.LTL()), violated, "%s on %v", source, word)
			outcomes[violated]++
		}
	}
	assert.Greater(t, min(outcomes[true], outcomes[false]), 1000)
}

func TestOnlyAQuantifierThatCannotBeSplitMixesNodes(t *testing.T) {
	for source, mixes := range map[string]bool{
		"forall u, v in nodes: u.a leadsto v.a":                                false,
		"always (root.a implies forall v in nodes: eventually v.a)":            false,
		"not eventually exists v in nodes: always v.a":                         false,
		"eventually always exists v in nodes: v.a":                             false,
		"exists k in 1..2: always eventually k == 1":                           false,
		"exists v in nodes: eventually always v.a":                             true,
		"eventually forall v in nodes: always v.a":                             true,
		"(forall v in nodes: always eventually v.a) implies eventually root.a": true,
		"exists s in subsets(nodes): eventually always forall v in s: v.a":     true,
	} {
		violations, err := writtenOut(t, source).Violations()
		require.NoError(t, err)
		assert.Equal(t, mixes, slices.ContainsFunc(violations, func(s Scenario) bool { return s.Mixes != nil }), source)
	}
}
