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

// verdictCase is a spec with a property p, some steps, and what they show.
type verdictCase struct {
	name, spec, script string
	nodes              int    // 0 for 2
	steps              int    // of the shortest violating prefix, or none
	reason             string // a part of the explanation
}

const none = -1

const counter = `
var x: 0..3 = 0
input up when x < 3 { x = x + 1 }
`

const courier = `
network unordered lossy duplicating
crashes 1
message m
volatile var got: 0..3 = 0
input post { send m to root }
receive take: m when got < 3 { got = got + 1 }
restart { }
`

const lockUser = `
event requested
event acquired
event released
event note
var phase: 0..2 = 0
input ask when phase == 0 { phase = 1; emit note; emit requested }
action enter when phase == 1 { phase = 2; emit acquired }
action leave when phase == 2 { phase = 0; emit released }
input hasty when phase == 0 { emit requested; emit released; emit acquired }
implements p: "services/lock"
`

var verdictCases = []verdictCase{
	{name: "an invariant fails at its first bad state", spec: counter + "invariant p: root.x < 2", script: "0 up; 1 up; 0 up; 0 up", steps: 3, reason: "node 0's x is 2"},
	{name: "an invariant holds along good states", spec: counter + "invariant p: root.x < 2", script: "0 up; 1 up; 1 up", steps: none},
	{name: "a fault violates an invariant", spec: counter + "invariant p: 6 / (1 - root.x) > 0", script: "0 up", steps: 1, reason: "has no value"},
	{name: "a let is explained by its value", spec: counter + "invariant p: let y = root.x + 1: y < 2", script: "0 up", steps: 1, reason: "y = 2"},
	{name: "a fault under a let", spec: counter + "invariant p: let y = 1 - root.x: 6 / y > 0", script: "0 up", steps: 1, reason: "y = 0"},
	{
		name: "a global is named", spec: "global var g: 0..1 = 0\ninput set_it { g = 1 }\ninvariant p: g == 0",
		script: "1 set_it", steps: 1, reason: "g is 1",
	},
	{name: "the nodes that are down are named", spec: courier + "invariant p: size(down) == 0", script: "1 crash", steps: 1, reason: "down is {1}"},
	{name: "a step property on a rule", spec: counter + "step p on up: after(x) < 2", script: "1 up; 1 up", steps: 2, reason: "self = 1"},
	{name: "a step property sees a crash", spec: courier + "step p: after(root.got) >= root.got", script: "1 post; 0 take; 0 crash", steps: 3, reason: "After the step"},
	{name: "a step property sees a restart", spec: courier + "step p: after(size(down)) >= size(down)", script: "0 crash; 0 restart", steps: 2, reason: "down"},
	{name: "a step property on a rule sees no crash", spec: courier + "step p on take: after(got) > got", script: "1 post; 0 take; 0 crash", steps: none},
	{
		name: "a step property on a rule sees its twin", spec: courier + "step p on take: after(size(m)) < size(m)",
		script: "1 post; 0 take (stays)", steps: 2, reason: "the network holds",
	},
	{name: "a step property sees no loss", spec: courier + "step p: after(size(m)) >= size(m)", script: "1 post; 0 drop", steps: none},
	{name: "a history that the service has", spec: lockUser, script: "0 ask; 1 ask; 1 enter; 1 leave; 0 enter", steps: none},
	{
		name: "a history that the service lacks", spec: lockUser, script: "0 ask; 1 ask; 1 enter; 0 enter; 0 leave", steps: 4,
		reason: "node 0 emits acquired, which no run of the service",
	},
	{name: "the events of one step count in order", spec: lockUser, script: "0 hasty", steps: 1, reason: "would have allowed: acquired"},
	{
		name: "a serial execution that ends with other globals",
		spec: `
			global var g: 0..9 = 0
			var seen: 0..9? = none
			input ask when seen == none and g < 2 { seen = g }
			action bump when seen != none { g = seen + 1; seen = none }
			serializable p: ask -> bump`,
		script: "0 ask; 1 ask; 0 bump; 1 bump", steps: 4, reason: "g is 1 here but 2 serially",
	},
}

func (c verdictCase) execution(t *testing.T) (*execution.Execution, *ir.Property) {
	spec := executiontest.Spec(t, c.spec)
	start := executiontest.Start(t, spec, model.Scope{MinNodes: max(2, c.nodes)}, "p")
	return executiontest.Then(t, start, c.script), ir.Unseal(spec).Property("p")
}

func TestWhatAnExecutionShows(t *testing.T) {
	for _, c := range verdictCases {
		t.Run(c.name, func(t *testing.T) {
			run, property := c.execution(t)
			shown, finding, err := claim.Confirm(run, property)
			if c.steps == none {
				require.ErrorContains(t, err, "shows nothing")
				return
			}
			require.NoError(t, err)
			assert.Len(t, shown.Steps, c.steps)
			assert.Contains(t, strings.Join(claim.Explain(shown, property, finding).Lines, "\n"), c.reason)
		})
	}
}

func TestAMonitorAgreesWithTheJudge(t *testing.T) {
	for _, c := range verdictCases {
		t.Run(c.name, func(t *testing.T) {
			scripted, property := c.execution(t)
			monitor := claim.NewMonitor(scripted.Machine, []*ir.Property{property})
			runs := []*execution.Execution{scripted}
			for seed := range uint64(20) {
				runs = append(runs, executiontest.Walk(scripted.With(nil), seed, 12))
			}
			for _, run := range runs {
				monitor.Begin(run.Initial)
				for _, step := range run.Steps {
					monitor.Observe(step)
				}
				finding, err := claim.Decide(run, property)
				require.NoError(t, err)
				ending, ended := monitor.Endings[property]
				require.Equal(t, finding != nil, ended)
				if ended {
					assert.Equal(t, claim.Ending{Steps: finding.Steps}, ending)
				}
			}
		})
	}
}

func TestConfirmTrustsNoState(t *testing.T) {
	run, property := verdictCases[0].execution(t)
	forged := run.With(run.Steps[2:])
	_, _, err := claim.Confirm(forged.With(forged.Steps[:1]), property)
	require.ErrorContains(t, err, "shows nothing", "the step is taken again from the first state")

	forged.Initial = run.State(2)
	_, _, err = claim.Confirm(forged, property)
	require.ErrorContains(t, err, "not an initial state")
}

func TestAFailedAssertIsQuoted(t *testing.T) {
	spec := executiontest.Spec(t, counter+`input check_it { assert x < 1 "x stays small" }`)
	run := executiontest.Then(t, executiontest.Start(t, spec, model.Scope{MinNodes: 2}), "1 up; 1 check_it")
	_, finding, err := claim.Confirm(run, claim.WellFormed)
	require.NoError(t, err)
	reason := claim.Explain(run, claim.WellFormed, finding)
	assert.Contains(t, reason.Lines[0], "Step 2 faults at node 1")
	assert.Contains(t, reason.Lines[0], "x stays small")
}

func TestAStoryFollowsEachMessageAndShowsTheSame(t *testing.T) {
	run, property := verdictCase{
		spec: `
			message m
			var sent: bool = false
			var got: bool = false
			input post when not sent { sent = true; send m to self }
			receive take: m { got = true }
			invariant p: exists v in nodes: not v.got`,
		script: "0 post; 1 post; 0 take; 1 take",
	}.execution(t)
	finding, err := claim.Decide(run, property)
	require.NoError(t, err)
	told, again := claim.Story(run, property, finding)
	var nodes []int
	for _, step := range told.Steps {
		nodes = append(nodes, step.Node)
	}
	assert.Equal(t, []int{0, 0, 1, 1}, nodes)
	assert.Equal(t, 4, again.Steps)
}
