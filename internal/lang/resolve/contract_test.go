package resolve

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/specs"
)

// requireContract checks what package ir promises to evaluators: no open types, and exact types for all operands.
func requireContract(t require.TestingT, spec *ir.Spec) {
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		for part := e.Type; part != nil; part = part.Elem {
			require.LessOrEqual(t, part.Kind, ir.GraphType, e.Span.Text())
			require.True(t, part == e.Type || isValue(part), e.Span.Text())
			require.False(t, part.Kind == ir.OptionalType && part.Elem.Kind == ir.OptionalType, e.Span.Text())
		}
		requireTypes(t, operandTypes(e), e.Args, e.Span)
	}}
	for _, v := range slices.Concat(spec.Vars, spec.Globals) {
		walker.Expr(v.Init)
		require.True(t, v.Type.Same(v.Init.Type) || v.InitIn && v.Type.Same(v.Init.Type.Elem), v.Name)
	}
	for _, def := range spec.Defs {
		walker.Expr(def.Body)
	}
	for _, property := range spec.Properties {
		walker.Property(property)
	}
	for _, rule := range spec.Rules {
		walker.Rule(rule)
		ir.EachStmt(rule.Body, func(s *ir.Stmt) { requireTypes(t, statementTypes(s), s.Operands(), s.Span) })
	}
}

func requireTypes(t require.TestingT, want []*ir.Type, got []*ir.Expr, at ir.Span) {
	require.True(t, slices.EqualFunc(want, got, func(a *ir.Type, e *ir.Expr) bool { return a.Same(e.Type) }), at.Text())
}

func typesOf[T *ir.Field | *ir.Local](items []T) []*ir.Type {
	var types []*ir.Type
	for _, item := range items {
		switch item := any(item).(type) {
		case *ir.Field:
			types = append(types, item.Type)
		case *ir.Local:
			types = append(types, item.Type)
		}
	}
	return types
}

func keyOf(t *ir.Type) *ir.Type {
	if t.Kind == ir.MapType {
		return t.Key
	}
	return intType
}

func statementTypes(s *ir.Stmt) []*ir.Type {
	switch s.Kind {
	case ir.Assign:
		var types []*ir.Type
		part := s.Var.Type
		for _, selector := range s.Path {
			if selector.Index == nil {
				part = part.Record.Fields[selector.Field].Type
			} else {
				types, part = append(types, keyOf(part)), part.Elem
			}
		}
		return append(types, part)
	case ir.Let:
		return []*ir.Type{s.Local.Type}
	case ir.If, ir.Assert:
		return []*ir.Type{boolType}
	case ir.Return:
		return nil
	case ir.Emit:
		return typesOf(s.Event.Fields)
	case ir.Send:
		return append(typesOf(s.Message.Fields), nodeType)
	case ir.Call:
		return typesOf(s.Params)
	default: // the contract says nothing more of the others
	}
	return []*ir.Type{withElem(s.Value.Type, s.Local.Type)}
}

func operandTypes(e *ir.Expr) []*ir.Type {
	if len(e.Args) == 0 {
		return nil
	}
	all := func(t *ir.Type) []*ir.Type { return slices.Repeat([]*ir.Type{t}, len(e.Args)) }
	first := e.Args[0].Type
	if e.Op.Binds() {
		rest := map[ir.Op][]*ir.Type{
			ir.OpForall: {boolType}, ir.OpExists: {boolType}, ir.OpCount: {boolType}, ir.OpSum: {intType},
			ir.OpSetOf: {boolType, e.Type.Elem}, ir.OpSeqOf: {boolType, e.Type.Elem},
			ir.OpMapOf: {e.Type.Elem}, ir.OpGraphOf: {boolType, nodeType, nodeType},
		}
		return append([]*ir.Type{withElem(first, e.Local.Type)}, rest[e.Op]...)
	}
	switch e.Op {
	case ir.OpCall:
		return typesOf(e.Def.Params)
	case ir.OpRecord:
		return typesOf(e.Type.Record.Fields)
	case ir.OpIf:
		return []*ir.Type{boolType, e.Type, e.Type}
	case ir.OpSet, ir.OpSeq:
		return all(e.Type.Elem)
	case ir.OpIn:
		return []*ir.Type{first, withElem(required(e.Args[1].Type), first)}
	case ir.OpIndex:
		return []*ir.Type{withElem(required(first), e.Type), keyOf(first)}
	case ir.OpLet:
		return []*ir.Type{e.Local.Type, e.Type}
	case ir.OpSlice:
		return []*ir.Type{e.Type, intType, intType}
	case ir.OpSubsets:
		return all(e.Type.Elem)
	case ir.OpHead, ir.OpLast, ir.OpMinOf, ir.OpMaxOf:
		return all(withElem(required(first), e.Type))
	case ir.OpEqual, ir.OpNotEqual:
		return all(first)
	case ir.OpConvert:
		if first.Same(e.Type) || join(first, e.Type) == nil {
			return nil
		}
		return all(first)
	case ir.OpVar, ir.OpNeighbors, ir.OpToward, ir.OpSucc, ir.OpID:
		return all(nodeType)
	case ir.OpNode, ir.OpRange:
		return all(intType)
	case ir.OpAcyclic, ir.OpReaches, ir.OpReaching, ir.OpSink, ir.OpInTree, ir.OpSpanningTree, ir.OpBetween:
		return append([]*ir.Type{graphType}, all(nodeType)[1:]...)
	case ir.OpLess, ir.OpLessEqual, ir.OpGreater, ir.OpGreaterEqual, ir.OpField, ir.OpFrom, ir.OpTo, ir.OpSize, ir.OpSubset:
		return all(required(first))
	case ir.OpAfter:
		return all(e.Type)
	default: // the contract says nothing more of the others
	}
	return all(required(e.Type))
}

func TestValidSpecsKeepTheContract(t *testing.T) {
	for _, name := range specs.Names() {
		spec, err := Load(name)
		require.NoError(t, err)
		requireContract(t, spec)
	}
	for name, source := range samples(t, "valid/*.ioa") {
		spec, err := Source(source)
		require.NoError(t, err, name)
		requireContract(t, spec)
	}
}

// mixture draws an expression from the forms in which optionals and empty literals meet.
func mixture(t *rapid.T, depth int) string {
	forms := []string{"none", "{}", "[]", "root", "root.maybe", "nodes", "root.list", "1", "T", "ping"}
	if depth > 0 {
		forms = append(forms, "{@}", "{@, @}", "[@]", "[@, @]", "(@ + @)", "(@ - @)", "(@ == @)", "(@ in @)", "head(@)", "tail(@)", "@[0]",
			"(if true then @ else @)", "{@ for x in @}", "{x: @ for x in nodes}", "subset(@, @)", "size(@)", "min(@)", "take(@)", "after(@)",
			"(@ * @)", "last(@)", "@[0..1]", "subsets(@)", "[@ for x in @]", "(let x = @: @)", "{x for x in @}", "(forall x in @: x == @)", "(@ < @)")
		slices.Reverse(forms)
	}
	parts := strings.Split(rapid.SampledFrom(forms).Draw(t, "form"), "@")
	for i := range parts[1:] {
		parts[i] += mixture(t, rapid.IntRange(0, depth-1).Draw(t, "depth"))
	}
	return strings.Join(parts, "")
}

func TestMixturesOfOpenTypesKeepTheContract(t *testing.T) {
	const prelude = "message ping var maybe: node? = none var list: (seq[2] of node?)? = [] def take(s: set of node) = s step s: "
	generator := rapid.Custom(func(t *rapid.T) string { return mixture(t, 3) + " == " + mixture(t, 2) })
	accepted := 0
	for seed := range 5000 {
		if spec, err := Source(prelude + generator.Example(seed)); err == nil {
			accepted++
			requireContract(t, spec)
		}
	}
	require.Greater(t, accepted, 100)
}

func FuzzResolve(f *testing.F) {
	for _, source := range samples(f, "[ev]*/*.*") {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		// With nothing but the text at hand, no input can make the test open a file.
		spec, err := FromFiles([]*ir.File{{Name: "fuzz.ioa", Text: source}})
		if err != nil {
			require.NotContains(t, err.Error(), "\x1b")
			return
		}
		requireContract(t, spec)
	})
}
