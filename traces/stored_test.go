package traces_test

import (
	"flag"
	"os"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

var update = flag.Bool("update", false, "rewrite examples/arrow-concurrent.json")

const examplePath = "../examples/arrow-concurrent.json"

// The stored files stand for the ones that users have saved, so they are never written again.
func TestStoredTracesOfFormat1OpenWhole(t *testing.T) {
	used := map[string]bool{}
	for name, steps := range map[string]int{"1": 6, "1-fault": 6, "1-lasso": 12, "1-induction": 1, "1-environment": 8, "1-history": 4, "1-starving": 3} {
		path := "../testdata/formats/trace-" + name + ".json"
		stored, err := text.ReadFile(path, 1<<20)
		require.NoError(t, err)
		trace, err := traces.Read(path)
		require.NoError(t, err)
		assert.Len(t, trace.Steps, steps, name)
		assert.Equal(t, stored, tracetest.Render(t, trace, "json"), name)
		assert.NoError(t, validate(t, stored), name)
		noteFields(reflect.ValueOf(trace), used)
	}
	for field, set := range used {
		assert.True(t, set, "no stored trace has %s", field)
	}
}

// noteFields records, for each field of a struct within v, whether it is ever set.
func noteFields(v reflect.Value, used map[string]bool) {
	switch v.Kind() {
	case reflect.Pointer:
		noteFields(v.Elem(), used)
	case reflect.Slice:
		for i := range v.Len() {
			noteFields(v.Index(i), used)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			name := v.Type().Name() + "." + v.Type().Field(i).Name
			used[name] = used[name] || !v.Field(i).IsZero()
			noteFields(v.Field(i), used)
		}
	default: // nothing else holds a struct
	}
}

// In Demmer and Herlihy's example v asks first, but z's find gets to the owner u before v's and turns it aside.
func TestTheConcurrentExampleIsThePapers(t *testing.T) {
	scope := model.Scope{Tree: "u-u2,u2-u1,u2-z,u1-v,u1-w", Root: "u"}
	e := executiontest.Then(t, executiontest.Start(t, tracetest.Load(t, "arrow"), scope, "theorem6"), `
		v request; v forward; u1 forward find(v
		w request; w forward; u1 forward find(w; v enqueue find(w
		z request; z forward; u2 forward find(z; u enqueue find(z
		u2 forward find(v; z enqueue find(v
		u release; z acquire; z release; v acquire; v release; w acquire`)
	assert.Equal(t, []string{"find(v, 4) to z"}, e.Describe(12).Out)
	trace, err := traced.Record(e, traces.Execution)
	require.NoError(t, err)
	fresh := tracetest.Render(t, trace, "json")
	if *update {
		require.NoError(t, os.WriteFile(examplePath, []byte(fresh), 0o644))
	}
	stored, err := text.ReadFile(examplePath, 1<<20)
	require.NoError(t, err)
	assert.Equal(t, fresh, stored, "the example holds the text of specs/arrow.ioa; after changing that, run: go test ./traces -update")
}
