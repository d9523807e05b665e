package traces_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/traces"
)

var compiledSchema = sync.OnceValues(func() (*jsonschema.Schema, error) {
	return jsonschema.NewCompiler().Compile("../schemas/trace.schema.json")
})

func validate(t *testing.T, content string) error {
	t.Helper()
	schema, err := compiledSchema()
	require.NoError(t, err)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(content))
	require.NoError(t, err)
	return schema.Validate(document)
}

func TestEveryKindOfTraceFitsTheSchema(t *testing.T) {
	tracetest.Each(t, func(t *testing.T, trace *traces.Trace) {
		assert.NoError(t, validate(t, tracetest.Render(t, trace, "json")))
	})
}

func TestTheSchemaRefusesWhatTheReaderDoes(t *testing.T) {
	for name, edit := range map[string]func(*traces.Trace){
		"a newer format":            func(x *traces.Trace) { x.Format = 2 },
		"an unknown kind":           func(x *traces.Trace) { x.Kind = "story" },
		"no reason":                 func(x *traces.Trace) { x.Reason = nil },
		"a walk with a property":    func(x *traces.Trace) { x.Kind = traces.Walk },
		"a loop in a safety trace":  func(x *traces.Trace) { x.Loop = new(0) },
		"no spec":                   func(x *traces.Trace) { x.Files = []traces.File{} },
		"two nodes of one name":     func(x *traces.Trace) { x.Instance.Nodes[1] = "0" },
		"a step without a state":    func(x *traces.Trace) { x.Steps[0].State = nil },
		"a step without a rule":     func(x *traces.Trace) { x.Steps[0].Rule = "" },
		"a receipt with no message": func(x *traces.Trace) { x.Steps[1].Message = nil },
		"a short digest":            func(x *traces.Trace) { x.Digest = "0" },
	} {
		t.Run(name, func(t *testing.T) {
			trace := tracetest.Sample(t, "safety")
			edit(trace)
			content := tracetest.Render(t, trace, "json")
			assert.Error(t, validate(t, content))
			_, err := traces.Parse([]byte(content))
			assert.Error(t, err)
		})
	}
}
