package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/ui/server"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// overtaking breaks its invariant only if the second message can pass the first.
const overtaking = `network unordered
message part(n: 1..2)
var sent: bool = false
var got: 0..2 = 0
var late: bool = false
input start when self == root and not sent {
  sent = true
  send part(1) to self
  send part(2) to self
}
receive take: part(n) {
  late = n < got
  got = n
}
invariant in_order: not root.late
`

var oneNode = model.Scope{MinNodes: 1}

// specFile is a spec that a test edits, as a user would.
type specFile struct {
	t    *testing.T
	path string
}

// newSpecFile starts with the spec overtaking.
func newSpecFile(t *testing.T) specFile {
	f := specFile{t, filepath.Join(t.TempDir(), "my.ioa")}
	require.NoError(t, os.WriteFile(f.path, []byte(overtaking), 0o644))
	return f
}

func (f specFile) edit(from, to string) {
	content, err := os.ReadFile(f.path)
	require.NoError(f.t, err)
	require.Contains(f.t, string(content), from)
	require.NoError(f.t, os.WriteFile(f.path, []byte(strings.Replace(string(content), from, to, 1)), 0o644))
}

func (f specFile) counterexample() *traces.Trace {
	return tracetest.Found(f.t, tracetest.Load(f.t, f.path), oneNode, "in_order")
}

func (f specFile) serve(scope model.Scope, trace *traces.Trace) client {
	return serveSubject(f.t, server.Subject{Load: func() (*ir.Spec, error) { return resolve.Load(f.path) }, Trace: trace}, scope)
}

func TestATraceIsJudgedOnTheSpecAsItIsNow(t *testing.T) {
	for name, test := range map[string]struct {
		from, to string
		steps    int
		violated bool
	}{
		"a comment":      {"var sent", "# note\nvar sent", 3, true},
		"a new variable": {"var sent", "var extra: bool = true\nvar sent", 3, true},
		"a mended rule":  {"n < got", "false", 3, false},
		"fifo":           {"unordered", "fifo", 1, false},
	} {
		t.Run(name, func(t *testing.T) {
			file := newSpecFile(t)
			trace := file.counterexample()
			file.edit(test.from, test.to)

			opened := file.serve(oneNode, nil)
			opened.ok("POST", opened.at("/open", 0), tracetest.Render(t, trace, "json"))
			for _, c := range []client{opened, file.serve(oneNode, trace)} {
				assert.Equal(t, test.steps, c.steps())
				assert.Equal(t, test.violated, c.now("doc.ending").Exists())
				assert.Contains(t, c.now("notice").Str, "made from another spec")

				c.ok("POST", "/restart", "")
				assert.Contains(t, c.ok("GET", c.at("/trace.json", 0), ""), strings.ReplaceAll(test.to, "\n", `\n`))
				assert.Equal(t, name == "fifo", strings.Contains(c.now("doc.setting").Str, "fifo"))
			}
		})
	}
}

func TestAnEditKeepsTheStepsThatAreStillPossible(t *testing.T) {
	file := newSpecFile(t)
	c := file.serve(oneNode, nil)
	c.take("start", "part(2)", "part(1)")
	assert.True(t, c.now("doc.states.3.broken").Exists())

	file.edit("unordered", "fifo")
	assert.Equal(t, 1, c.steps())
	assert.Contains(t, c.now("notice").Str, "It allows 1 of the 3 steps")

	file.edit("got = n", "got = ")
	assert.Contains(t, c.now("problem").Str, "my.ioa:")
	assert.Contains(t, c.now("problem").Str, "\n")
	assert.NotContains(t, c.now("problem").Str, `\n`)
	c.refused(c.at("/random", 1), "", "the spec has errors")
	c.refused("/restart", "", "the spec has errors")

	require.NoError(t, os.Remove(file.path))
	assert.Contains(t, c.now("problem").Str, "nor a file")

	require.NoError(t, os.WriteFile(file.path, []byte(overtaking), 0o644))
	assert.Empty(t, c.now("problem").Str)
	assert.Equal(t, 3, c.steps(), "the steps that an edit ruled out come back with the old text")
}

func TestAnEditOfAnInheritedSpecIsFollowed(t *testing.T) {
	base := newSpecFile(t)
	variant := specFile{t, filepath.Join(filepath.Dir(base.path), "variant.ioa")}
	require.NoError(t, os.WriteFile(variant.path, []byte(`extends "my.ioa"`), 0o644))
	c := variant.serve(oneNode, nil)
	c.take("start", "part(2)")
	base.edit("unordered", "fifo")
	assert.Equal(t, 1, c.steps())
}

func TestUndoNeverBringsBackAnOldSpec(t *testing.T) {
	file := newSpecFile(t)
	c := file.serve(oneNode, nil)
	c.take("start", "part(2)", "part(1)")
	c.ok("POST", "/restart", "")
	file.edit("n < got", "false")
	c.ok("POST", c.at("/undo", 0), "")
	assert.Equal(t, 3, c.steps())
	assert.False(t, c.now("doc.states.3.broken").Exists())
}

func TestANewServerTakesOverATabsSteps(t *testing.T) {
	file := newSpecFile(t)
	first := file.serve(oneNode, nil)
	first.take("start", "part(2)")
	backup := first.ok("GET", first.at("/backup", 0), "")

	second := file.serve(oneNode, nil)
	second.refused("/resume", backup[:len(backup)/2], "the backup is damaged")
	second.ok("POST", "/resume", backup)
	assert.Equal(t, first.ok("GET", first.at("/trace.json", 0), ""), second.ok("GET", second.at("/trace.json", 0), ""))
}

func TestOpeningATraceKeepsTheFaultsOfTheCommandLine(t *testing.T) {
	file := newSpecFile(t)
	c := file.serve(model.Scope{MinNodes: 2, Lose: 1}, nil)
	c.ok("POST", c.at("/open", 0), tracetest.Render(t, file.counterexample(), "json"))
	assert.Contains(t, c.now("doc.setting").Str, "1 node")
	assert.NotEmpty(t, gjson.Get(c.ok("GET", c.at("/moves", 1), ""), `moves.#(kind=="lose")#`).Array())
	assert.True(t, c.now("doc.ending").Exists())

	c.ok("POST", "/restart", "")
	assert.Regexp(t, "2 nodes.*may lose 1", c.now("doc.setting").Str)
}
