package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// A place is an *ir.Var, an *ir.Field or an *ir.Local.
type place = any

// flows lists, for each place, the places that its value is computed from.
type flows map[place][]place

// needed returns the places that the expressions read, and all that flow into those.
func needed(spec *ir.Spec, readers []*ir.Expr) map[place]bool {
	sources := flows{}
	for _, rule := range spec.Rules {
		if rule.Kind == ir.Receive {
			for i, param := range rule.Params {
				sources.add(param, []place{rule.Message.Fields[i]})
			}
		}
		sources.block(rule.Body, nil)
	}
	found := map[place]bool{}
	for queue := reads(readers...); len(queue) > 0; queue = queue[1:] {
		if !found[queue[0]] {
			found[queue[0]] = true
			queue = append(queue, sources[queue[0]]...)
		}
	}
	return found
}

func (f flows) add(target place, sources ...[]place) {
	f[target] = append(f[target], slices.Concat(sources...)...)
}

// block adds the flows of statements that run under conditions which read the places in control.
func (f flows) block(block []*ir.Stmt, control []place) {
	for _, stmt := range block {
		inner := control
		switch stmt.Kind {
		case ir.Assign:
			f.add(stmt.Var, control, reads(stmt.Operands()...))
		case ir.Let:
			f.add(stmt.Local, reads(stmt.Value))
		case ir.If:
			inner = slices.Concat(control, reads(stmt.Value))
		case ir.Send:
			for i, field := range stmt.Message.Fields {
				f.add(field, reads(stmt.Args[i]))
			}
		case ir.Call:
			for i, param := range stmt.Params {
				f.add(param, reads(stmt.Args[i]))
			}
		case ir.For, ir.Choose: // no ghost may flow into these
		}
		f.block(stmt.Body, inner)
		f.block(stmt.Else, inner)
	}
}

func reads(exprs ...*ir.Expr) []place {
	var places []place
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		switch e.Op {
		case ir.OpVar:
			places = append(places, e.Var)
		case ir.OpLocal:
			places = append(places, e.Local)
		case ir.OpField:
			if kind := e.Args[0].Type.Message; kind != nil {
				places = append(places, kind.Fields[e.Int])
			}
		case ir.OpEqual, ir.OpNotEqual, ir.OpIn:
			places = append(places, messageFields(e.Args[0].Type)...)
		case ir.OpSet, ir.OpSeq, ir.OpSetOf, ir.OpMapOf:
			places = append(places, messageFields(e.Type)...)
		default:
		}
	}}
	for _, e := range exprs {
		walker.Expr(e)
	}
	return places
}

// messageFields lists the fields of the message that a type holds, at any depth.
func messageFields(t *ir.Type) []place {
	for ; t != nil; t = t.Elem {
		if t.Message != nil {
			return mapped(t.Message.Fields, func(field *ir.Field) place { return field })
		}
	}
	return nil
}

// holds reports whether the state has room for a variable or a field.
func (in *instance) holds(p place, ghost bool) bool { return !ghost || in.AllGhosts || in.needed[p] }

// plainMessage is a message without its ghost fields.
func (in *instance) plainMessage(m value) value {
	for i, field := range in.Spec.Messages[m.n].Fields {
		if field.Ghost {
			m = m.with(2+i, undefined)
		}
	}
	return m
}

// plainState is the variables and messages of a state, without ghosts.
func (in *instance) plainState(s *state) *state {
	plain := &state{vars: slices.Clone(s.vars), transit: in.arranged(mapped(s.transit, in.plainMessage))}
	for _, variable := range filtered(in.Spec.Vars, func(v *ir.Var) bool { return v.Ghost }) {
		for v := range plain.vars {
			plain.vars[v] = plain.vars[v].with(variable.Index, undefined)
		}
	}
	return plain
}
