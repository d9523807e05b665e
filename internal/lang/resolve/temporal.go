package resolve

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

var (
	temporalOperators = map[string]ir.FormulaOp{"always": ir.Always, "eventually": ir.Eventually, "until": ir.Until, "leadsto": ir.LeadsTo}
	connectives       = map[string]ir.FormulaOp{"not": ir.Not, "and": ir.And, "or": ir.Or, "implies": ir.Implies}
	quantifiers       = map[string]ir.FormulaOp{"forall": ir.ForAll, "exists": ir.Exists}
)

func isOperator(e *syntax.Expr, among map[string]ir.FormulaOp) (ir.FormulaOp, bool) {
	op, found := among[e.Word.Text]
	return op, found && (e.Kind == syntax.Unary || e.Kind == syntax.Binary)
}

// isTemporal reports whether e, which may be nil, has a temporal operator in it.
func isTemporal(e *syntax.Expr) bool {
	if e == nil {
		return false
	}
	_, found := isOperator(e, temporalOperators)
	return found || slices.ContainsFunc(e.Args, isTemporal)
}

func (c *checker) formula(e *syntax.Expr) *ir.Formula {
	if !isTemporal(e) {
		return c.atom(e)
	}
	if e.Kind == syntax.Paren {
		return c.formula(e.Args[0])
	}
	if op, found := quantifiers[e.Word.Text]; found && e.Kind == syntax.Fold {
		return c.quantifiedFormula(op, e)
	}
	op, found := isOperator(e, temporalOperators)
	if !found {
		op, found = isOperator(e, connectives)
	}
	if !found {
		return c.atom(e) // which reports the operator inside it
	}
	f := &ir.Formula{Op: op, Span: e.Span}
	for _, arg := range e.Args {
		f.Args = append(f.Args, c.formula(arg))
	}
	return f
}

func (c *checker) atom(e *syntax.Expr) *ir.Formula {
	return &ir.Formula{Op: ir.Atom, Span: e.Span, Cond: c.typed(e, boolType)}
}

func (c *checker) quantifiedFormula(op ir.FormulaOp, e *syntax.Expr) *ir.Formula {
	defer c.scope()()
	bindings := c.constantBindings(e, inTemporalSet)
	f := c.formula(e.Args[1])
	for _, binding := range slices.Backward(bindings) {
		f = &ir.Formula{Op: op, Span: e.Span, Args: []*ir.Formula{f}, Binding: binding}
	}
	return f
}

// constantBindings binds the names of a quantifier whose set must be the same in every state.
func (c *checker) constantBindings(e *syntax.Expr, where *place) []ir.Binding {
	outer := c.place
	c.place = where
	bindings := c.bindAll(e, "a set", ir.SetType)
	c.place = outer
	return bindings
}

// misplacedTemporal reports a temporal operator that stands where a value is needed.
func (c *checker) misplacedTemporal(operator syntax.Word) *ir.Expr {
	if c.place == inTemporal {
		return c.reject(operator.Span, "`%s` speaks of a whole execution and has no value; around it may stand only "+
			"`not`, `and`, `or`, `implies`, `forall`, `exists` and other temporal operators", operator.Text)
	}
	return c.reject(operator.Span, "`%s` is an operator only in a `temporal` property; write `temporal NAME: ...`", operator.Text)
}
