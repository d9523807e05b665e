package specgen_test

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
)

var sample = flag.Int("specs", 60, "how many specs to measure the mix on")

func compile(t *testing.T, spec specgen.Spec) *ir.Spec {
	t.Helper()
	program, err := resolve.Source(spec.Text())
	require.NoError(t, err, strings.SplitN(spec.Text(), "\n", 2)[0])
	return program
}

func TestSpecsUseTheWholeLanguage(t *testing.T) {
	ops, statements := map[ir.Op]bool{}, map[ir.StmtKind]bool{}
	for seed := range uint64(300) {
		spec := specgen.Generate(seed)
		require.Equal(t, spec.Text(), specgen.Generate(seed).Text())
		program := compile(t, spec)
		require.Len(t, compile(t, spec.WithGhost().Shuffled(seed)).Vars, len(program.Vars)+1)

		walker := ir.Walker{Visit: func(e *ir.Expr) { ops[e.Op] = true }}
		for _, rule := range program.Rules {
			walker.Rule(rule)
			ir.EachStmt(rule.Body, func(stmt *ir.Stmt) { statements[stmt.Kind] = true })
		}
		for _, property := range program.Properties {
			walker.Property(property)
		}
	}
	for op := range ir.OpBetween + 1 {
		assert.True(t, ops[op], "operator %d", op)
	}
	assert.Len(t, statements, int(ir.Call)+1)
}

// Agreement on specs that are all too large, all faulty or all true would mean little. With -v this prints the mix.
func TestVerdictsAreMixed(t *testing.T) {
	mix := map[string]int{}
	var sizes []int
	for seed := range uint64(*sample) {
		spec := specgen.Generate(seed)
		program := compile(t, spec)
		configs, _, err := spec.Scope().Instances(program, program.Properties)
		require.NoError(t, err)
		result, err := reference.Check(configs[0], 2000)
		require.NoError(t, err, spec.Text())
		if !result.Complete {
			mix["too large: "+spec.Style]++
			continue
		}
		sizes = append(sizes, result.States)
		mix["well_formed "+result.Findings[ir.WellFormed].Verdict]++
		if spec.Symmetric {
			mix["symmetric"]++
		}
		for _, property := range program.Properties {
			if finding, decided := result.Findings[property.Name]; decided {
				mix[string(property.Kind)+" "+finding.Verdict]++
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(mix)) {
		t.Log(key, mix[key])
	}
	slices.Sort(sizes)
	t.Log("quartiles of the states:", sizes[len(sizes)/4], sizes[len(sizes)/2], sizes[len(sizes)*3/4])

	assert.Greater(t, len(sizes), *sample*4/5)
	assert.Greater(t, sizes[len(sizes)/2], 20)
	assert.Greater(t, mix["symmetric"], len(sizes)/2)
	assert.Greater(t, mix["well_formed holds"], len(sizes)*4/5)
	assert.Positive(t, mix["well_formed violated"])
	for _, kind := range []string{"invariant", "reachable", "step", "liveness", "serializable"} {
		holds, violated := mix[kind+" holds"], mix[kind+" violated"]
		assert.Greater(t, 6*min(holds, violated), holds+violated, kind)
	}
}

func TestShrunkKeepsOnlyWhatMatters(t *testing.T) {
	shrunk := specgen.Generate(1).Shrunk(func(s specgen.Spec) bool { return strings.Contains(s.Text(), "const YES") })
	assert.Equal(t, "const YES = ONE < 2\n", shrunk.Text())
}
