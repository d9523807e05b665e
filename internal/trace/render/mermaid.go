package render

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// mermaidBudget is for the steps of a diagram. Mermaid refuses a text of more than 50,000 characters.
const mermaidBudget = 36_000

// mermaid draws a message where it is received, since a sequence diagram has no slanted arrows.
func (r *renderer) mermaid() {
	r.line("sequenceDiagram")
	for node, name := range r.Instance.Nodes {
		r.line("  participant n%d as %s", node, mermaidText("node "+name))
	}
	r.banner(r.title(), r.setting())
	first, steps := r.mermaidSteps()
	if first > 0 {
		r.banner(fmt.Sprintf("Steps 1 to %d are left out, to keep within the size that Mermaid draws.", first))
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
	const mostInTransit = 32
	pending := r.run.Last().Messages
	for _, message := range pending[:min(len(pending), mostInTransit)] {
		r.out.WriteString(r.mermaidArrow(message, "--)", " (in transit)"))
	}
	if len(pending) > mostInTransit {
		r.banner(fmt.Sprintf("%d more messages are in transit.", len(pending)-mostInTransit))
	}
	if r.Reason != nil {
		r.banner(r.reasonLines()...)
	}
}

// mermaidSteps returns as many of the last steps as fit, and the index of the first of them.
func (r *renderer) mermaidSteps() (first int, steps []string) {
	causes, size := r.run.Causes(), 0
	steps = make([]string, len(r.Steps))
	for first = len(steps); first > 0; first-- {
		steps[first-1] = r.mermaidStep(first, causes[first-1]+1)
		if size += len(steps[first-1]); size > mermaidBudget {
			break
		}
	}
	return first, steps[first:]
}

func (r *renderer) mermaidStep(k, sentAt int) string {
	step, d, arrow := r.run.Steps[k-1], r.run.Describe(k), ""
	if step.HasMessage() {
		head := map[machine.MoveKind]string{machine.ByRule: "->>", machine.Lose: "--x", machine.Duplicate: "--)"}[step.Kind]
		remark := ""
		if sentAt > 0 && sentAt < k-1 {
			remark = fmt.Sprintf(" (sent at step %d)", sentAt)
		}
		arrow = r.mermaidArrow(step.Message, head, remark)
	}
	lines := append([]string{fmt.Sprintf("%d. %s", k, d.Rule)}, d.Effects()...)
	return fmt.Sprintf("%s  Note over n%d: %s\n", arrow, step.Node, mermaidText(lines...))
}

func (r *renderer) mermaidArrow(message value.Message, head, remark string) string {
	label := mermaidText(execution.Content(r.run.Machine, message) + remark)
	return fmt.Sprintf("  n%d%sn%d: %s\n", message.From(), head, message.To(), label)
}

func (r *renderer) banner(lines ...string) {
	r.line("  Note over n0,n%d: %s", len(r.Instance.Nodes)-1, mermaidText(lines...))
}

// mermaidText writes all but letters, digits and harmless signs as Mermaid's numbered entities.
func mermaidText(lines ...string) string {
	var escaped []string
	for _, line := range lines {
		for _, part := range wrap(line) {
			var out strings.Builder
			for _, c := range part {
				if unicode.In(c, unicode.L, unicode.N, unicode.M) || strings.ContainsRune(" .,()=_-+'[]!?/", c) {
					out.WriteRune(c)
				} else {
					fmt.Fprintf(&out, "#%d;", c)
				}
			}
			escaped = append(escaped, out.String())
		}
	}
	return strings.Join(escaped, "<br/>")
}
