package specgen_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
)

var sample = flag.Int("specs", 150, "how many specs of each language to measure the mix on")

func compile(t *testing.T, spec specgen.Spec, folder string) *ir.Spec {
	t.Helper()
	loaded, err := spec.Load(folder)
	require.NoError(t, err, strings.SplitN(spec.Text(), "\n", 2)[0])
	return ir.Unseal(loaded)
}

// constructs is a set of operators, kinds of statement, features and the like.
type constructs map[any]bool

func (c constructs) add(program *ir.Spec) {
	walker := ir.Walker{Visit: func(e *ir.Expr) { c[e.Op] = true }}
	for _, rule := range program.Rules {
		walker.Rule(rule)
		ir.EachStmt(rule.Body, func(stmt *ir.Stmt) { c[stmt.Kind] = true })
		c[rule.Fairness] = true
	}
	for _, property := range program.Properties {
		walker.Property(property)
		c[property.Kind] = true
		if property.Formula != nil {
			c.addFormula(property.Formula)
		}
	}
	for _, use := range program.Uses {
		c[use.Feature] = true
	}
}

func (c constructs) addFormula(f *ir.Formula) {
	c[f.Op] = true
	for _, part := range f.Args {
		c.addFormula(part)
	}
}

func TestSpecsUseTheWholeLanguage(t *testing.T) {
	folder := t.TempDir()
	used := constructs{}
	for _, language := range specgen.Languages() {
		for seed := range uint64(*sample) {
			spec := language.Generate(seed)
			require.Equal(t, spec.String(), language.Generate(seed).String())
			program := compile(t, spec, folder)
			require.Len(t, compile(t, spec.WithGhost().Shuffled(seed), folder).Vars, len(program.Vars)+1)
			used.add(program)
		}
	}
	for _, op := range ir.Ops() {
		assert.True(t, used[op], "operator %d, %s", op, op)
	}
	for _, feature := range ir.Features() {
		assert.True(t, used[feature], feature)
	}
	for _, kind := range ir.PropertyKinds() {
		assert.True(t, used[kind], kind)
	}
	for kind := range ir.Emit + 1 {
		assert.True(t, used[kind], "statement %d", kind)
	}
	for form := range ir.Exists + 1 {
		assert.True(t, used[form], "form of formula %d", form)
	}
	for fairness := range ir.Strong + 1 {
		assert.True(t, used[fairness], fairness)
	}
}

// measure counts the verdicts and the sorts of spec in a sample, and gives the sorted sizes of those that are small.
func measure(t *testing.T, language specgen.Language) (mix map[string]int, sizes []int) {
	folder := t.TempDir()
	mix = map[string]int{}
	for seed := range uint64(*sample) {
		spec := language.Generate(seed)
		program := compile(t, spec, folder)
		configs, _, err := plan.Instances(spec.Scope(), program, program.Properties)
		require.NoError(t, err, spec)
		result, err := reference.CheckSmall(configs[0], 200)
		if err != nil {
			mix[spec.Style+": "+err.Error()]++
			continue
		}
		sizes = append(sizes, result.States)
		mix["well_formed "+result.Findings[ir.WellFormed].Verdict]++
		if spec.Symmetric {
			mix["symmetric"]++
		}
		for _, property := range program.Properties {
			if finding, decided := result.Findings[property.Name]; decided {
				mix[fmt.Sprint(property.Kind, " ", finding.Verdict)]++
			}
		}
	}
	slices.Sort(sizes)
	return mix, sizes
}

// Agreement on specs that are all too large, all faulty or all true would mean little. With -v this prints the mix.
func TestVerdictsAreMixed(t *testing.T) {
	if testing.Short() {
		t.Skip("it searches hundreds of specs")
	}
	kinds := map[specgen.Language][]string{
		specgen.Core:      {"invariant", "reachable", "step", "liveness", "serializable"},
		specgen.Faults:    {"invariant", "reachable", "step", "liveness", "temporal"},
		specgen.Structure: {"invariant", "reachable", "step", "liveness", "temporal", "implements"},
	}
	for _, language := range specgen.Languages() {
		t.Run(language.String(), func(t *testing.T) {
			t.Parallel()
			mix, sizes := measure(t, language)
			for _, key := range slices.Sorted(maps.Keys(mix)) {
				t.Log(key, mix[key])
			}
			t.Log("quartiles of the states:", sizes[len(sizes)/4], sizes[len(sizes)/2], sizes[len(sizes)*3/4])

			assert.Greater(t, len(sizes), *sample/2)
			assert.Greater(t, sizes[len(sizes)/2], 12)
			assert.Greater(t, mix["symmetric"], len(sizes)/4)
			assert.Greater(t, mix["well_formed holds"], len(sizes)*4/5)
			assert.Positive(t, mix["well_formed violated"])
			for _, kind := range kinds[language] {
				holds, violated := mix[kind+" holds"], mix[kind+" violated"]
				assert.Greater(t, 12*min(holds, violated), holds+violated, kind)
			}
		})
	}
}

func TestShrunkKeepsOnlyWhatMatters(t *testing.T) {
	shrunk := specgen.Generate(1).Shrunk(func(s specgen.Spec) bool { return strings.Contains(s.Text(), "const YES") })
	assert.Equal(t, "const YES = ONE < 2\n", shrunk.Text())
}
