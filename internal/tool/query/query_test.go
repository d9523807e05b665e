package query_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/tool/query"
	"github.com/arrowcheck/arrowcheck/model"
)

func midway(t *testing.T) *execution.Execution {
	spec, err := model.Load("arrow")
	require.NoError(t, err)
	start := executiontest.Start(t, spec, model.Scope{Tree: "a-b,b-c", Root: "a"}, "theorem6")
	return executiontest.Then(t, start, "c request; c forward")
}

func compile(t *testing.T, e *execution.Execution, source string) *query.Query {
	q, err := query.Compile(e.Machine, source)
	require.NoError(t, err)
	return q
}

func TestValuesOfEveryType(t *testing.T) {
	e := midway(t)
	for source, want := range map[string]string{
		"N + 1":                           "4",
		"root.queue":                      "none",
		"node(2).waiting":                 "true",
		"{v: v.link for v in nodes}":      "{a: a, b: a, c: c}",
		"{v for v in nodes if v.waiting}": "{c}",
		"c.link == c and b.link == a":     "true",
		"exists a in {c}: a.waiting":      "true",
		"[1, 1]":                          "[1, 1]",
		"find":                            "{find(c, 2) from c to b}",
		"move":                            "{}",
		"L":                               "[b -> a]",
		"T":                               "[a -> b, b -> a, b -> c, c -> b]",
		"quiet":                           "false",
	} {
		got, err := compile(t, e, source).Value(t.Context(), e, 2)
		require.NoError(t, err, source)
		assert.Equal(t, want, got, source)
	}
}

func TestOneQueryServesEveryState(t *testing.T) {
	e := midway(t)
	q := compile(t, e, "target(node(2))")
	for k, want := range []string{"a", "a", "c"} {
		got, err := q.Value(t.Context(), e, k)
		require.NoError(t, err)
		assert.Equal(t, want, got)
	}
}

func TestWhyNamesTheWitness(t *testing.T) {
	e := midway(t)
	assert.Contains(t, strings.Join(compile(t, e, "forall v in nodes: not v.waiting").Why(e, 2), "\n"), "v = c")
	assert.Nil(t, compile(t, e, "N").Why(e, 2))
}

func TestFailures(t *testing.T) {
	e := midway(t)
	_, err := query.Compile(e.Machine, "root.lnik")
	assert.ErrorContains(t, err, "did you mean `link`")

	_, err = compile(t, e, "root.queue.link").Value(t.Context(), e, 0)
	var fault *eval.Fault
	require.ErrorAs(t, err, &fault)
	assert.False(t, fault.Limit)

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = compile(t, e, "sum(a in 0..5000: sum(b in 0..5000: a * b))").Value(ctx, e, 0)
	assert.ErrorIs(t, err, context.Canceled)
}
