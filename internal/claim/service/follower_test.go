package service

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

// The implementing spec of these tests declares its events in this order, and a service declares all but the last.
const (
	ask = iota
	answer
	hidden
)

const events = "event ask\nevent answer(n: 0..3)\n"

// follow returns a follower of a service on two nodes, with the subset of the empty history.
func follow(t *testing.T, rules string) (*Follower, Subset) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "served.ioa"), []byte(events+rules), 0o600))
	spec, err := model.Parse(filepath.Join(dir, "spec.ioa"), []byte(events+"event hidden\nimplements p: \"served.ioa\""))
	require.NoError(t, err)
	f, err := New(executiontest.Start(t, spec, model.Scope{MinNodes: 2}, "p").Machine, ir.Unseal(spec).Property("p"))
	require.NoError(t, err)
	start, _ := f.Start(0)
	return f, start
}

func event(kind, node int, fields ...int) value.Event {
	made := value.Event{Kind: kind, Node: node}
	for _, field := range fields {
		made.Fields = append(made.Fields, value.Word(field))
	}
	return made
}

func reply(t *testing.T, f *Follower, from Subset, history ...value.Event) Reply {
	t.Helper()
	got, err := f.Follow(from, history)
	require.NoError(t, err)
	return got
}

// early settles its answer in silence, before it is asked.
const early = `
var n: 0..3? = none
var asked: bool = false
action settle(k: 1..2) when n == none { n = k }
input hear when n != none and not asked { asked = true; emit ask }
action tell when asked { emit answer(n); n = none; asked = false }
`

func TestEveryChoiceOfTheServiceStaysOpen(t *testing.T) {
	f, start := follow(t, early)
	for n, allowed := range []bool{false, true, true, false} {
		got := reply(t, f, start, event(hidden, 1), event(ask, 0), event(answer, 0, n))
		assert.Equal(t, allowed, got.Followed(), n)
		assert.Equal(t, !allowed, got.Refused && got.Index == 2, n)
	}
	assert.True(t, reply(t, f, start, event(ask, 0), event(answer, 1, 1)).Refused, "another node answers")
	assert.Equal(t, start, reply(t, f, start, event(ask, 0), event(answer, 0, 1)).After)

	allowed, err := f.Allowed(reply(t, f, start, event(ask, 0)).After)
	require.NoError(t, err)
	var texts []string
	for _, shown := range allowed {
		texts = append(texts, shown.Text)
	}
	assert.Equal(t, []string{"answer(1)", "answer(2)", "ask"}, texts)
}

func TestAnUndefinedFieldIsRefused(t *testing.T) {
	f, start := follow(t, early)
	undefined := value.Event{Kind: answer, Fields: []value.Value{value.Undefined}}
	assert.True(t, reply(t, f, start, event(ask, 0), undefined).Refused)
}

func TestOnlyACutAlongTheHistoryMakesItUnknown(t *testing.T) {
	f, start := follow(t, `
		global var asks: 0..3 = 0
		global var answered: bool = false
		input hear when not answered { asks = asks + 1; emit ask }
		action tell when asks > 0 { answered = true; emit answer(asks) }
		bound few: asks < 2`)
	assert.Contains(t, reply(t, f, start, event(ask, 0), event(ask, 0)).Unknown, "bound few")
	assert.True(t, reply(t, f, start, event(ask, 0), event(answer, 0, 2)).Refused, "the step that was cut emits another event")

	f, start = follow(t, `
		var x: 0..1 = 0
		action grow when x < 9 { x = x + 1 }
		input hear { emit ask }`)
	assert.Contains(t, reply(t, f, start, event(ask, 0), event(answer, 0, 0)).Unknown, "has no result")
}

func TestRenamingCommutesWithFollowing(t *testing.T) {
	f, start := follow(t, early)
	renamed, err := f.Rename(reply(t, f, start, event(ask, 0)).After, []uint8{1, 0})
	require.NoError(t, err)
	assert.Equal(t, reply(t, f, start, event(ask, 1)).After, renamed)
}

func TestTrimKeepsWhatTheHistoryMeans(t *testing.T) {
	f, start := follow(t, early)
	asked := reply(t, f, start, event(ask, 1)).After
	known := len(f.states)
	asked = f.Trim(asked, 0)
	assert.Less(t, len(f.states), known)
	assert.True(t, reply(t, f, asked, event(answer, 1, 2)).Followed())
	assert.True(t, reply(t, f, asked, event(answer, 0, 2)).Refused)
}

func TestMistakesAndLimitsAreErrors(t *testing.T) {
	f, _ := follow(t, "input both { emit ask; emit answer(0) }")
	_, err := f.Start(0)
	require.ErrorContains(t, err, "only one event")
	assert.False(t, err.(*eval.Fault).Limit) //nolint:errorlint // callers count on its not being wrapped

	f, _ = follow(t, early)
	f.MaxStates = 3
	_, err = f.Start(0)
	require.ErrorContains(t, err, "more than 3 states")

	f, _ = follow(t, "var a: 0..999 in 0..999 var b: 0..999 in 0..999 initially rare: forall v in nodes: v.a + v.b == 0")
	_, err = f.Start(0)
	require.ErrorContains(t, err, "before its conditions apply")

	spent := errors.New("spent")
	f, start := follow(t, early)
	f.Spend = func(int64) error { return spent }
	_, err = f.Follow(start, []value.Event{event(ask, 0)})
	require.ErrorIs(t, err, spent)
}
