package jsonvalue_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/model"
)

var names = []string{"a", "b"}

func typeOf(t *testing.T, written string) *value.Type {
	spec := executiontest.Spec(t, "enum Ink { red, green }\nrecord Note { ink: Ink, by: node? }\ninput take(x: "+written+") {}")
	m := executiontest.Start(t, spec, model.Scope{MinNodes: len(names)}).Machine
	return m.ParamTypes(m.Spec.Rule("take"))[0]
}

func TestEveryValueComesBackAsItWasWritten(t *testing.T) {
	for _, written := range []string{
		"bool", "-2..2", "9007199254740990..9007199254740993", "node?", "Note", "set of node", "set of Ink?", "(set of 0..2)?",
		"seq[2] of Note", "map -1..1 to bool", "map node to set of Ink", "map Ink to node",
	} {
		kind := typeOf(t, written)
		require.NotEmpty(t, kind.Values(), written)
		for _, v := range kind.Values() {
			raw := jsonvalue.Writer{Names: names}.JSON(kind, v)
			back, err := jsonvalue.Reader{Names: names}.Exact(kind, raw)
			require.NoError(t, err, written)
			assert.True(t, value.Equal(v, back), "%s: %s", written, raw)
		}
	}
}

// A log may write a value in more ways than a trace does.
func TestLooserFormsAreReadButAreNotExact(t *testing.T) {
	for _, c := range []struct{ kind, loose, want string }{
		{"0..9", `2.0`, "2"},
		{"0..9", `12`, "12"},
		{"node", `1`, "b"},
		{"node?", `"none"`, "none"},
		{"set of node", `null`, "{}"},
		{"set of node", `["b", "a", "b"]`, "{a, b}"},
		{"set of node", `{"a": false, "b": {}}`, "{b}"},
		{"map node to bool", `[true, false]`, "{a: true, b: false}"},
	} {
		kind := typeOf(t, c.kind)
		v, err := jsonvalue.Reader{Names: names}.Value(kind, gjson.Parse(c.loose))
		require.NoError(t, err, c.loose)
		assert.Equal(t, c.want, kind.Format(v, names))
		_, err = jsonvalue.Reader{Names: names}.Exact(kind, json.RawMessage(c.loose))
		assert.ErrorContains(t, err, "is not of the type", c.loose)
	}
}

func TestAnErrorNamesTheCause(t *testing.T) {
	for _, c := range []struct{ kind, raw, cause string }{
		{"0..9", `2.5`, "expected an integer"},
		{"0..9", `"2"`, "expected an integer"},
		{"Ink", `"gren"`, "did you mean green?"},
		{"node?", `"c"`, "for none, write null"},
		{"Note", `{"ink": "red"}`, "the key by is missing"},
		{"Note", `{"ink": "red", "ink": "green"}`, "the key ink is given twice"},
		{"map 0..1 to bool", `{"2": true}`, "the key 2 is not in 0..1"},
	} {
		_, err := jsonvalue.Reader{Names: names}.Value(typeOf(t, c.kind), gjson.Parse(c.raw))
		assert.ErrorContains(t, err, c.cause, c.raw)
	}
}

func TestHardenedJSONMeansTheSame(t *testing.T) {
	plain := jsonvalue.MustMarshal("\u009b \u202e \t\u0307 é")
	hardened := jsonvalue.Hardened(plain)
	assert.Equal(t, `"\u009b \u202e \t\u0307 é"`, string(hardened))
	assert.True(t, jsonvalue.Same(plain, hardened))
}
