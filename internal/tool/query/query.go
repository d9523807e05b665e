// Package query gives the value of an expression in one state of an execution.
package query

import (
	"context"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// name is what errors call the text of an expression.
const name = "expression"

// Query is an expression that was checked against a spec. It may read all that an invariant may.
type Query struct{ expr *ir.Expr }

// Compile checks an expression, which may call the machine's nodes by their names. Its error gives the place and a
// likely fix, as one in a spec does.
func Compile(m *machine.Machine, source string) (*Query, error) {
	expr, err := resolve.Expression(m.Spec, name, source, m.Graph.Names...)
	if err != nil {
		return nil, err
	}
	return &Query{expr}, nil
}

// Expr returns the checked expression.
func (q *Query) Expr() *ir.Expr { return q.expr }

// Value writes the value in state k as a spec would. The execution must be one of the query's spec, and hold the ghosts
// that the query reads. The text has users' names in it, which the caller must escape.
//
// The error is an *eval.Fault, or the cause of the context's end.
func (q *Query) Value(ctx context.Context, e *execution.Execution, k int) (string, error) {
	runner := e.NewRunner()
	runner.StopWhen(func() bool { return ctx.Err() != nil })
	runner.Look(machine.Scene{State: e.State(k)})
	words, fault := q.evaluate(runner)
	switch {
	case fault == nil:
		return words, nil
	case fault.Stopped:
		return "", context.Cause(ctx)
	}
	return "", fault
}

// Why gives the facts that make a condition true or false in state k. It returns nil for another type.
func (q *Query) Why(e *execution.Execution, k int) []string {
	if q.expr.Type.Kind != ir.BoolType {
		return nil
	}
	return explain.New(e.NewRunner()).Account(q.expr, machine.Scene{State: e.State(k)})
}

func (q *Query) evaluate(runner *machine.Runner) (string, *eval.Fault) {
	if q.expr.Type.Kind == ir.GraphType {
		graph, fault := runner.GraphOf(q.expr)
		if fault != nil {
			return "", fault
		}
		return formatGraph(graph, runner.Graph.Names), nil
	}
	v, fault := runner.Value(q.expr)
	if fault != nil {
		return "", fault
	}
	return format(runner.Machine, runner.Type(q.expr.Type), v), nil
}

// formatGraph lists parallel edges once, and an edge of T both ways.
func formatGraph(graph *eval.Graph, names []string) string {
	var edges []string
	for from, out := range graph.Out {
		for to := range value.NodeSet(out).All() {
			edges = append(edges, names[from]+" -> "+names[to])
		}
	}
	return "[" + strings.Join(edges, ", ") + "]"
}

// format is Type.Format, but gives messages their senders and receivers.
func format(m *machine.Machine, t *value.Type, v value.Value) string {
	switch {
	case v.IsNone() || v.IsUndefined():
	case t.Kind == ir.OptionalType:
		return format(m, t.Elem, v)
	case t.Kind == ir.MessageType:
		return m.FormatMessage(value.Message(v))
	case t.Kind == ir.BagType || t.Kind == ir.SetType || t.Kind == ir.SeqType:
		var items []string
		for _, item := range t.Elements(v) {
			items = append(items, format(m, t.Elem, item))
		}
		if t.Kind == ir.SeqType {
			return "[" + strings.Join(items, ", ") + "]"
		}
		return "{" + strings.Join(items, ", ") + "}"
	}
	return t.Format(v, m.Graph.Names)
}
