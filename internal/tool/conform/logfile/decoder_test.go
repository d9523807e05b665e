package logfile

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

const shop = `
event sold(price: 0..9)
event closed
global var open: bool = true
role till { var cash: 0..9 = 0
  input sell(price: 0..9) { cash = price; emit sold(price) } }
role buyer[2] { var cash: bool = true
  var bag: 0..1 = 0 }
`

func decode(t *testing.T, history bool, content string) ([]*Entry, *Decoder, error) {
	t.Helper()
	spec, err := resolve.Source(shop)
	require.NoError(t, err)
	graph, err := machine.RoleGraph(spec, 0, nil)
	require.NoError(t, err)
	m, err := machine.New(machine.Config{Spec: spec, Graph: graph})
	require.NoError(t, err)
	d := NewDecoder(m, graph.Names, history)
	log := Log{Name: "log", Content: io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))}
	var entries []*Entry
	for e, err := range d.Entries(log, func() error { return nil }) {
		if err != nil {
			return nil, d, err
		}
		entries = append(entries, e)
	}
	return entries, d, nil
}

func TestRolesGlobalsCrashesAndEmits(t *testing.T) {
	entries, d, err := decode(t, false, `
{"node": "till", "rule": "sell", "vars": {"cash": 3, "open": true}, "emits": [{"event": "sold", "fields": {"price": 3}}, "closed"]}
{"node": "buyer2", "rule": "crash", "vars": {"cash": false}, "emits": []}`)
	require.NoError(t, err)
	assert.Empty(t, d.Warnings)
	sale, crash := entries[0], entries[1]
	assert.Equal(t, Facts{{0, value.Word(3)}}, sale.Vars)
	assert.Equal(t, Facts{{0, value.Bool(true)}}, sale.Globals)
	require.Len(t, sale.Emits, 2)
	assert.True(t, sale.Emits[0].Describes(value.Event{Fields: []value.Value{value.Word(3)}}))
	assert.False(t, sale.Emits[0].Describes(value.Event{Fields: []value.Value{value.Word(4)}}))

	assert.Equal(t, Crash, crash.Kind)
	assert.Equal(t, 2, crash.Node)
	assert.Equal(t, Facts{{1, value.Bool(false)}}, crash.Vars, "the buyers' cash, and not the till's")
	assert.NotNil(t, crash.Emits, "an empty list says that there is no event")
}

func TestNoEventIsLostInSilence(t *testing.T) {
	for _, c := range []struct {
		history       bool
		line, message string
	}{
		{true, `{"node": 0, "event": "sokd"}`, "did you mean sold?"},
		{true, `{"node": 0, "event": "bought", "fields": {}}`, "it has sold, closed"},
		{true, `{"node": 0, "event": "starting up"}`, `skipped, because the spec has no event "starting up"`},
		{true, `{"event": "sold"}`, `has no "node"`},
		{true, `{"node": 0, "Event": "sold"}`, `is "Event" meant to be that?`},
		{true, `{"node": 0, "event": "sold", "price": 3}`, `put it inside "fields"`},
		{true, `{"node": 0, "event": "sold", "vars": {"cash": 3}}`, "ignored on the line of an event"},
		{true, `{"node": 0, "rule": "sell", "emits": ["sold"]}`, "give each event a line of its own"},
		{false, `{"node": 0, "event": "sold"}`, "or give --events"},
		{false, `{"node": 0, "rule": "sell", "event": "sold"}`, `put it inside "emits"`},
		{false, `{"node": 0, "rule": "sold"}`, "is an event, not a rule"},
		{false, `{"node": 0, "rule": "sell", "emit": ["sold"]}`, `did you mean "emits"?`},
		{false, `{"node": 0, "rule": "sell", "emits": "sold"}`, "must be an array"},
		{false, `{"node": 0, "rule": "sell", "emits": [{"event": "sold", "price": 3}]}`, `and no "price"`},
		{false, `{"node": 0, "rule": "sell", "vars": {"bag": 1}}`, `the role till has no variable "bag"`},
	} {
		_, d, err := decode(t, c.history, c.line)
		said := strings.Join(d.Warnings, "\n")
		if err != nil {
			said = err.Error()
		}
		assert.Contains(t, said, c.message)
		assert.Contains(t, said, "log:1: ")
	}
}

func TestAnEventMayStandInAGroupAmongOtherLines(t *testing.T) {
	entries, d, err := decode(t, true, `{"event": "starting up"}`+"\n"+`{"node": 0, "op": {"event": "sold", "fields": {"price": 3}}}`)
	require.NoError(t, err)
	require.Len(t, entries, 1)
	assert.Equal(t, Facts{{0, value.Word(3)}}, entries[0].Emits[0].Fields)
	assert.Equal(t, 1, d.Skipped)
	assert.Empty(t, d.Warnings)
}
