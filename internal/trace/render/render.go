// Package render shows a trace as text, as a diagram, or in the format of another tool.
package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Options adjust [Write].
type Options struct {
	Color bool // text: use a terminal's colours
	Step  *int // dot: draw the state after this step, or the first state for 0; nil means the last
}

// Write writes a trace as text, mermaid, dot, itf or json.
func Write(w io.Writer, t *tracefile.Trace, format string, options Options) error {
	if format == "json" {
		return trace.WriteJSON(w, t)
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
	e, _, err := trace.Run(t)
	if err != nil {
		return err
	}
	r := &renderer{Trace: t, Options: options, codec: codec.Codec{Machine: e.Machine}, run: e}
	write(r)
	_, err = r.out.WriteTo(w)
	return err
}

type renderer struct {
	*tracefile.Trace
	Options
	codec codec.Codec
	run   *execution.Execution
	out   bytes.Buffer
}

func (r *renderer) line(format string, args ...any) { fmt.Fprintf(&r.out, format+"\n", args...) }

// title says what the trace shows.
func (r *renderer) title() string {
	title := map[tracefile.Kind]string{
		tracefile.Counterexample: "Counterexample to", tracefile.Witness: "Witness of", tracefile.Induction: "Counterexample to the induction of",
		tracefile.Walk: "Random walk", tracefile.Execution: "Execution",
	}[r.Kind]
	if r.Property != nil {
		title += " " + r.Property.Name
	}
	return title + ", " + text.Count(len(r.Steps), "step")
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
			parts = append(parts, fmt.Sprintf("%s = %s", constant.Name, jsonvalue.Brief(raw)))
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

func (r *renderer) reasonLines() []string {
	if r.Reason == nil {
		return nil
	}
	return strings.Split(r.Reason.Text, "\n")
}

// wrap breaks a line at spaces, so that a diagram's text does not make it wide.
func wrap(line string) []string {
	const width = 64
	return strings.Split(wordwrap.WrapString(text.Printable(line), width), "\n")
}
