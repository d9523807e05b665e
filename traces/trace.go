package traces

import (
	"io"

	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/render"
	"github.com/arrowcheck/arrowcheck/traces/tracefile"
)

// Trace is an execution with all that is needed to show it and to run it again. [tracefile.Trace] describes its fields.
type Trace tracefile.Trace

// The parts of a trace.
type (
	Kind     = tracefile.Kind     // what a trace shows
	File     = tracefile.File     // the text of a spec
	Property = tracefile.Property // the claim that a trace is about
	Reason   = tracefile.Reason   // why the claim is false or, in a witness, true
	Instance = tracefile.Instance // the system that took the steps
	State    = tracefile.State    // every variable, and the messages in transit
	Message  = tracefile.Message  // one message
	Step     = tracefile.Step     // one move, and what came of it
	Binding  = tracefile.Binding  // a name's value
	Channel  = tracefile.Channel  // what carries some kinds of message
	Role     = tracefile.Role     // the nodes that have a role
	Event    = tracefile.Event    // what a node shows to the outside
	Starved  = tracefile.Starved  // what a loop puts off for ever
)

// The kinds of trace.
const (
	Counterexample = tracefile.Counterexample // violates its property
	Witness        = tracefile.Witness        // ends in a state that satisfies a reachable property
	Induction      = tracefile.Induction      // one step, from a state that may be unreachable, that breaks a proof
	Walk           = tracefile.Walk           // a random execution in which nothing was found
	Execution      = tracefile.Execution      // made by hand, or from a log
)

// Read opens a saved trace, runs it on the spec that it holds and judges it. It refuses a trace that was cut short,
// edited, or written in a newer format. The JSON may be laid out in any way.
func Read(path string) (*Trace, error) {
	t, err := trace.Read(path)
	return (*Trace)(t), err
}

// Parse is Read for a trace that is in memory.
func Parse(data []byte) (*Trace, error) {
	t, err := trace.Parse(data)
	return (*Trace)(t), err
}

// Save writes the trace into an existing folder, all at once, and returns the file's path. The file's name ends in
// the start of the digest, so that only an equal trace is replaced.
func (t *Trace) Save(dir string) (string, error) { return trace.Save((*tracefile.Trace)(t), dir) }

// RenderOptions adjust [Trace.Render].
type RenderOptions struct {
	Color bool // text: use a terminal's colours
	Step  *int // dot: draw the state after this step, or the first state for 0; nil means the last
}

// Render writes the trace in one of these formats:
//
//	text     one line for each step, and the reason
//	mermaid  a sequence diagram
//	dot      one state's pointers and messages, for Graphviz
//	itf      the Informal Trace Format of Apalache and Quint
//	json     the trace file
func (t *Trace) Render(w io.Writer, format string, options RenderOptions) error {
	return render.Write(w, (*tracefile.Trace)(t), format, render.Options(options))
}
