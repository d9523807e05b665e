package server_test

import (
	"fmt"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func (c client) steps() int { return int(c.now("doc.states.#").Int()) - 1 }

// find lists the steps from the last state that have some words.
func (c client) find(words string) gjson.Result {
	return gjson.Parse(c.ok("GET", c.at("/moves", c.steps())+"&find="+url.QueryEscape(words), ""))
}

// take takes, for each search in turn, the one step that it finds.
func (c client) take(searches ...string) {
	for _, words := range searches {
		found := c.find(words)
		require.EqualValues(c.t, 1, found.Get("matches").Int(), "%s in %s", words, found)
		c.ok("POST", fmt.Sprintf("%s&move=%d", c.at("/step", c.steps()), found.Get("moves.0.index").Int()), "")
	}
}

func (c client) watch(k int, expression string) gjson.Result {
	return gjson.Get(c.ok("GET", c.at("/watches", k)+"&watch="+url.QueryEscape(expression), ""), "0")
}

func TestEveryStepCanBeFound(t *testing.T) {
	c := serve(t, executiontest.Spec(t, "var n: 0..999 = 0\ninput put(x: 0..999) { n = x }"), oneNode)
	assert.EqualValues(t, 1000, c.find("").Get("matches").Int())
	assert.Equal(t, "put(999)", gjson.Get(c.ok("GET", c.at("/moves", 0)+"&from=500", ""), "moves.499.name").Str)
	c.take("PUT(987)")
	assert.Equal(t, "987", c.watch(1, "root.n").Get("text").Str)
}

func TestEveryFirstStateCanBeChosen(t *testing.T) {
	const spec = `global var g: 0..2 in 0..2
var a: bool in {false, true}
var b: 0..1 = 0
initially apart: g != 2 or not root.a
`
	for name, source := range map[string]string{"variables": spec, "init": spec + "init { b = 1 }"} {
		t.Run(name, func(t *testing.T) {
			c := serve(t, executiontest.Spec(t, source), model.Scope{MinNodes: 2})
			seen := map[string]bool{}
			for n := range 12 {
				picks := fmt.Sprintf("%d,%d,%d", n%2, n/2%2, n/4)
				if n%2 == 1 && n/4 == 2 {
					c.refused(c.at("/restart", 0)+"&picks="+picks, "", "rule out that first state")
					continue
				}
				c.ok("POST", c.at("/restart", 0)+"&picks="+picks, "")
				assert.Equal(t, "["+picks+"]", c.now("choices.#.chosen").Raw)
				seen[c.watch(0, "[v.a for v in nodes]").Get("text").Str+c.watch(0, "g").Get("text").Str] = true
			}
			assert.Len(t, seen, 10)
			for _, picks := range []string{"", "0,0", "0,0,3", "0,0,-1", "x"} {
				c.refused(c.at("/restart", 0)+"&picks="+picks, "", "no such first state")
			}
		})
	}
}

func TestCrashesAndFullChannelsAreOnOffer(t *testing.T) {
	const spec = `network fifo capacity 1
crashes 1 of {server}
message ask
role client { input call { send ask to server } }
role server {
  volatile var asked: bool = false
  receive serve: ask { asked = true }
  restart { }
}
`
	c := serve(t, executiontest.Spec(t, spec), model.Scope{})
	c.take("call")
	assert.Contains(t, c.find("").Get("refused.0").Str, "call at node client has no room to send ask")
	c.take("serve ask", "crash")
	assert.Equal(t, "[1]", c.now("doc.states.3.down").Raw)
	c.take("restart")
	assert.False(t, c.now("doc.states.4.down").Exists())
	_, err := traces.Parse([]byte(c.ok("GET", c.at("/trace.json", 0), "")))
	assert.NoError(t, err)
}

func TestWatchExpressions(t *testing.T) {
	c := serve(t, executiontest.Spec(t, overtaking), oneNode)
	c.take("start", "part(2)")
	assert.JSONEq(t, `{"text": "0"}`, c.watch(1, "root.got").Raw)
	assert.JSONEq(t, `{"text": "2", "changed": true}`, c.watch(2, "root.got").Raw)
	assert.Contains(t, c.watch(2, "forall v in nodes: v.got < 2").Get("why").Raw, "got is 2")
	for expression, cause := range map[string]string{"root.gott": "got", "2 / root.got": "zero", "": "expected", "1 +": "expected"} {
		answer := c.watch(0, expression)
		assert.True(t, answer.Get("failed").Bool(), expression)
		assert.Contains(t, answer.Get("text").Str, cause)
	}
}

func TestAWatchSaysWhenATraceLacksItsGhost(t *testing.T) {
	spec := tracetest.Load(t, "bugs/arrow-polite")
	c := serve(t, spec, model.Scope{MinNodes: 3, Tree: "path"})
	c.ok("POST", c.at("/open", 0), tracetest.Render(t, tracetest.Sample(t, "lasso"), "json"))
	assert.Contains(t, c.watch(1, "forall m in find: m.hops > 0").Get("text").Str, "a ghost that the trace does not keep")
}
