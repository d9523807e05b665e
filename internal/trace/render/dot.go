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

// dotWitness marks what the reason names, by weight as well as by colour.
const dotWitness = `, penwidth=3, color="#c62828"`

// dot draws the topology dotted, node-valued variables as solid arrows and messages as dashed ones.
func (r *renderer) dot() {
	k := len(r.Steps)
	if r.Step != nil {
		k = *r.Step
	}
	caption, witnesses := []string{r.title(), r.setting(), "The first state"}, &tracefile.Reason{}
	if k > 0 {
		d := r.run.Describe(k)
		caption[2] = fmt.Sprintf("After step %d: %s at node %s", k, d.Rule, d.Who)
	}
	if r.Reason != nil && r.Reason.State == k {
		caption, witnesses = append(caption, r.reasonLines()...), r.Reason
	}
	r.line("digraph trace {")
	r.line(`  graph [fontname="Helvetica", labeljust=l, label=%s];`, dotText(caption...))
	r.line(`  node [fontname="Helvetica", shape=box, style=rounded];`)
	r.line(`  edge [fontname="Helvetica"];`)
	state := r.run.State(k)
	for node, name := range r.Instance.Nodes {
		label := append([]string{"node " + name}, execution.Values(r.run.Machine, state.Nodes[node])...)
		r.line("  n%d [label=%s%s];", node, dotText(label...), when(slices.Contains(witnesses.Nodes, name), dotWitness))
	}
	loose := when(r.dotTopology(), ", constraint=false")
	for node, vars := range state.Nodes {
		for i, v := range r.codec.Spec.Vars {
			for _, target := range pointees(r.codec.VarTypes[i], vars[i]) {
				r.line("  n%d -> n%d [label=%s%s];", node, target.N, dotText(v.Name), loose)
			}
		}
	}
	for _, message := range state.Messages {
		mark := when(slices.ContainsFunc(witnesses.Messages, func(m tracefile.Message) bool { return trace.SameMessage(m, r.codec.Message(message)) }), dotWitness)
		r.line(`  n%d -> n%d [label=%s, style=dashed, arrowhead=vee, color="#1565c0", fontcolor="#1565c0"%s%s];`,
			message.From(), message.To(), dotText(execution.Content(r.run.Machine, message)), loose, mark)
	}
	r.line("}")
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

func when(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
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
