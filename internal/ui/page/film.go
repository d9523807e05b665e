package page

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Film makes the documents of executions that share a first state. It keeps its work on the steps that one
// execution shares with the last, so a step at the end of a long one costs little.
type Film struct {
	document Document
	shown    *execution.Execution
	runner   *machine.Runner
	cells    map[string]int
	rows     map[string]int
}

type state struct {
	Step    *Step     `json:"step,omitempty"`
	Rows    []int     `json:"rows"`
	Flights []int     `json:"flights"`
	Broken  []failure `json:"broken,omitempty"`

	flightsSoFar int
}

// flight is one message from its sending on. Equal messages are different flights.
type flight struct {
	Label string `json:"label"`
	From  int    `json:"from"`
	To    int    `json:"to"`
	Sent  int    `json:"sent"`

	message value.Message
}

// Step is a step in words.
type Step struct {
	Node     int      `json:"node"`
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Rule     *int     `json:"rule,omitempty"`
	In       string   `json:"in,omitempty"`
	Took     *int     `json:"took,omitempty"`
	Bindings []string `json:"bindings,omitempty"`
	Effects  []string `json:"effects,omitempty"`
	Faults   bool     `json:"faults,omitempty"`
}

// NewFilm starts a film at the execution's first state.
func NewFilm(e *execution.Execution) *Film {
	f := &Film{shown: e.With(nil), runner: e.NewRunner(), cells: map[string]int{}, rows: map[string]int{}}
	f.document.describeInstance(e)
	f.document.Layers, f.document.Claims = layersOf(e.Machine), claimsOf(e.Machine)
	f.document.Cells, f.document.Rows = []cell{}, [][]int{}
	f.add(state{Flights: f.send([]int{}, 0, e.Initial.Messages...)})
	return f
}

// Show returns the document of an execution, which is good until the next call. The ending may be nil.
func (f *Film) Show(e *execution.Execution, ending *Ending) *Document {
	d, shared := &f.document, 0
	for shared < min(len(e.Steps), len(f.shown.Steps)) && e.Steps[shared] == f.shown.Steps[shared] {
		shared++
	}
	f.shown, d.States, d.Flights = e, d.States[:shared+1], d.Flights[:d.States[shared].flightsSoFar]
	for k := shared + 1; k <= len(e.Steps); k++ {
		f.take(k)
	}
	d.Title, d.Ending, d.LoopFrom = text.Printable("Exploring "+e.Machine.Spec.Name), nil, nil
	if ending != nil {
		d.Title = ending.title
	}
	if ending != nil && ending.Property != nil {
		d.Ending, ending.Reason = ending, f.reason(ending.why, ending.why.State)
	}
	if e.Loop != execution.NoLoop {
		d.LoopFrom = &e.Loop
	}
	return d
}

func (f *Film) take(k int) {
	step, described := f.shown.Steps[k-1], f.Describe(k-1, f.shown.Steps[k-1])
	flights := slices.Clone(f.document.States[k-1].Flights)
	if step.Next != nil {
		if described.Took != nil {
			at := slices.Index(flights, *described.Took)
			if step.Kind == machine.Duplicate {
				flights = slices.Insert(flights, at+1, f.send(nil, k, step.Message)...)
			} else {
				flights = slices.Delete(flights, at, at+1)
			}
		}
		flights = f.send(flights, k, step.Sent...)
	}
	f.add(state{Step: described, Flights: flights})
}

func (f *Film) add(s state) {
	k := len(f.document.States)
	s.Rows, s.flightsSoFar = f.values(f.shown.State(k)), len(f.document.Flights)
	f.document.States = append(f.document.States, s)
	f.document.States[k].Broken = f.failures(k)
}

func (f *Film) send(flights []int, k int, messages ...value.Message) []int {
	for _, message := range messages {
		flights = append(flights, len(f.document.Flights))
		f.document.Flights = append(f.document.Flights, flight{
			Label: text.Printable(execution.Content(f.shown.Machine, message)), From: message.From(), To: message.To(), Sent: k,
			message: message,
		})
	}
	return flights
}

// Describe describes a step from state k of the execution that was shown last.
func (f *Film) Describe(k int, step *machine.Step) *Step {
	m := f.shown.Machine
	words := execution.Describe(m, f.shown.State(k), step)
	described := &Step{
		Node: step.Node, Kind: words.Rule, Name: text.Printable(words.Rule), In: text.Printable(words.In),
		Effects: printable(words.Effects()), Faults: step.Fault != nil,
	}
	if step.Rule != nil {
		described.Kind = map[ir.RuleKind]string{ir.Input: "input", ir.Action: "action", ir.Receive: "receive"}[step.Rule.Kind]
		described.Rule, described.Bindings = &step.Rule.Index, printable(bindings(m, step))
	}
	if step.HasMessage() { // of equal messages the oldest is taken
		flights := f.document.States[k].Flights
		described.Took = &flights[slices.IndexFunc(flights, func(id int) bool { return f.document.Flights[id].message.Equal(step.Message) })]
	}
	return described
}

// bindings gives the values of the names in a rule's heading.
func bindings(m *machine.Machine, step *machine.Step) []string {
	names, args := m.Graph.Names, step.Args
	bound := []string{"self = " + names[step.Node]}
	if step.HasMessage() {
		args = step.Message.Fields()
	}
	for i, param := range step.Rule.Params {
		if param.Name != "_" && !args[i].IsUndefined() {
			bound = append(bound, param.Name+" = "+m.Type(param.Type).Format(args[i], names))
		}
	}
	if sender := step.Rule.Sender; sender != nil {
		bound = append(bound, sender.Name+" = "+names[step.Message.From()])
	}
	return bound
}
