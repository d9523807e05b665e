package render

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Mermaid refuses a text of more than 50,000 characters. These limits are in bytes, of which a character has at least
// one. All but the steps fit into two thirds of the diagram, even with the most nodes.
const (
	maxDiagram  = 50_000
	maxSteps    = 36_000 // of all steps together
	maxNote     = 4_000
	maxLabel    = 200 // of an arrow
	maxNodeName = 120

	mostInTransit = 32  // arrows
	mostLost      = 8   // arrows of one step, for each way to lose a message
	stepsFrame    = 200 // the note on steps left out, and the lines of a loop
)

// mermaid draws a message where it is received, since a sequence diagram has no slanted arrows.
func (r *renderer) mermaid() {
	r.line("sequenceDiagram")
	for node, name := range r.Instance.Nodes {
		r.line("  participant n%d as %s", node, mermaidText(maxNodeName, "node "+name))
	}
	r.out.WriteString(r.banner(r.title(), r.setting()))
	ending := r.mermaidEnding()
	first, steps := r.mermaidSteps(min(maxSteps, maxDiagram-r.out.Len()-len(ending)-stepsFrame))
	if first > 0 {
		r.out.WriteString(r.banner(fmt.Sprintf("Steps 1 to %d are left out, to keep within the size that Mermaid draws.", first)))
	}
	for i, step := range steps {
		if r.run.Loops() && first+i == max(first, r.run.Loop) {
			r.line("  loop for ever")
		}
		r.out.WriteString(step)
	}
	if r.run.Loops() && len(steps) > 0 {
		r.line("  end")
	}
	r.out.WriteString(ending)
}

// mermaidEnding draws what is in transit at the end, and the reason.
func (r *renderer) mermaidEnding() string {
	var out strings.Builder
	pending := r.run.Last().Messages
	for _, message := range pending[:min(len(pending), mostInTransit)] {
		out.WriteString(r.mermaidArrow(message, "--)", " (in transit"+when(r.full(r.run.Last(), message), ", channel full")+")"))
	}
	if len(pending) > mostInTransit {
		out.WriteString(r.banner(fmt.Sprintf("%d more messages are in transit.", len(pending)-mostInTransit)))
	}
	if down := r.run.Last().Down; down != 0 {
		out.WriteString(r.banner("Down at the end: " + strings.Join(r.codec.Names(down), ", ")))
	}
	if r.Reason != nil {
		out.WriteString(r.banner(r.reasonLines()...))
	}
	return out.String()
}

// mermaidSteps returns as many of the last steps as fit into the room, and the index of the first of them.
func (r *renderer) mermaidSteps(room int) (first int, steps []string) {
	causes := r.run.Causes()
	steps = make([]string, len(r.Steps))
	for first = len(steps); first > 0; first-- {
		steps[first-1] = r.mermaidStep(first, causes[first-1]+1)
		room -= len(steps[first-1])
		if room < 0 {
			break
		}
	}
	return first, steps[first:]
}

func (r *renderer) mermaidStep(k, sentAt int) string {
	step := r.run.Steps[k-1]
	d := r.describe(k)
	var out strings.Builder
	if step.HasMessage() {
		remark := when(sentAt > 0 && sentAt < k-1, fmt.Sprintf(" (sent at step %d)", sentAt))
		out.WriteString(r.mermaidArrow(step.Message, arrowHead(step.Move), remark))
	}
	lines := append([]string{fmt.Sprintf("%d. %s", k, d.Rule)}, d.Effects()...)
	fmt.Fprintf(&out, "  Note over n%d: %s\n", step.Node, mermaidText(maxNote, lines...))
	for _, message := range step.TurnedAway[:min(len(step.TurnedAway), mostLost)] {
		out.WriteString(r.mermaidArrow(message, "--x", " (lost: channel full)"))
	}
	for _, message := range step.Discarded[:min(len(step.Discarded), mostLost)] {
		out.WriteString(r.mermaidArrow(message, "--x", " (discarded)"))
	}
	return out.String()
}

// arrowHead is solid for a receipt, a cross for a loss, and open for a copy.
func arrowHead(move machine.Move) string {
	switch {
	case move.Rule != nil:
		return "->>"
	case move.Kind.Env().Consumes:
		return "--x"
	}
	return "--)"
}

func (r *renderer) mermaidArrow(message value.Message, head, remark string) string {
	label := mermaidText(maxLabel, execution.Content(r.run.Machine, message)+remark)
	return fmt.Sprintf("  n%d%sn%d: %s\n", message.From(), head, message.To(), label)
}

// banner is a note across all nodes.
func (r *renderer) banner(lines ...string) string {
	return fmt.Sprintf("  Note over n0,n%d: %s\n", len(r.Instance.Nodes)-1, mermaidText(maxNote, lines...))
}

// mermaidText writes all but letters, digits and harmless signs as Mermaid's numbered entities.
// Past the limit it ends in dots, and never in the middle of an entity.
func mermaidText(limit int, lines ...string) string {
	var wrapped []string
	for _, line := range lines {
		wrapped = append(wrapped, wrap(line)...)
	}
	var out strings.Builder
	for _, c := range strings.Join(wrapped, "\n") {
		switch {
		case out.Len() >= limit:
			return out.String() + "..."
		case c == '\n':
			out.WriteString("<br/>")
		case unicode.In(c, unicode.L, unicode.N, unicode.M) || strings.ContainsRune(" .,()=_-+'[]!?/", c):
			out.WriteRune(c)
		default:
			fmt.Fprintf(&out, "#%d;", c)
		}
	}
	return out.String()
}
