package explain

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

const ring = `
network set
message m
var x: 0..9 = id(self)
var next: node? = none
global var q: seq[3] of 0..3 = [1, 0]
def big(v: node) = v.x > 1
input post { send m to self }
receive take: m when x > 0 { x = 1 }
`

func TestWhyNamesWhatDecides(t *testing.T) {
	for cond, want := range map[string]string{
		"forall v in nodes: v.x < 2":             "`v.x < 2` is false: v = 2, and node 2's x is 2.",
		"true and count(v in nodes: big(v)) > 1": "is 1 (node 2)",
		"root.x + 1 > 5":                         "(it comes to 1 > 5)",
		"exists v in nodes: v.next.x > 0":        "has no value for v = 0",
		"size([6 / k for k in q]) > 0":           "for k = 0",
		"let k = last(q): k > 0":                 "k = 0",
		"quiet":                                  "the delivery of m from 2 to 2 is enabled",
	} {
		spec := executiontest.Spec(t, ring+"invariant p: "+cond)
		run := executiontest.Then(t, executiontest.Start(t, spec, model.Scope{MinNodes: 3}, "p"), "1 post; 2 post")
		why := Why(run.NewRunner(), ir.Unseal(spec).Property("p").Cond, machine.Scene{State: run.Last()})
		assert.Contains(t, why, want, cond)
	}
}

func TestLongGroundsGetALineEach(t *testing.T) {
	assert.Equal(t, []string{"So: a, and b."}, Supported("So", []string{"a", "b"}))
	var grounds []string
	for i := range 2 * MaxListed {
		grounds = append(grounds, fmt.Sprint(i, strings.Repeat(" and so on", 3)))
	}
	lines := Supported("So", grounds)
	assert.Len(t, lines, 1+MaxListed)
	assert.Equal(t, "- 13 more", lines[MaxListed])
}

func TestOneLineDropsCommentsAndBreaks(t *testing.T) {
	assert.Equal(t, "f(a, b)", OneLine("f( # first\n  a,\n  b\n)"))
}
