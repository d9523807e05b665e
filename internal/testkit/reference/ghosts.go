package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// A place is an *ir.Var, an *ir.Field, an *ir.Event or an *ir.Local.
type place = any

// flows lists, for each place, the places that its value is computed from.
type flows map[place][]place

// ghostReaders lists the places that the properties read, and those that decide which states there are.
func ghostReaders(spec *ir.Spec, properties []*ir.Property) []place {
	var places []place
	walker := readsInto(&places)
	for _, property := range properties {
		if property.Kind != ir.Proof {
			walker.Property(property)
		}
		if property.Kind == ir.Implements {
			shown := filtered(spec.Events, func(e *ir.Event) bool { return property.Service.Events[e.Index] != nil })
			places = append(places, mapped(shown, func(e *ir.Event) place { return e })...)
		}
	}
	for _, bound := range spec.Bounds {
		walker.Expr(bound.Cond)
	}
	for _, initially := range spec.Initially {
		walker.Expr(initially.Cond)
	}
	for _, rule := range spec.Rules {
		walker.Expr(rule.Assume)
	}
	return places
}

// needed returns the places that are read, and all that flow into those.
func needed(spec *ir.Spec, read []place) map[place]bool {
	sources := flows{}
	sources.block(spec.Init, nil)
	for _, rule := range spec.Rules {
		if rule.Kind == ir.Receive {
			for i, param := range rule.Params {
				sources.add(param, []place{rule.Message.Fields[i]})
			}
		}
		sources.block(rule.Body, nil)
	}
	found := map[place]bool{}
	for queue := read; len(queue) > 0; queue = queue[1:] {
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
		case ir.Emit:
			f.add(stmt.Event, reads(stmt.Args...))
		case ir.For, ir.Choose, ir.Return, ir.Assert: // no ghost may flow into these
		}
		f.block(stmt.Body, inner)
		f.block(stmt.Else, inner)
	}
}

func reads(exprs ...*ir.Expr) []place {
	var places []place
	walker := readsInto(&places)
	for _, e := range exprs {
		walker.Expr(e)
	}
	return places
}

// readsInto returns a walker that collects the places that it sees read.
func readsInto(places *[]place) *ir.Walker {
	add := func(more ...place) { *places = append(*places, more...) }
	return &ir.Walker{Visit: func(e *ir.Expr) {
		switch e.Op {
		case ir.OpVar, ir.OpGlobal:
			add(e.Var)
		case ir.OpLocal:
			add(e.Local)
		case ir.OpField:
			if kind := e.Args[0].Type.Message; kind != nil {
				add(kind.Fields[e.Int])
			}
		case ir.OpEqual, ir.OpNotEqual, ir.OpIn:
			add(messageFields(e.Args[0].Type)...)
		case ir.OpSet, ir.OpSeq, ir.OpSetOf, ir.OpSeqOf, ir.OpMapOf:
			add(messageFields(e.Type)...)
		default:
		}
	}}
}

// readsGhost reports whether an expression in a rule depends on a ghost.
func readsGhost(e *ir.Expr) bool {
	return slices.ContainsFunc(reads(e), func(p place) bool {
		switch p := p.(type) {
		case *ir.Var:
			return p.Ghost
		case *ir.Local:
			return p.Ghost
		default:
			return false
		}
	})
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
func (in *instance) holds(p place, ghost bool) bool { return !ghost || in.allGhosts || in.needed[p] }

// plainMessage is a message without its ghost fields.
func (in *instance) plainMessage(m value) value {
	for i, field := range in.spec.Messages[m.n].Fields {
		if field.Ghost {
			m = m.with(firstField+i, undefined)
		}
	}
	return m
}

// samePlainState reports whether two states have the same variables and messages, ghosts aside.
func (in *instance) samePlainState(a, b *state) bool {
	return equal(in.plainState(a), in.plainState(b))
}

func (in *instance) plainState(s *state) value {
	parts := in.arranged(mapped(s.transit, in.plainMessage))
	for _, variable := range slices.Concat(in.spec.Vars, in.spec.Globals) {
		if !variable.Ghost {
			parts = append(parts, mapped(in.nodes, func(v value) value { return s.get(int(v.n), variable) })...)
		}
	}
	return list(parts...)
}
