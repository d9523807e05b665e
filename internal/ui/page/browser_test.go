package page_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/tool/expect"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

const stuckSpec = `
message hello
var sent: bool = false
var tick: bool = false
var heard: bool = false
action greet when self == root and not sent {
  sent = true
  for v in nodes - {self} { send hello to v }
}
action idle when self == root and sent { tick = not tick }
receive listen: hello when heard { heard = true }
liveness delivered: root.sent leadsto size(hello) == 0
`

const fussySpec = `
var n: 0..2 = 0
action put(x: 1..2) { n = x }
temporal sees_two: always eventually root.n == 2
`

// TestInABrowser keeps its pages in $ARROWCHECK_PAGES, if that names a folder, for whoever wants to look at them.
func TestInABrowser(t *testing.T) {
	dir := os.Getenv("ARROWCHECK_PAGES")
	if dir == "" {
		dir = t.TempDir()
	}
	var once sync.Once
	tooltest.EachBrowser(t, "page.js", func(t *testing.T) []string {
		once.Do(func() {
			writePages(t, dir, samplePages(t))
			writePages(t, filepath.Join(dir, "legible"), crowdedPages(t))
			writePages(t, filepath.Join(dir, "legible"), pagesOfBugs(t))
			hostile, err := json.Marshal(map[string]any{"text": text.Printable(tracetest.HostileText), "nodes": tracetest.HostileNodes})
			require.NoError(t, err)
			require.NoError(t, os.WriteFile(filepath.Join(dir, "hostile.json"), hostile, 0o644))
		})
		return []string{dir}
	})
}

func writePages(t *testing.T, dir string, pages map[string]*traces.Trace) {
	require.NoError(t, os.MkdirAll(dir, 0o755))
	for name, trace := range pages {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name+".html"), []byte(html(t, trace)), 0o644))
	}
}

func samplePages(t *testing.T) map[string]*traces.Trace {
	example, err := traces.Read("../../../examples/arrow-concurrent.json")
	require.NoError(t, err)
	pages := map[string]*traces.Trace{
		"example":    example,
		"crowd":      tracetest.Walk(t, "arrow", model.Scope{MinNodes: 40, Tree: "binary"}, 20),
		"long":       tracetest.Walk(t, "arrow", model.Scope{MinNodes: 4, Tree: "binary"}, 10_000),
		"stuck":      tracetest.Found(t, executiontest.Spec(t, stuckSpec), model.Scope{MinNodes: 2}, "delivered"),
		"fussy":      tracetest.Found(t, executiontest.Spec(t, fussySpec), model.Scope{MinNodes: 1}, "sees_two"),
		"jump-queue": tracetest.Found(t, tracetest.Load(t, "bugs/reversal-jump-queue"), model.Scope{MinNodes: 3}, "serial"),
	}
	for _, name := range tracetest.Names() {
		pages[name] = tracetest.Sample(t, name)
	}
	return pages
}

// crowdedPages have many nodes or many messages.
func crowdedPages(t *testing.T) map[string]*traces.Trace {
	return map[string]*traces.Trace{
		"tree40":           tracetest.Walk(t, "arrow", model.Scope{MinNodes: 40, Tree: "binary"}, 8),
		"complete12":       tracetest.Walk(t, "path-reversal", model.Scope{MinNodes: 12}, 20),
		"shop":             tracetest.Sample(t, "shop"),
		"voting":           tracetest.Walk(t, "voting", model.Scope{MinNodes: 3}, 20),
		"ricart-agrawala4": tracetest.Walk(t, "ricart-agrawala", model.Scope{MinNodes: 4}, 20),
	}
}

// pagesOfBugs has, for each bundled bug, the longest trace that its "expect violated" lines lead to.
func pagesOfBugs(t *testing.T) map[string]*traces.Trace {
	pages := map[string]*traces.Trace{}
	for _, name := range model.Bundled() {
		bug, isBug := strings.CutPrefix(name, "bugs/")
		if !isBug {
			continue
		}
		variant := *ir.Unseal(tracetest.Load(t, name))
		variant.Expects = slices.DeleteFunc(slices.Clone(variant.Expects), func(line *ir.Expect) bool { return line.Holds })
		suite, err := expect.Run(t.Context(), []*model.Spec{(*model.Spec)(ir.Seal(&variant))}, invariants.Options{})
		require.NoError(t, err)
		found := counterexamples(suite)
		if len(found) > 0 { // a reachable property is violated with no trace
			pages["bug-"+bug] = slices.MaxFunc(found, func(a, b *traces.Trace) int { return len(a.Steps) - len(b.Steps) })
		}
	}
	return pages
}

func counterexamples(suite *expect.Suite) []*traces.Trace {
	return slices.DeleteFunc(report.Traces(report.OfSuite(suite)), func(trace *traces.Trace) bool { return trace.Kind == traces.Witness })
}
