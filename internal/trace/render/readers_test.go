package render_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func samples(t *testing.T) map[string]*traces.Trace {
	all := map[string]*traces.Trace{}
	for _, name := range tracetest.Names() {
		all[name] = tracetest.Sample(t, name)
	}
	return all
}

// run fails if the program does, or if it warns.
func run(t *testing.T, command *exec.Cmd) []byte {
	var warnings bytes.Buffer
	command.Stderr = &warnings
	output, err := command.Output()
	require.NoError(t, err, warnings.String())
	require.Empty(t, warnings.String())
	return output
}

// readAll gives each trace as a file to a reader, which prints a JSON array with an element for each.
func readAll[T any](t *testing.T, reader *exec.Cmd, format string, all map[string]*traces.Trace) map[string]T {
	dir, names := t.TempDir(), []string{}
	for name, trace := range all {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, []byte(tracetest.Render(t, trace, format)), 0o644))
		names, reader.Args = append(names, name), append(reader.Args, path)
	}
	var results []T
	require.NoError(t, json.Unmarshal(run(t, reader), &results))
	require.Len(t, results, len(names))
	byName := map[string]T{}
	for i, name := range names {
		byName[name] = results[i]
	}
	return byName
}

// squeezed joins lines that a diagram has wrapped, without their spaces.
func squeezed(lines ...string) string {
	return strings.Join(strings.Fields(strings.Join(lines, "")), "")
}

func TestMermaidDrawsEveryKindOfTrace(t *testing.T) {
	reader, all := tooltest.Browser(t, "read-mermaid.js"), samples(t)
	all["long"] = tracetest.Walk(t, "arrow", model.Scope{MinNodes: 4, Tree: "path"}, 1000)
	all["huge"] = hugeTrace(t)
	drawn := readAll[struct {
		Type                         string
		Actors, Arrows, Notes, Loops []string
	}](t, reader, "mermaid", all)

	for name, trace := range all {
		d, notes := drawn[name], squeezed(drawn[name].Notes...)
		assert.Equal(t, "sequence", d.Type, name)
		if name == "huge" {
			assert.Contains(t, notes, "moremessagesareintransit")
			continue
		}
		for _, node := range trace.Instance.Nodes {
			assert.Contains(t, d.Actors, "node "+node, name)
		}
		if trace.Reason != nil {
			assert.Contains(t, notes, squeezed(trace.Reason.Text), name)
		}
		for k, step := range trace.Steps {
			if name != "long" || k > 900 {
				assert.Contains(t, notes, fmt.Sprintf("%d.%s", k+1, step.Rule), name)
			}
		}
	}
	assert.Equal(t, []string{"find(2, 1)", "find(2, 2) (in transit)"}, drawn["safety"].Arrows)
	assert.Equal(t, "[forever]", squeezed(drawn["lasso"].Loops...))
	assert.Contains(t, squeezed(drawn["long"].Notes...), "areleftout")
	assert.Contains(t, squeezed(drawn["hostile"].Notes...), squeezed(text.Printable(all["hostile"].Files[0].Name)))
}

func TestGraphvizDrawsEveryKindOfTrace(t *testing.T) {
	dot := tooltest.Program(t, "dot")
	draw := func(trace *traces.Trace, step int) gjson.Result {
		var source bytes.Buffer
		require.NoError(t, trace.Render(&source, "dot", traces.RenderOptions{Step: &step}))
		command := exec.CommandContext(t.Context(), dot, "-Tjson")
		command.Stdin = &source
		return gjson.ParseBytes(run(t, command))
	}
	written := func(part gjson.Result) (lines []string) {
		for _, line := range part.Get(`_ldraw_.#(op=="T")#.text`).Array() {
			lines = append(lines, line.Str)
		}
		return lines
	}
	for name, trace := range samples(t) {
		graph := draw(trace, len(trace.Steps))
		for i, node := range trace.Instance.Nodes {
			assert.Equal(t, "node "+node, written(graph.Get("objects").Array()[i])[0], name)
		}
		assert.Contains(t, squeezed(written(graph)...), squeezed(text.Printable(trace.Files[0].Name)), name)
		if trace.Reason != nil && trace.Reason.State == len(trace.Steps) {
			assert.Contains(t, squeezed(written(graph)...), squeezed(trace.Reason.Text), name)
		}
	}

	var arrows []string
	for _, edge := range draw(tracetest.Sample(t, "safety"), 1).Get("edges").Array() {
		arrows = append(arrows, fmt.Sprint(edge.Get("tail"), edge.Get("head"), written(edge)))
	}
	assert.ElementsMatch(t, []string{"0 1 []", "1 2 []", "0 0 [link]", "1 0 [link]", "2 1 [link]", "2 2 [find(2, 1)]"}, arrows)
}

func TestQuintReadsEveryKindOfTrace(t *testing.T) {
	reader, all := tooltest.Node(t, "read-itf.js"), samples(t)
	all["names"] = tracetest.Scripted(t, executiontest.Spec(t, `
		record Pair { tag: bool, value: bool }
		record One { tag: bool }
		message note(__id: bool)
		var pair: Pair = Pair(true, false)
		var one: One = One(true)
		var __hidden: bool = true
		var x__hidden: bool = false
		input post { send note(true) to self }
		invariant silent: size(note) == 0`), model.Scope{MinNodes: 1}, "silent", "0 post")
	read := readAll[[]map[string]string](t, reader, "itf", all)
	for name, trace := range all {
		if name == "fault" {
			assert.Len(t, read[name], len(trace.Steps), "a step that faults has no state")
		} else {
			assert.Len(t, read[name], len(trace.Steps)+1, name)
		}
	}
	assert.Equal(t, `Map(Tup("0", "0"), Tup("1", "0"), Tup("2", "1"))`, read["safety"][2]["link"])
	assert.Equal(t, `List(variant("find", Rec("from", "2", "hops", variant("Defined", 2), "to", "1", "w", "2")))`, read["safety"][2]["in_transit"])
	assert.Equal(t, `Map(Tup("a", Set()), Tup("b", Set("a")), Tup("c", Set()))`, read["step"][6]["friends"])
	assert.Contains(t, read["step"][6]["stamp"], "9007199254740993")
	assert.Equal(t, map[string]string{
		"pair":       `Map(Tup("0", Rec("tag_", true, "value", false)))`,
		"one":        `Map(Tup("0", Rec("tag_", true)))`,
		"x__hidden_": `Map(Tup("0", true))`,
		"x__hidden":  `Map(Tup("0", false))`,
		"in_transit": `List(variant("note", Rec("from", "0", "to", "0", "x__id", true)))`,
	}, read["names"][1])
	for _, node := range tracetest.HostileNodes {
		assert.Contains(t, read["hostile"][1]["in_transit"], node)
	}
}
