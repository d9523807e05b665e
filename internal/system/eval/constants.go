package eval

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Overrides replace the declared values of constants.
type Overrides struct {
	Exprs  map[*ir.Const]*ir.Expr // constant expressions, which may use N
	Values map[*ir.Const]value.Value
}

// newConstantEvaluator returns an evaluator for an instance that is still being built.
func newConstantEvaluator(in *Instance, overrides Overrides) *Evaluator {
	ev := New(in)
	ev.overrides = overrides
	ev.constants = map[*ir.Const]*value.Value{}
	return ev
}

// constant returns a constant's value. While the instance is being built it is evaluated when first needed, since an
// override may use one that is declared later.
func (ev *Evaluator) constant(c *ir.Const) value.Value {
	if ev.constants == nil {
		return ev.Consts[c.Index]
	}
	if given, ok := ev.overrides.Values[c]; ok {
		return given
	}
	known, begun := ev.constants[c]
	if known != nil {
		return *known
	}
	if begun {
		ev.fail(c.Span, "the constant %s is defined by itself", c.Name)
		return value.Value{}
	}
	ev.constants[c] = nil
	definition := c.Value
	if override := ev.overrides.Exprs[c]; override != nil {
		definition = override
	}
	result := ev.value(definition)()
	ev.constants[c] = &result
	return result
}
