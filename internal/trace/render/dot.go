package render

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// The attributes of the parts of a drawing. Each differs by more than its colour.
const (
	dotWitness = `, penwidth=3, color="#c62828"` // what the reason names
	dotDown    = `, style="rounded,dashed,filled", fillcolor="#e0e0e0"`
	dotTransit = `, style=dashed, arrowhead=vee, color="#1565c0", fontcolor="#1565c0"`
	dotGone    = `, style=dashed, arrowhead=tee, color="#757575", fontcolor="#757575"` // a message that the step did away with
)

// dot draws the topology dotted, node-valued variables as solid arrows and messages as dashed ones.
func (r *renderer) dot() {
	k := len(r.Steps)
	if r.Step != nil {
		k = *r.Step
	}
	caption := r.dotCaption(k)
	witnesses := &tracefile.Reason{}
	if r.Reason != nil && r.Reason.State == k {
		caption = append(caption, r.reasonLines()...)
		witnesses = r.Reason
	}
	r.line("digraph trace {")
	r.line(`  graph [fontname="Helvetica", labeljust=l, label=%s];`, dotText(caption...))
	r.line(`  node [fontname="Helvetica", shape=box, style=rounded];`)
	r.line(`  edge [fontname="Helvetica"];`)
	state := r.run.State(k)
	r.dotNodes(state, witnesses)
	loose := when(r.dotTopology(), ", constraint=false")
	for node, vars := range state.Nodes {
		for i, v := range r.codec.Spec.Vars {
			for _, target := range pointees(r.codec.VarTypes[i], vars[i]) {
				r.line("  n%d -> n%d [label=%s%s];", node, target.N, dotText(v.Name), loose)
			}
		}
	}
	for _, message := range state.Messages {
		named := slices.ContainsFunc(witnesses.Messages, func(m tracefile.Message) bool { return trace.SameMessage(m, r.codec.Message(message)) })
		r.dotMessage(message, when(r.full(state, message), " (channel full)"), dotTransit+loose+when(named, dotWitness))
	}
	if k > 0 {
		for _, message := range r.run.Steps[k-1].TurnedAway {
			r.dotMessage(message, " (lost: channel full)", dotGone+loose)
		}
		for _, message := range r.run.Steps[k-1].Discarded {
			r.dotMessage(message, " (discarded)", dotGone+loose)
		}
	}
	r.line("}")
}

func (r *renderer) dotCaption(k int) []string {
	if k == 0 {
		return []string{r.title(), r.setting(), "The first state"}
	}
	d := r.describe(k)
	emits := when(len(d.Emits) > 0, ", which emits "+strings.Join(d.Emits, ", "))
	return []string{r.title(), r.setting(), fmt.Sprintf("After step %d: %s at node %s%s", k, d.Rule, d.Who, emits)}
}

func (r *renderer) dotNodes(state *value.State, witnesses *tracefile.Reason) {
	for node, name := range r.Instance.Nodes {
		down := state.Down.Has(node)
		label := append([]string{"node " + name + when(down, " (down)")}, execution.Values(r.run.Machine, state.Nodes[node])...)
		r.line("  n%d [label=%s%s%s];", node, dotText(label...), when(down, dotDown), when(slices.Contains(witnesses.Nodes, name), dotWitness))
	}
	if globals := execution.Globals(r.run.Machine, state); len(globals) > 0 {
		r.line("  globals [label=%s, shape=note, style=solid];", dotText(append([]string{"global"}, globals...)...))
	}
}

func (r *renderer) dotMessage(message value.Message, remark, attributes string) {
	label := dotText(execution.Content(r.run.Machine, message) + remark)
	r.line("  n%d -> n%d [label=%s%s];", message.From(), message.To(), label, attributes)
}

// dotTopology draws a tree or a ring hanging from the root, which keeps the layout from step to step.
func (r *renderer) dotTopology() (drawn bool) {
	graph := r.codec.Graph
	if graph.Kind == ir.Complete {
		return false
	}
	parent := graph.Toward(r.run.Root)
	for _, edge := range graph.Edges() {
		if parent[edge[0]] == edge[1] {
			edge[0], edge[1] = edge[1], edge[0]
		}
		r.line(`  n%d -> n%d [dir=none, style=dotted, color="#757575"];`, edge[0], edge[1])
	}
	return true
}

// pointees lists the nodes that a node or a set of nodes points to.
func pointees(t *value.Type, v value.Value) []value.Value {
	switch {
	case v.IsNone() || v.IsUndefined():
		return nil
	case t.Kind == ir.OptionalType:
		return pointees(t.Elem, v)
	case t.Kind == ir.NodeType:
		return []value.Value{v}
	case t.IsNodeSet():
		return t.Elements(v)
	}
	return nil
}

var dotEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

// dotText quotes left-aligned lines. Each is a string of its own, because Graphviz limits a string's length.
func dotText(lines ...string) string {
	var quoted []string
	for _, line := range lines {
		for _, part := range wrap(line) {
			quoted = append(quoted, `"`+dotEscapes.Replace(fmt.Sprintf("%.1000s", part))+`\l"`)
		}
	}
	return strings.Join(quoted, " + ")
}
