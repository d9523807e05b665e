package eval

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// compiledDef is the body of a def, in the form that suits its type. Defs are not recursive, so all calls share
// one set of slots.
type compiledDef struct {
	word   func() int64
	value  func() value.Value
	graph  func() *Graph
	sieves []sieve // by the parameter that is sieved
}

func (ev *Evaluator) def(def *ir.Def) *compiledDef {
	if known := ev.defs[def]; known != nil {
		return known
	}
	compiled := &compiledDef{sieves: make([]sieve, len(def.Params))}
	switch {
	case isWord(def.Body.Type):
		compiled.word = cachedDef(ev, def, ev.word(def.Body))
	case def.Body.Type.Kind != ir.GraphType:
		compiled.value = cachedDef(ev, def, ev.value(def.Body))
	case len(def.Params) == 0:
		// Each frame keeps a graph of its own, because the body's is overwritten when the other frame is read.
		body := ev.graph(def.Body)
		kept := [2]*Graph{newGraph(ev.Size), newGraph(ev.Size)}
		compiled.graph = cachedDef(ev, def, func() *Graph { return kept[ev.bank].copy(body()) })
	default:
		compiled.graph = ev.graph(def.Body)
	}
	ev.defs[def] = compiled
	return compiled
}

// cachedDef evaluates a def once for each state, if it is a function of the state and of up to two nodes.
func cachedDef[T any](ev *Evaluator, def *ir.Def, body func() T) func() T {
	reads := ev.defReads(def)
	notNode := func(param *ir.Local) bool { return param.Type.Kind != ir.NodeType }
	if reads.Self || !reads.costly || len(def.Params) > 2 || slices.ContainsFunc(def.Params, notNode) {
		return body
	}
	if len(def.Params) == 2 && ev.ledger != nil {
		return body // few pairs are asked for in each state, and their table would not fit in a cache
	}
	entries := 1
	keys := [2]*int64{new(int64), new(int64)}
	for i, param := range def.Params {
		entries *= ev.Size
		keys[i] = &ev.slot(param).word
	}
	return cached(ev, entries, keys[0], keys[1], body)
}

func cached[T any](ev *Evaluator, entries int, first, second *int64, compute func() T) func() T {
	type entry struct {
		stamp  uint64
		topics uint64
		result T
	}
	table := make([]entry, 2*entries)
	size := int64(ev.Size)
	return func() T {
		known := &table[int(*second*size+*first)*2+ev.bank]
		if known.stamp != ev.stamp {
			outer := ev.topics
			ev.topics = 0
			known.result = compute()
			known.topics = ev.topics
			ev.topics = outer
			if ev.fault == nil {
				known.stamp = ev.stamp
			}
		}
		ev.topics |= known.topics
		return known.result
	}
}

func call[T any](ev *Evaluator, e *ir.Expr, body func() T) func() T {
	if len(e.Args) == 1 && e.Def.Params[0].Type.Kind == ir.NodeType && !hasRanges(e.Def.Params[0].Type) &&
		ev.defReads(e.Def).calls == 0 {
		param := ev.slot(e.Def.Params[0])
		arg := ev.word(e.Args[0])
		return func() T {
			param.word = arg()
			return body()
		}
	}
	bind := ev.arguments(e)
	return func() (result T) {
		if !ev.spend(1, &e.Span) {
			return result
		}
		bind()
		return body()
	}
}

// arguments compiles the passing of a call's arguments. All are evaluated before any is stored, because one of
// them may call the same def.
func (ev *Evaluator) arguments(e *ir.Expr) func() {
	params := compileAll(e.Def.Params, ev.slot)
	if len(params) == 1 && params[0].wordShaped && !hasRanges(e.Def.Params[0].Type) {
		arg := ev.word(e.Args[0])
		return func() { params[0].word = arg() }
	}
	isPlainWord := func(param *ir.Local) bool { return isWord(param.Type) && !hasRanges(param.Type) }
	if len(params) == 2 && isPlainWord(e.Def.Params[0]) && isPlainWord(e.Def.Params[1]) {
		first, second := ev.word(e.Args[0]), ev.word(e.Args[1])
		return func() { params[0].word, params[1].word = first(), second() }
	}
	args := make([]func() value.Value, len(params))
	values := make([]value.Value, len(params))
	for i, param := range e.Def.Params {
		args[i] = ev.checked(e.Args[i], param.Type, param.Name)
	}
	return func() {
		for i, arg := range args {
			values[i] = arg()
		}
		for i, param := range params {
			param.set(values[i])
		}
	}
}
