package render_test

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

var formats = []string{"text", "mermaid", "dot", "itf", "json"}

func TestNoFormatSendsASpecsControlCodesToATerminal(t *testing.T) {
	trace := tracetest.Sample(t, "hostile")
	require.Equal(t, tracetest.HostileText, trace.Property.Text)
	for _, format := range formats {
		assert.NotRegexp(t, `[\x00-\x09\x0b-\x1f\x7f-\x{9f}\x{202e}]`, tracetest.Render(t, trace, format), format)
	}
	plain := tracetest.Render(t, trace, "text")
	assert.Contains(t, plain, text.Printable(tracetest.HostileText))

	var colored bytes.Buffer
	require.NoError(t, trace.Render(&colored, "text", traces.RenderOptions{Color: true}))
	assert.NotEqual(t, plain, colored.String())
	assert.Equal(t, plain, regexp.MustCompile("(?m)^\x1b\\[\\d+m|\x1b\\[0m$").ReplaceAllString(colored.String(), ""))
}

func TestRenderRefusesWhatItCannotDraw(t *testing.T) {
	trace := tracetest.Sample(t, "safety")
	assert.ErrorContains(t, trace.Render(io.Discard, "svg", traces.RenderOptions{}), `"svg" is not a format`)
	for _, step := range []int{-1, 3} {
		assert.ErrorContains(t, trace.Render(io.Discard, "dot", traces.RenderOptions{Step: &step}), "the trace has 2 steps")
	}
}

// Quint's reader takes more than the format allows, so its rules are checked here.
func TestITFKeepsToItsFormat(t *testing.T) {
	var check func(t *testing.T, v gjson.Result)
	check = func(t *testing.T, v gjson.Result) {
		assert.NotContains(t, []gjson.Type{gjson.Null, gjson.Number}, v.Type, v.Raw)
		if v.Type == gjson.JSON {
			v.ForEach(func(key, item gjson.Result) bool {
				if strings.HasPrefix(key.Str, "#") {
					assert.Contains(t, []string{"#bigint", "#set", "#map"}, key.Str)
					assert.Len(t, v.Map(), 1)
				}
				check(t, item)
				return true
			})
		}
	}
	tracetest.Each(t, func(t *testing.T, trace *traces.Trace) {
		content := tracetest.Render(t, trace, "itf")
		require.True(t, gjson.Valid(content))
		itf := gjson.Parse(content).Map()
		vars, types := itf["vars"].Array(), itf["#meta"].Get("varTypes").Map()
		for k, state := range itf["states"].Array() {
			values := state.Map()
			assert.EqualValues(t, k, values["#meta"].Get("index").Int())
			assert.Len(t, values, len(vars)+1)
			for _, name := range vars {
				assert.NotEmpty(t, types[name.Str].Str)
				check(t, values[name.Str])
			}
		}
		if assert.Equal(t, trace.Loop != nil, itf["loop"].Exists()); trace.Loop != nil {
			assert.EqualValues(t, *trace.Loop, itf["loop"].Int())
		}
	})
}

// hugeTrace has the most nodes, long names, long messages, and many steps that each send many of them.
func hugeTrace(t *testing.T) *traces.Trace {
	var edges []string
	for leaf := 1; leaf < 64; leaf++ {
		edges = append(edges, fmt.Sprintf("hub-%s%d", strings.Repeat("ж", 25), leaf))
	}
	spec := executiontest.Spec(t, `
		topology tree
		message bulk(load: set of 0..300)
		var rounds: 0..12 = 0
		input flood when self == root { rounds = rounds + 1; for v in neighbors { send bulk(0..300) to v } }
		invariant calm: root.rounds < 12`)
	script := strings.Join(slices.Repeat([]string{"hub flood"}, 12), "; ")
	return tracetest.Scripted(t, spec, model.Scope{Tree: strings.Join(edges, ","), Root: "hub"}, "calm", script)
}

func TestMermaidKeepsToItsLimit(t *testing.T) {
	diagram := tracetest.Render(t, hugeTrace(t), "mermaid")
	assert.LessOrEqual(t, len(diagram), 50_000)
	assert.Contains(t, diagram, "12. flood")
	assert.Contains(t, diagram, "rounds is 12")
}
