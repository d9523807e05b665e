package claim_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

// lassoOf returns an execution of one node, and its property p. The script has a "|" where the loop starts.
func lassoOf(t *testing.T, source, script string) (*execution.Execution, *ir.Property) {
	spec := executiontest.Spec(t, source)
	stem, loop, _ := strings.Cut(script, "|")
	e := executiontest.Then(t, executiontest.Start(t, spec, model.Scope{MinNodes: 1}, "p"), stem)
	e.Loop = len(e.Steps)
	return executiontest.Then(t, e, loop), ir.Unseal(spec).Property("p")
}

const never = "\nliveness p: true leadsto false\n"

const blinking = `
var lit: bool = false
var out: bool = false
action blink when not out { lit = not lit }
action leave when lit and not out { out = true }
`

const serving = `
action serve(k: 0..1, loudly: bool) { }
`

const resending = `
network fifo lossy capacity 1
message m
action resend { send m to self }
receive take: m { }
`

func TestFlaws(t *testing.T) {
	for _, c := range []struct{ source, script, flaw string }{
		{blinking, "| 0 blink; 0 blink", ""},
		{blinking, "| 0 blink", "does not return to state 0"},
		{blinking, "0 blink |", "cannot stop at its end, where blink at node 0 is enabled"},
		{blinking + "fairness blink: none", "|", ""},
		{blinking + "fairness leave: strong", "| 0 blink; 0 blink", "leave at node 0 is strongly fair"},
		{serving, "| 0 serve(0, true)", ""},
		{serving + "fairness serve: weak for each k", "| 0 serve(0, true)", "serve(k = 1) at node 0 is enabled all the way round"},
		{serving + "fairness serve: weak for each k", "| 0 serve(0, true); 0 serve(1, false)", ""},
		{resending, "| 0 resend; 0 drop", "the delivery of m from 0 to 0 is strongly fair"},
		{resending + "fairness take: weak", "| 0 resend; 0 drop", ""},
		{"network unordered duplicating\nmessage m\ninit { send m to self }\nreceive take: m { }", "| 0 take (stays)", "never taken"},
		{"network set\nmessage m\ninit { send m to self }\nreceive take: m { }", "|", ""},
	} {
		e, _ := lassoOf(t, c.source+never, c.script)
		flaw, err := claim.Flaw(e)
		require.NoError(t, err)
		assert.Equal(t, c.flaw == "", flaw == "", "%s with %s: %s", c.source, c.script, flaw)
		assert.Contains(t, flaw, c.flaw)
	}
}

func reasonFor(t *testing.T, source, script string) string {
	e, property := lassoOf(t, source, script)
	finding, err := claim.Decide(e, property)
	require.NoError(t, err)
	if finding == nil {
		return ""
	}
	return strings.Join(claim.Explain(e, property, finding).Lines, "\n")
}

func TestAnEndSaysWhyItIsFairAndWhichLineRulesItOut(t *testing.T) {
	for _, c := range []struct{ source, script, why, line string }{
		{blinking, "| 0 blink; 0 blink", "leave at node 0 is disabled in the first state", "fairness leave: strong"},
		{serving, "| 0 serve(0, true); 0 serve(0, false)", "serve(k = 1, loudly = false) at node 0 shares its duty", "fairness serve: weak for each k"},
		{serving, "| 0 serve(0, true); 0 serve(1, false)", "meets every duty", "fairness serve: weak for each k, loudly"},
		{blinking + "fairness blink: none\n", "|", "blink at node 0 has no fairness", "fairness blink: weak"},
		{resending + "fairness take: weak\n", "| 0 resend; 0 resend; 0 drop", "m from 0 to 0 is lost in step 2", "fairness take: strong"},
		{resending + "fairness take: none\n", "0 resend | 0 resend", "the rule take for m from 0 to 0 has no fairness", "fairness take: weak"},
		{resending + "receive skip: m { }\n", "| 0 resend; 0 skip", "shares its duty with a rule that does take the message", ""},
		{"network fifo capacity 1\nmessage m\naction post { send m to self }\n", "0 post |", "post at node 0 has no room for m from 0 to 0 after step 1", ""},
		{"crashes 1\nmessage m\ninit { send m to self }\nreceive take: m { }\n", "0 crash |", "its receiver is down", ""},
	} {
		reason := reasonFor(t, c.source+never, c.script)
		assert.Contains(t, reason, c.why)
		if c.line == "" {
			assert.NotContains(t, reason, "would rule")
			continue
		}
		assert.Contains(t, reason, "The line `"+c.line+"` would rule this execution out.")
		rule, _, _ := strings.Cut(c.line, ":")
		source, _, _ := strings.Cut(c.source, rule)
		assert.Empty(t, reasonFor(t, source+c.line+never, c.script), "with %s", c.line)
	}
}

// cycling counts 0, 1, 2, 3 and then 2, 3 for ever.
const cycling = `
var x: 0..3 = 0
action next { if x == 3 { x = 2 } else { x = x + 1 } }
def at(k: 0..3) = root.x == k
temporal p: `

const cyclingScript = "0 next; 0 next | 0 next; 0 next"

// formulaCases gives a part of the reason why a formula is false of that, or "" if it is true.
var formulaCases = map[string]string{
	"always eventually at(3)":                        "",
	"eventually always root.x >= 2":                  "",
	"at(0) until at(1)":                              "",
	"at(3) leadsto at(2)":                            "",
	"(eventually always at(2)) implies always false": "",
	"exists k in 0..3: always eventually at(k)":      "",
	"always root.x < 2":                              "`root.x < 2` is false after step 2, and again in every round: node 0's x is 2.",
	"eventually always at(2)":                        "`at(2)` is false after step 3, and again in every round",
	"always eventually at(1)":                        "`at(1)` is false after step 2, and stays false for ever.",
	"at(0) until at(2)":                              "`at(0)` is false after step 1, and `at(2)` has not come by then.",
	"true until false":                               "`false` is false in the first state, and stays false for ever.",
	"at(3) leadsto at(1)":                            "`at(3)` is true after step 3, but `at(1)` never follows.",
	"not eventually at(1)":                           "`at(1)` is true after step 1",
	"forall k in 2..3: at(k) leadsto always at(2)":   "`at(k)` is true for k = 2 after step 2",
	"exists k in 0..1: always eventually at(k)":      "is false for every k in `0..1`",
	"(always eventually at(2)) implies always at(0)": "`always eventually at(2)` is true in this execution, but `always at(0)` is not.",
	"eventually 6 / (1 - root.x) > 0":                "has no value",
}

func TestFormulasAreJudgedAndExplained(t *testing.T) {
	for formula, want := range formulaCases {
		reason := reasonFor(t, cycling+formula, cyclingScript)
		assert.Equal(t, want == "", reason == "", "%s: %s", formula, reason)
		assert.Contains(t, reason, want, formula)
	}
}

func TestAMonitorAgreesWithTheJudgeOnFormulas(t *testing.T) {
	for formula, reason := range formulaCases {
		e, property := lassoOf(t, cycling+formula, cyclingScript+strings.Repeat("; 0 next", 20))
		monitor := claim.NewMonitor(e.Machine, []*ir.Property{property})
		monitor.Begin(e.Initial)
		for _, step := range e.Steps {
			monitor.Observe(step)
		}
		monitor.End()
		ending, ended := monitor.Endings[property]
		assert.Equal(t, reason != "", ended, formula)
		assert.Empty(t, ending.Unknown, formula)
	}
}

func TestAWalkThatIsCutOffPassesNoFormulaThatItHasMadeFalse(t *testing.T) {
	e, property := lassoOf(t, cycling+"always at(0)", "0 next |")
	monitor := claim.NewMonitor(e.Machine, []*ir.Property{property})
	monitor.Begin(e.Initial)
	monitor.Observe(e.Steps[0])
	assert.Empty(t, monitor.Endings)
	monitor.End()
	assert.Contains(t, monitor.Endings[property].Unknown, "makes it false whatever follows")
}
