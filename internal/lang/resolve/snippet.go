package resolve

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// Expression checks an expression about a whole state of a loaded spec. It may read what an invariant may, and have any
// type. Errors call its text name. It is safe for concurrent use.
//
// A name that means nothing in the spec may be one of nodeNames, which are an instance's nodes by number.
func Expression(spec *ir.Spec, name, source string, nodeNames ...string) (*ir.Expr, error) {
	return snippet(spec, name, source, inQuery, func(c *checker, e *syntax.Expr) *ir.Expr {
		c.nodeNames = nodeNames
		return c.closed(e)
	})
}

// ConstantValue checks a new value for a constant, written as in a spec. It may use N and enum values, and no constant.
func ConstantValue(spec *ir.Spec, constant *ir.Const, name, source string) (*ir.Expr, error) {
	return snippet(spec, name, source, inOverride, func(c *checker, e *syntax.Expr) *ir.Expr {
		return c.typed(e, constant.Value.Type)
	})
}

func snippet(spec *ir.Spec, name, source string, where *place, check func(*checker, *syntax.Expr) *ir.Expr) (*ir.Expr, error) {
	if len(source) > syntax.MaxFileSize {
		return nil, text.TooLarge(name, syntax.MaxFileSize)
	}
	decoded, err := text.Decode([]byte(source))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	// Every declaration is resolved by now, so a copy of the checker changes nothing that it shares.
	c := *spec.Names.(*checker)
	c.frame = newFrame(where)
	c.mentions = nil
	parsed := syntax.ParseExpr(&ir.File{Name: name, Text: decoded}, &c.errors)
	var checked *ir.Expr
	if parsed != nil {
		c.untilStopped(func() { checked = check(&c, parsed) })
	}
	if len(c.errors) > 0 {
		return nil, c.errors
	}
	return checked, nil
}
