// Package asymmetry works out static facts about a spec: which renamings of nodes it cannot tell apart.
package asymmetry

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Cut says how far some part of a spec cuts down the automorphisms of the topology. The zero value keeps them all.
type Cut struct {
	None      bool // nodes are ordered or numbered, so only the identity remains
	FixesRoot bool // root is mentioned; this is set whether or not None is

	// The first cause of None or, failing that, of FixesRoot. Reason completes the sentence "this line ...".
	Span   ir.Span
	Reason string
}

// Symmetry looks at the rules, the bounds and the given properties. Initial values do not matter, because renaming
// an execution from one initial state gives one that these parts judge in the same way.
func Symmetry(spec *ir.Spec, properties []*ir.Property) Cut {
	var cut Cut
	walker := cut.walker(spec)
	for _, rule := range spec.Rules {
		walker.Rule(rule)
		ir.EachStmt(rule.Body, func(stmt *ir.Stmt) {
			if reason := orderedLoop(stmt); reason != "" {
				cut.removeAll(stmt.Span, reason)
			}
		})
	}
	for _, bound := range spec.Bounds {
		walker.Expr(bound.Cond)
	}
	for _, property := range properties {
		walker.Property(property)
	}
	return cut
}

// InitialValues tells whether the initial values mention root, and whether they order or number nodes.
// That decides which instances differ, and never the symmetry of one.
func InitialValues(spec *ir.Spec) Cut {
	var cut Cut
	walker := cut.walker(spec)
	for _, variable := range spec.Vars {
		walker.Expr(variable.Init)
	}
	return cut
}

func (c *Cut) walker(spec *ir.Spec) *ir.Walker {
	return &ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpRoot {
			c.fixRoot(e.Span)
		} else if reason := numbering(e, spec.Topology); reason != "" {
			c.removeAll(e.Span, reason)
		}
	}}
}

func (c *Cut) fixRoot(span ir.Span) {
	if !c.None && !c.FixesRoot {
		c.Span, c.Reason = span, "mentions root"
	}
	c.FixesRoot = true
}

func (c *Cut) removeAll(span ir.Span, reason string) {
	if !c.None {
		c.None, c.Span, c.Reason = true, span, reason
	}
}

// numbering says how the operator of e depends on the numbers of nodes, or returns "".
func numbering(e *ir.Expr, topology ir.Topology) string {
	const picks = "takes the %s of some nodes"
	switch {
	case e.Op == ir.OpID:
		return "takes the number of a node"
	case e.Op == ir.OpNode:
		return "picks a node by its number"
	case e.Op == ir.OpToward && topology == ir.Ring:
		return "picks one of the two ways round a ring by number"
	case e.Op == ir.OpSucc && topology != ir.Ring:
		return "takes the node with the next number"
	case len(e.Args) == 0 || !holdsNode(e.Args[0].Type):
		return ""
	}
	switch e.Op {
	case ir.OpLess, ir.OpLessEqual, ir.OpGreater, ir.OpGreaterEqual, ir.OpRange:
		return "compares nodes by number"
	case ir.OpMin, ir.OpMinOf:
		return fmt.Sprintf(picks, "lowest")
	case ir.OpMax, ir.OpMaxOf:
		return fmt.Sprintf(picks, "highest")
	default:
		return ""
	}
}

// holdsNode reports whether renaming nodes can change a value of the type.
func holdsNode(t *ir.Type) bool {
	if t == nil {
		return false
	}
	switch t.Kind {
	case ir.BoolType, ir.IntType, ir.EnumType:
		return false
	case ir.OptionalType, ir.SetType, ir.SeqType, ir.MapType:
		return holdsNode(t.Elem) || holdsNode(t.Key)
	default:
		// A record need not hold a node, but nothing orders records, so nothing is lost by assuming that it does.
		return true
	}
}
