// Package render shows a trace as text, as a diagram, or in the format of another tool.
package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mitchellh/go-wordwrap"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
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
	e, property, err := trace.Run(t)
	if err != nil {
		return err
	}
	r := &renderer{Trace: t, Options: options, codec: codec.Codec{Machine: e.Machine}, run: e}
	if format == "text" && property != nil && property.Kind == ir.Implements {
		if r.refusal, err = service.FirstRefusal(e, property); err != nil {
			return err
		}
	}
	write(r)
	_, err = r.out.WriteTo(w)
	return err
}

type renderer struct {
	*tracefile.Trace
	Options
	codec   codec.Codec
	run     *execution.Execution
	refusal *service.Refusal // of a counterexample to an implements property, or nil
	out     bytes.Buffer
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
	parts = append(parts, "root "+in.Root)
	parts = append(parts, execution.DescribeChannels(r.codec.Channels)...)
	for _, constant := range r.codec.Spec.Consts {
		if _, overridden := in.Constants[constant.Name]; overridden {
			given := r.codec.Type(constant.Value.Type).Format(r.codec.Consts[constant.Index], nil)
			parts = append(parts, constant.Name+" = "+given)
		}
	}
	parts = append(parts, execution.DescribeBudgets(in.Lose, in.Duplicate, in.Crash)...)
	return strings.Join(parts, ", ")
}

// describe describes step k, from 1. Its changes include a node's going down or coming up.
func (r *renderer) describe(k int) execution.Description {
	d := r.run.Describe(k)
	node := r.run.Steps[k-1].Node
	switch was, is := r.run.State(k-1).Down.Has(node), r.run.State(k).Down.Has(node); {
	case is && !was:
		d.Changes = slices.Insert(d.Changes, 0, "goes down")
	case was && !is:
		d.Changes = slices.Insert(d.Changes, 0, "comes up")
	}
	return d
}

// full reports whether a message in transit lies on a link that has no room for another.
func (r *renderer) full(s *value.State, message value.Message) bool {
	return r.codec.ChannelOf(message).Bounded() && r.codec.Full(s.Messages, message)
}

// fullLinks names each link that has no room, as in "network from 0 to 1".
func (r *renderer) fullLinks(s *value.State) (links []string) {
	for _, message := range s.Messages {
		if !r.full(s, message) {
			continue
		}
		link := fmt.Sprintf("%s from %s to %s", r.codec.ChannelOf(message).Name, r.codec.Name(message.From()), r.codec.Name(message.To()))
		if !slices.Contains(links, link) {
			links = append(links, link)
		}
	}
	return links
}

// hindrances says which nodes are down in a state, and which channels are full.
func (r *renderer) hindrances(s *value.State) (lines []string) {
	if s.Down != 0 {
		lines = append(lines, "down: "+strings.Join(r.codec.Names(s.Down), ", "))
	}
	if links := r.fullLinks(s); len(links) > 0 {
		lines = append(lines, "full: "+strings.Join(links, ", "))
	}
	return lines
}

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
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
