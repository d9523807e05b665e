package page

import (
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Film makes the documents of executions that share a first state. It keeps its work on the steps that one
// execution shares with the last, so a step at the end of a long one costs little.
type Film struct {
	document Document
	shown    *execution.Execution
	runner   *machine.Runner

	// The places of the document's cells and rows, by their contents.
	cells map[string]int
	rows  map[string]int
}

type state struct {
	Step    *Step         `json:"step,omitempty"`
	Rows    []int         `json:"rows"`
	Flights []int         `json:"flights"`
	Gone    []gone        `json:"gone,omitempty"`
	Down    []int         `json:"down,omitempty"`
	Full    []fullChannel `json:"full,omitempty"`
	Broken  []failure     `json:"broken,omitempty"`

	flightsSoFar int // how many had been sent by then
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
	Events   []string `json:"events,omitempty"`
	Faults   bool     `json:"faults,omitempty"`
}

// NewFilm starts a film at the execution's first state.
func NewFilm(e *execution.Execution) *Film {
	f := &Film{
		document: newDocument(e),
		shown:    e.With(nil),
		runner:   e.NewRunner(),
		cells:    map[string]int{},
		rows:     map[string]int{},
	}
	first := state{Flights: []int{}}
	for _, message := range e.Initial.Messages {
		first.Flights = append(first.Flights, f.newFlight(message, 0))
	}
	f.add(first)
	return f
}

// Show returns the document of an execution, which is good until the next call. The ending may be nil.
func (f *Film) Show(e *execution.Execution, ending *Ending) *Document {
	shared := 0
	for shared < min(len(e.Steps), len(f.shown.Steps)) && e.Steps[shared] == f.shown.Steps[shared] {
		shared++
	}
	f.shown = e
	d := &f.document
	d.States = d.States[:shared+1]
	d.Flights = d.Flights[:d.States[shared].flightsSoFar]
	for k := shared + 1; k <= len(e.Steps); k++ {
		next := state{Step: f.Describe(k-1, e.Steps[k-1])}
		f.moveFlights(&next, k)
		f.add(next)
	}

	d.Title = text.Printable("Exploring " + e.Machine.Spec.Name)
	d.Ending = nil
	if ending != nil {
		d.Title = ending.title
	}
	if ending != nil && ending.property != nil {
		f.tie(ending)
		d.Ending = ending
	}
	refusal := d.refusal()
	d.History = historyOf(e, refusal)
	d.Allowed = allowedBy(refusal)
	d.LoopFrom = nil
	if e.Loop != execution.NoLoop {
		d.LoopFrom = &e.Loop
	}
	return d
}

// add fills in all of the next state that does not depend on the step, and adds it to the document.
func (f *Film) add(s state) {
	k := len(f.document.States)
	shown := f.shown.State(k)
	s.Rows = f.values(shown)
	s.Down = members(uint64(shown.Down))
	s.Full = fullChannels(f.shown.Machine, shown)
	s.flightsSoFar = len(f.document.Flights)
	f.document.States = append(f.document.States, s)
	f.document.States[k].Broken = f.failures(k)
}

// Describe describes a step from state k of the execution that was shown last.
func (f *Film) Describe(k int, step *machine.Step) *Step {
	m := f.shown.Machine
	words := execution.Describe(m, f.shown.State(k), step)
	described := &Step{
		Node:    step.Node,
		Kind:    kindOfStep(step),
		Name:    text.Printable(words.Rule),
		In:      text.Printable(words.In),
		Effects: printable(words.Effects()),
		Events:  printable(words.Emits),
		Faults:  step.Fault != nil,
	}
	if step.Rule == nil {
		described.Name = described.Kind
	} else {
		described.Rule = &step.Rule.Index
		described.Bindings = printable(bindings(m, step))
	}
	if step.HasMessage() {
		flights := f.document.States[k].Flights
		described.Took = &flights[f.oldest(flights, step.Message)]
	}
	return described
}

var ruleKinds = map[ir.RuleKind]string{ir.Input: "input", ir.Action: "action", ir.Receive: "receive"}

// kindOfStep gives the kind by which the page draws a step. To a reader, a loss is the same whatever allows it.
func kindOfStep(step *machine.Step) string {
	switch {
	case step.Rule != nil:
		return ruleKinds[step.Rule.Kind]
	case step.Kind == machine.Drop:
		return machine.Lose.Env().Name
	}
	return step.Name()
}

// bindings gives the values of the names in a rule's heading.
func bindings(m *machine.Machine, step *machine.Step) []string {
	names := m.Graph.Names
	args := step.Args
	if step.HasMessage() {
		args = step.Message.Fields()
	}
	bound := []string{"self = " + names[step.Node]}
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
