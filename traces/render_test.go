package traces_test

import (
	"bytes"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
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
