package ltl

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

const atoms = 3

func randomFormula(random *rand.Rand, depth int) *Formula {
	if depth == 0 || random.IntN(8) == 0 {
		return Atom(random.IntN(atoms))
	}
	a := randomFormula(random, depth-1)
	b := randomFormula(random, depth-1)
	choices := []*Formula{Not(a), And(a, b), Or(a, b), Implies(a, b), Always(a), Eventually(a), Until(a, b), LeadsTo(a, b)}
	return choices[random.IntN(len(choices))]
}

func randomLasso(random *rand.Rand) Lasso {
	w := Lasso{Letters: make([]Letter, 1+random.IntN(6))}
	for i := range w.Letters {
		w.Letters[i] = Letter{uint8(random.IntN(1 << atoms))}
	}
	w.Loop = random.IntN(len(w.Letters))
	return w
}

func (w Lasso) after(place int) int {
	if place+1 == len(w.Letters) {
		return w.Loop
	}
	return place + 1
}

func tableOver(t *testing.T, a *Automaton, alphabet []Letter) *Table {
	table, err := a.Over(t.Context(), alphabet, func(int64) error { return nil })
	require.NoError(t, err)
	return table
}

// accepts looks for a cycle, in the product of the automaton and the word, that postpones nothing throughout.
func accepts(t *testing.T, a *Automaton, w Lasso) bool {
	type pair struct{ state, place int }
	table := tableOver(t, a, w.Letters)
	var product graphs.BreadthFirst[pair, pair]
	var targets [][]int
	product.Add(pair{}, pair{})
	for number, from := range product.Visit() {
		targets = append(targets, nil)
		for _, move := range table.Moves(from.state, from.place) {
			to := pair{move.To, w.after(from.place)}
			target, _ := product.Add(to, to)
			targets[number] = append(targets[number], target)
		}
	}
	components := graphs.Components(product.Len(), func(v int) []int { return targets[v] })
	return slices.ContainsFunc(components, func(members []int) bool {
		postponed := Everything()
		for _, v := range members {
			from := product.Vertex(v)
			for i, move := range table.Moves(from.state, from.place) {
				if slices.Contains(members, targets[v][i]) {
					postponed = postponed.Intersect(move.Postponed)
				}
			}
		}
		return postponed.IsEmpty()
	})
}

func TestTheDirectMeaning(t *testing.T) {
	p, q := Atom(0), Atom(1)
	const none, onlyP, onlyQ = 0, 1, 2
	for _, c := range []struct {
		formula *Formula
		letters []uint8
		loop    int
		want    []bool
	}{
		{Until(p, q), []uint8{onlyP, none, onlyP, onlyQ, onlyP}, 2, []bool{false, false, true, true, true}},
		{Until(p, q), []uint8{onlyQ, onlyP}, 1, []bool{true, false}},
		{Always(p), []uint8{onlyP, none, onlyP}, 2, []bool{false, false, true}},
		{Always(p), []uint8{none, onlyP}, 0, []bool{false, false}},
		{Eventually(p), []uint8{none, onlyP, none}, 2, []bool{true, true, false}},
		{LeadsTo(p, q), []uint8{onlyQ, onlyP, none}, 2, []bool{false, false, true}},
		{And(), []uint8{none}, 0, []bool{true}},
		{Or(), []uint8{none}, 0, []bool{false}},
	} {
		w := Lasso{Loop: c.loop}
		for _, letter := range c.letters {
			w.Letters = append(w.Letters, Letter{letter})
		}
		assert.Equal(t, c.want, w.Truth(c.formula), "%s on %v", c.formula, w)
	}
}

func TestTheAutomatonAcceptsWhatTheFormulaIsTrueOf(t *testing.T) {
	formulas := 3000
	if testing.Short() {
		formulas = 500
	}
	random := rand.New(rand.NewPCG(1, 1))
	verdicts := map[bool]int{}
	for range formulas {
		f := randomFormula(random, 1+random.IntN(4))
		a, err := Translate(f)
		require.NoError(t, err, f)
		for range 10 {
			w := randomLasso(random)
			verdicts[w.Satisfies(f)]++
			require.Equal(t, w.Satisfies(f), accepts(t, a, w), "%s on %v", f, w)
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), formulas)
}

func TestAWatchAgreesWithTheDirectMeaning(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	certain := 0
	for range 500 {
		f := randomFormula(random, 3)
		watch, err := NewWatch(f)
		require.NoError(t, err)
		for range 8 {
			w := randomLasso(random)
			watch.Reset()
			for _, letter := range w.Letters {
				require.NoError(t, watch.Read(letter))
			}
			require.Equal(t, w.Satisfies(f), watch.TrueIfRepeated(w.Letters[w.Loop:]), "%s on %v", f, w)
			if watch.Certain() {
				certain++
				rest := randomLasso(random)
				require.True(t, Lasso{slices.Concat(w.Letters, rest.Letters), len(w.Letters) + rest.Loop}.Satisfies(f), f)
			}
		}
	}
	assert.Greater(t, certain, 500)
}

func each(count int, part func(atom *Formula) *Formula) *Formula {
	var parts []*Formula
	for atom := range count {
		parts = append(parts, part(Atom(atom)))
	}
	return And(parts...)
}

func TestRecurrencesNeedOneStateAndOneMove(t *testing.T) {
	a, err := Translate(each(100, func(p *Formula) *Formula { return Always(Eventually(p)) }))
	require.NoError(t, err)
	some := NewLetter(100)
	some.Set(70)
	table := tableOver(t, a, []Letter{NewLetter(100), some})
	assert.Equal(t, 1, table.States())
	assert.Len(t, table.Moves(0, 1), 1)
}

func TestLimits(t *testing.T) {
	_, err := Translate(each(12, Eventually))
	require.NoError(t, err)
	_, err = Translate(each(13, Eventually))
	require.ErrorIs(t, err, ErrTooManyStates)
	_, err = Translate(each(200, Eventually))
	require.ErrorIs(t, err, ErrTooManyStates)
	_, err = Translate(each(MaxOperators+1, Always))
	require.ErrorIs(t, err, ErrTooManyOperators)
}

// promela is a process whose only run is the word, with one claim for each formula.
func promela(w Lasso, formulas []*Formula) string {
	var text strings.Builder
	for atom := range atoms {
		fmt.Fprintf(&text, "#define p%d ((letter & %d) != 0)\n", atom, 1<<atom)
	}
	fmt.Fprintf(&text, "byte letter = %d;\nactive proctype word() {\n", w.Letters[0][0])
	for place := range w.Letters {
		fmt.Fprintf(&text, "at%d: letter = %d;\n", place, w.Letters[w.after(place)][0])
	}
	fmt.Fprintf(&text, "skip; goto at%d\n}\n", w.Loop)
	for i, f := range formulas {
		fmt.Fprintf(&text, "ltl claim%d { %s }\n", i, f)
	}
	return text.String()
}

func TestSpinAgrees(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles Spin's verifiers")
	}
	tooltest.Program(t, "spin")
	random := rand.New(rand.NewPCG(2, 2))
	verdicts := map[bool]int{}
	for range 4 {
		dir := t.TempDir()
		run := func(name string, args ...string) string {
			command := exec.CommandContext(t.Context(), name, args...)
			command.Dir = dir
			out, err := command.CombinedOutput()
			require.NoError(t, err, "%s", out)
			return string(out)
		}
		w := randomLasso(random)
		formulas := make([]*Formula, 40)
		for i := range formulas {
			formulas[i] = randomFormula(random, 3)
		}
		require.NoError(t, os.WriteFile(filepath.Join(dir, "word.pml"), []byte(promela(w, formulas)), 0o644))
		run("spin", "-a", "word.pml")
		run("cc", "-w", "-DNOREDUCE", "-o", "pan", "pan.c")
		for i, f := range formulas {
			out := run("./pan", "-a", "-w10", "-N", fmt.Sprint("claim", i))
			require.Contains(t, out, "errors: ")
			holds := strings.Contains(out, "errors: 0")
			verdicts[holds]++
			negation, err := Translate(Not(f))
			require.NoError(t, err)
			require.Equal(t, holds, !accepts(t, negation, w), "%s on %v", f, w)
			require.Equal(t, holds, w.Satisfies(f), "%s on %v", f, w)
		}
	}
	assert.Greater(t, min(verdicts[true], verdicts[false]), 20)
}
