package eval

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Ghosts says which ghosts the state holds; the others are always undefined. The zero value holds them all.
type Ghosts struct {
	needed map[any]bool // keyed by *ir.Var, MessageItem, *ir.Event and *ir.Local
}

// HoldsVar reports whether the state holds a variable.
func (g Ghosts) HoldsVar(v *ir.Var) bool { return !v.Ghost || g.needed == nil || g.needed[v] }

// HoldsField reports whether the state holds the field with that index.
func (g Ghosts) HoldsField(kind *ir.Message, field int) bool {
	return !kind.Fields[field].Ghost || g.needed == nil || g.needed[fieldItem(kind, field)]
}

func fieldItem(kind *ir.Message, field int) MessageItem {
	return MessageItem{kind, field + value.MessageHeader}
}

// GhostsFor returns the ghosts that the properties, the bounds, the assumes and the initial conditions read, and those
// that flow into them. An implements property reads the events that its service declares.
func GhostsFor(spec *ir.Spec, properties []*ir.Property) Ghosts {
	flows := flowGraph{}
	observed := ReadsOf()
	walker := ir.Walker{Visit: observed.note}
	for _, property := range properties {
		walker.Property(property)
	}
	for _, bound := range spec.Bounds {
		walker.Expr(bound.Cond)
	}
	for _, initially := range spec.Initially {
		walker.Expr(initially.Cond)
	}
	flows.block(spec.Init, nil)
	for _, rule := range spec.Rules {
		walker.Expr(rule.Assume)
		if rule.Kind == ir.Receive {
			for i, param := range rule.Params {
				flows[param] = append(flows[param], fieldItem(rule.Message, i))
			}
		}
		flows.block(rule.Body, nil)
	}
	needed := map[any]bool{}
	for pending := append(observed.sources(), visibleEvents(spec, properties)...); len(pending) > 0; pending = pending[1:] {
		if target := pending[0]; !needed[target] {
			needed[target] = true
			pending = append(pending, flows[target]...)
		}
	}
	return Ghosts{needed}
}

func visibleEvents(spec *ir.Spec, properties []*ir.Property) (events []any) {
	for _, property := range properties {
		if property.Service == nil {
			continue
		}
		for i, counterpart := range property.Service.Events {
			if counterpart != nil {
				events = append(events, spec.Events[i])
			}
		}
	}
	return events
}

// flowGraph lists, for each variable, field, event and local, those that its value is computed from.
type flowGraph map[any][]any

func (flows flowGraph) block(block []*ir.Stmt, conditions []*ir.Expr) {
	into := func(target any, exprs ...*ir.Expr) {
		flows[target] = append(flows[target], ReadsOf(slices.Concat(exprs, conditions)...).sources()...)
	}
	for _, stmt := range block {
		inner := conditions
		switch stmt.Kind {
		case ir.Assign:
			into(stmt.Var, stmt.Operands()...)
		case ir.Let:
			into(stmt.Local, stmt.Value)
		case ir.If:
			inner = append(slices.Clip(conditions), stmt.Value)
		case ir.Send:
			for i, arg := range stmt.Args {
				into(fieldItem(stmt.Message, i), arg)
			}
		case ir.Call:
			for i, arg := range stmt.Args {
				into(stmt.Params[i], arg)
			}
		case ir.Emit:
			into(stmt.Event, stmt.Args...)
		case ir.For, ir.Choose, ir.Return, ir.Assert: // no ghost reaches these
		}
		flows.block(stmt.Body, inner)
		flows.block(stmt.Else, inner)
	}
}

func (r *Reads) sources() []any {
	var sources []any
	for v := range r.Vars {
		sources = append(sources, v)
	}
	for item := range r.Items {
		sources = append(sources, item)
	}
	for local := range r.locals {
		sources = append(sources, local)
	}
	return sources
}
