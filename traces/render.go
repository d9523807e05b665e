package traces

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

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
	if format == "json" {
		return t.writeJSON(w)
	}
	write, known := map[string]func(*renderer){
		"text": (*renderer).text, "mermaid": (*renderer).mermaid, "dot": (*renderer).dot, "itf": (*renderer).itf,
	}[format]
	if !known {
		return fmt.Errorf("%q is not a format of traces", format)
	}
	if step := options.Step; step != nil && (*step < 0 || *step > len(t.Steps)) {
		return fmt.Errorf("there is no step %d: the trace has %s, and 0 is its first state", *step, text.Count(len(t.Steps), "step"))
	}
	e, _, err := t.Run()
	if err != nil {
		return err
	}
	r := &renderer{Trace: t, RenderOptions: options, codec: codec{e.Machine}, run: e}
	write(r)
	_, err = r.out.WriteTo(w)
	return err
}

type renderer struct {
	*Trace
	RenderOptions
	codec codec
	run   *execution.Execution
	out   bytes.Buffer
}

func (r *renderer) line(format string, args ...any) { fmt.Fprintf(&r.out, format+"\n", args...) }

// title says what the trace shows.
func (t *Trace) title() string {
	title := map[Kind]string{
		Counterexample: "Counterexample to", Witness: "Witness of", Induction: "Counterexample to the induction of",
		Walk: "Random walk", Execution: "Execution",
	}[t.Kind]
	if t.Property != nil {
		title += " " + t.Property.Name
	}
	return title + ", " + text.Count(len(t.Steps), "step")
}

// setting describes the instance.
func (r *renderer) setting() string {
	in := &r.Instance
	parts := []string{r.Files[0].Name + " on " + text.Count(len(in.Nodes), "node")}
	if len(in.Edges) > 0 {
		parts = append(parts, "tree "+r.codec.Graph.String())
	}
	parts = append(parts, "root "+in.Root, in.Network+" network")
	for _, constant := range r.codec.Spec.Consts {
		if raw, overridden := in.Constants[constant.Name]; overridden {
			parts = append(parts, fmt.Sprintf("%s = %s", constant.Name, unquoted(raw)))
		}
	}
	if in.Lose > 0 {
		parts = append(parts, fmt.Sprintf("may lose %d", in.Lose))
	}
	if in.Duplicate > 0 {
		parts = append(parts, fmt.Sprintf("may duplicate %d", in.Duplicate))
	}
	return strings.Join(parts, ", ")
}

func (t *Trace) reasonLines() []string {
	if t.Reason == nil {
		return nil
	}
	return strings.Split(t.Reason.Text, "\n")
}

// wrap breaks a line at spaces, so that a diagram's text does not make it wide.
func wrap(line string) []string {
	const width = 64
	return strings.Split(wordwrap.WrapString(text.Printable(line), width), "\n")
}
