// Package eval compiles a spec's expressions and statements into closures for one instance.
//
// A fault does not unwind. It is noted in the Evaluator, and evaluation runs on with a harmless value.
package eval

import (
	"fmt"
	"math"
	"sync"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Fault is a computation that has no result.
type Fault struct {
	Span   ir.Span
	Reason string
	Limit  bool // the checker gave up, so nothing is known: this is never a violation

	// Stopped says that the limit is the caller's own: see Evaluator.StopWhen.
	Stopped bool
}

func (f *Fault) Error() string { return fmt.Sprintf("%s: %s", f.Span, f.Reason) }

// Instance is what all evaluators of one instance share. It is safe for concurrent use.
type Instance struct {
	Spec         *ir.Spec
	Graph        *topology.Graph
	Size         int
	Consts       []value.Value   // by the constants' indexes
	Roles        []value.NodeSet // by the roles' indexes
	VarTypes     []*value.Type   // by the variables' indexes
	GlobalTypes  []*value.Type   // by the global variables' indexes
	MessageTypes []*value.Type   // by the kinds' indexes
	EventTypes   [][]*value.Type // by the events' indexes, then by field
	Ghosts       Ghosts

	toward [][]int
	types  sync.Map // from *ir.Type to *value.Type
}

// NewInstance works out the constants, the roles and the declared types. Its error is a *Fault.
func NewInstance(spec *ir.Spec, graph *topology.Graph, overrides Overrides, ghosts Ghosts) (*Instance, error) {
	in := &Instance{Spec: spec, Graph: graph, Size: graph.Size(), Ghosts: ghosts}
	if spec.Topology == ir.Tree {
		for goal := range in.Size {
			in.toward = append(in.toward, graph.Toward(goal))
		}
	}
	constants := newConstantEvaluator(in, overrides)
	for _, c := range spec.Consts {
		in.Consts = append(in.Consts, constants.constant(c))
	}
	if err := in.placeRoles(constants); err != nil {
		return nil, err
	}
	for _, v := range spec.Globals {
		in.GlobalTypes = append(in.GlobalTypes, constants.declared(v.Type, v.Span))
	}
	for _, event := range spec.Events {
		declareField := func(field *ir.Field) *value.Type { return constants.declared(field.Type, field.Span) }
		in.EventTypes = append(in.EventTypes, compileAll(event.Fields, declareField))
	}
	for _, v := range spec.Vars {
		in.VarTypes = append(in.VarTypes, constants.declared(v.Type, v.Span))
	}
	for _, kind := range spec.Messages {
		in.MessageTypes = append(in.MessageTypes, constants.declared(&ir.Type{Kind: ir.MessageType, Message: kind}, kind.Span))
	}
	for _, record := range spec.Records {
		constants.declared(&ir.Type{Kind: ir.RecordType, Record: record}, record.Span)
	}
	declare := func(params []*ir.Local) {
		for _, param := range params {
			constants.declared(param.Type, param.Span)
		}
	}
	for _, def := range spec.Defs {
		declare(def.Params)
	}
	for _, rule := range spec.Rules {
		declare(rule.Params)
		ir.EachStmt(rule.Body, func(stmt *ir.Stmt) { declare(stmt.Params) })
	}
	ir.EachStmt(spec.Init, func(stmt *ir.Stmt) { declare(stmt.Params) })
	if constants.fault != nil {
		return nil, constants.fault
	}
	return in, nil
}

// declared resolves a type that the spec writes, and checks that its values are of a workable size.
func (ev *Evaluator) declared(static *ir.Type, at ir.Span) *value.Type {
	t := ev.resolve(static)
	if footprint(t, map[*value.Type]int{}) > value.MaxItems {
		ev.fail(at, "a value of the type %s can have more than %d parts, which is the limit", t, value.MaxItems)
	}
	return t
}

// footprint counts the parts of a type's largest value, up to just past the limit. A set counts as one element,
// because its size is checked as it grows.
func footprint(t *value.Type, known map[*value.Type]int) int {
	if parts, ok := known[t]; ok {
		return parts
	}
	parts := 1
	switch t.Kind {
	case ir.OptionalType, ir.SetType:
		parts = footprint(t.Elem, known)
	case ir.SeqType:
		parts = min(t.Max, value.MaxItems+1) * footprint(t.Elem, known)
	case ir.MapType:
		parts = t.Key.Count(value.MaxItems) * footprint(t.Elem, known)
	default:
		for _, field := range t.Fields {
			parts += footprint(field, known)
		}
	}
	known[t] = min(parts, value.MaxItems+1)
	return known[t]
}

// Type returns a static type with its ranges worked out.
func (in *Instance) Type(static *ir.Type) *value.Type {
	if known, ok := in.types.Load(static); ok {
		return known.(*value.Type)
	}
	return New(in).resolve(static)
}

func (ev *Evaluator) resolve(static *ir.Type) *value.Type {
	if static == nil {
		return nil
	}
	if known, ok := ev.types.Load(static); ok {
		return known.(*value.Type)
	}
	t := &value.Type{Kind: static.Kind, Static: static, Elem: ev.resolve(static.Elem), Key: ev.resolve(static.Key)}
	var fields []*ir.Field
	switch static.Kind {
	case ir.BoolType:
		t.Hi = 1
	case ir.IntType:
		t.Lo = ir.MinInt
		t.Hi = ir.MaxInt
		if static.Lo != nil {
			t.Lo, t.Hi = ev.word(static.Lo)(), ev.word(static.Hi)()
		}
	case ir.EnumType:
		t.Hi = int64(len(static.Enum.Values)) - 1
	case ir.NodeType:
		nodes := ev.NodesOf(static.Role)
		t.Lo = int64(nodes.Lowest())
		t.Hi = t.Lo + int64(nodes.Size()) - 1
		t.HasNodes = true
	case ir.SeqType:
		t.Max = math.MaxInt
		if static.Max != nil {
			t.Max = int(ev.word(static.Max)())
			if t.Max < 0 {
				ev.fail(static.Max.Span, "a sequence cannot have a length of %d", t.Max)
			}
		}
	case ir.RecordType:
		fields = static.Record.Fields
		t.Fields = []*value.Type{}
	case ir.MessageType:
		node := ev.resolve(&ir.Type{Kind: ir.NodeType})
		fields = static.Message.Fields
		t.Fields = []*value.Type{node, node}
	default:
	}
	for _, field := range fields {
		t.Fields = append(t.Fields, ev.resolve(field.Type))
	}
	for _, part := range append([]*value.Type{t.Elem, t.Key}, t.Fields...) {
		t.HasNodes = t.HasNodes || part != nil && part.HasNodes
	}
	ev.types.Store(static, t)
	return t
}

// AllNodes returns the set of all nodes.
func (in *Instance) AllNodes() uint64 { return math.MaxUint64 >> (topology.MaxNodes - in.Size) }

// TypeOf returns the declared type of a variable, which may be global.
func (in *Instance) TypeOf(v *ir.Var) *value.Type {
	if v.Global {
		return in.GlobalTypes[v.Index]
	}
	return in.VarTypes[v.Index]
}
