// Package tracetest makes a trace of each kind, for the tests of whatever reads traces.
package tracetest

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

var samples = map[string]func(testing.TB) *traces.Trace{
	"safety": func(t testing.TB) *traces.Trace {
		return Scripted(t, Load(t, "bugs/arrow-no-flip"), model.Scope{MinNodes: 3, Tree: "path"}, "lemma1", "2 request; 2 forward")
	},
	"lasso": func(t testing.TB) *traces.Trace {
		return Found(t, Load(t, "bugs/arrow-polite"), model.Scope{MinNodes: 3, Tree: "path"}, "served")
	},
	"stop": func(t testing.TB) *traces.Trace {
		return Found(t, Load(t, "arrow"), model.Scope{MinNodes: 2, Tree: "path", Lose: 1}, "served")
	},
	"serial": func(t testing.TB) *traces.Trace {
		return Found(t, Load(t, "bugs/arrow-busy-signal"), model.Scope{MinNodes: 3, Tree: "path"}, "lemma7")
	},
	"induction": func(t testing.TB) *traces.Trace {
		var options invariants.ProofOptions
		options.Scope = model.Scope{MinNodes: 2, Tree: "path"}
		options.Properties = []string{"lemma1"}
		options.Given = []string{"mutex"}
		report, err := invariants.Prove(t.Context(), Load(t, "arrow"), options)
		return firstTrace(t, report, err)
	},
	"step": func(t testing.TB) *traces.Trace { return post(t, "unread", PostScript) },
	"witness": func(t testing.TB) *traces.Trace {
		return post(t, "delivered", "a write(green) v = b; b read")
	},
	"fault": func(t testing.TB) *traces.Trace {
		return post(t, "", "a write(green) v = b; b duplicate; b read; b read; a write(red) v = b; b read")
	},
	"walk": func(t testing.TB) *traces.Trace { return Walk(t, "path-reversal", model.Scope{MinNodes: 4}, 40) },
	"ring": func(t testing.TB) *traces.Trace { return Walk(t, "token-ring", model.Scope{MinNodes: 5}, 12) },
	"alone": func(t testing.TB) *traces.Trace {
		return Scripted(t, executiontest.Spec(t, "invariant never: false"), model.Scope{MinNodes: 1}, "never", "")
	},
	"hostile":  hostile,
	"shop":     shop,
	"history":  history,
	"starving": starving,
}

// Names lists the samples.
func Names() []string { return slices.Sorted(maps.Keys(samples)) }

// Sample makes a sample anew, so that a test may change it.
func Sample(t testing.TB, name string) *traces.Trace {
	t.Helper()
	require.Contains(t, samples, name)
	return samples[name](t)
}

// Each runs a subtest on each sample.
func Each(t *testing.T, test func(*testing.T, *traces.Trace)) {
	for _, name := range Names() {
		t.Run(name, func(t *testing.T) { test(t, Sample(t, name)) })
	}
}

// Load loads a bundled spec.
func Load(t testing.TB, name string) *model.Spec {
	t.Helper()
	spec, err := model.Load(name)
	require.NoError(t, err)
	return spec
}

// Scripted certifies the steps of a script, as [executiontest.Then] reads it. No property means well_formed.
func Scripted(t testing.TB, spec *model.Spec, scope model.Scope, property, script string) *traces.Trace {
	t.Helper()
	trace, err := traced.Certify(executiontest.Then(t, start(t, spec, scope), script), ir.Unseal(spec).Property(property))
	require.NoError(t, err)
	return trace
}

// Found returns the trace that a search finds.
func Found(t testing.TB, spec *model.Spec, scope model.Scope, property string) *traces.Trace {
	t.Helper()
	report, err := invariants.Check(t.Context(), spec, invariants.Options{Scope: scope, Properties: []string{property}})
	return firstTrace(t, report, err)
}

// Walk returns a random walk of a bundled spec, of exactly that many steps.
func Walk(t testing.TB, name string, scope model.Scope, steps int) *traces.Trace {
	t.Helper()
	trace, err := traced.Record(executiontest.Walk(start(t, Load(t, name), scope), 1, steps), traces.Walk)
	require.NoError(t, err)
	require.Len(t, trace.Steps, steps)
	return trace
}

// Render returns a trace in a format.
func Render(t testing.TB, trace *traces.Trace, format string) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, trace.Render(&out, format, traces.RenderOptions{}))
	return out.String()
}

// start holds the ghosts of every property.
func start(t testing.TB, spec *model.Spec, scope model.Scope) *execution.Execution {
	t.Helper()
	var names []string
	for _, property := range ir.Unseal(spec).Properties {
		names = append(names, property.Name)
	}
	return executiontest.Start(t, spec, scope, names...)
}

func firstTrace(t testing.TB, report *invariants.Report, err error) *traces.Trace {
	t.Helper()
	require.NoError(t, err)
	for _, instance := range report.Instances {
		for _, property := range instance.Properties {
			if property.Trace != nil {
				return property.Trace
			}
		}
	}
	require.FailNow(t, "the report has no trace")
	return nil
}
