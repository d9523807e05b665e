// Package asymmetry works out static facts about a spec: which renamings of nodes it cannot tell apart.
package asymmetry

import (
	"cmp"
	"slices"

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

// Symmetry looks at all that takes effect after the first state, and at the given properties. Initial values do not
// matter, because renaming an execution from one initial state gives one that these parts judge in the same way.
func Symmetry(spec *ir.Spec, properties []*ir.Property) Cut {
	var cut Cut
	cut.behaviour(spec)
	walker := cut.walker()
	for _, property := range properties {
		walker.Property(property)
		if property.Service != nil {
			cut.service(spec, property)
		}
	}
	return cut
}

// InitialValues tells whether what makes up the initial states mentions root, and whether it orders or numbers nodes.
// That decides which instances differ, and never the symmetry of one.
func InitialValues(spec *ir.Spec) Cut {
	var cut Cut
	cut.start(spec)
	for _, property := range spec.Properties {
		if property.Service != nil {
			cut.start(property.Service.Spec)
		}
	}
	return cut
}

func (c *Cut) start(spec *ir.Spec) {
	walker := c.walker()
	for _, variable := range slices.Concat(spec.Vars, spec.Globals) {
		walker.Expr(variable.Init)
	}
	walker.Block(spec.Init)
	c.loops(spec.Init)
	for _, condition := range spec.Initially {
		walker.Expr(condition.Cond)
	}
}

func (c *Cut) behaviour(spec *ir.Spec) {
	walker := c.walker()
	for _, rule := range spec.Rules {
		walker.Rule(rule)
		c.loops(rule.Body)
	}
	for _, bound := range spec.Bounds {
		walker.Expr(bound.Cond)
	}
	for _, discard := range spec.Discards {
		walker.Expr(discard.When)
	}
	for _, variable := range spec.Vars {
		if variable.Volatile {
			walker.Expr(variable.Init)
		}
	}
	if spec.Crashes != nil {
		walker.Expr(spec.Crashes.Among)
	}
}

// service keeps only the renamings that are symmetries of the service too.
func (c *Cut) service(spec *ir.Spec, property *ir.Property) {
	service := property.Service.Spec
	c.behaviour(service)
	if len(service.Roles) > 0 {
		c.removeAll(service.Roles[0].Span, "gives the service roles of its own")
	}
	if service.Topology != ir.Complete && service.Topology != spec.Topology {
		c.removeAll(property.Span, "names a service on another topology")
	}
}

func (c *Cut) loops(block []*ir.Stmt) {
	ir.EachStmt(block, func(stmt *ir.Stmt) {
		if reason := orderedLoop(stmt); reason != "" {
			c.removeAll(stmt.Span, reason)
		}
	})
}

// walker cuts by what the table of operators says. One that the table does not know leaves no symmetry.
func (c *Cut) walker() *ir.Walker {
	return &ir.Walker{Visit: func(e *ir.Expr) {
		info := e.Op.Info()
		switch info.Symmetry {
		case ir.Blind:
		case ir.FixesRoot:
			c.fixRoot(e.Span, info.Why)
		case ir.Orders:
			if e.Args[0].Type.HoldsNode() {
				c.removeAll(e.Span, info.Why)
			}
		case ir.Lists:
			if listed := e.Args[0].Type; listed.Kind == ir.SetType && listed.HoldsNode() {
				c.removeAll(e.Span, info.Why)
			}
		case ir.Numbers:
			c.removeAll(e.Span, cmp.Or(info.Why, "may depend on the numbers of nodes"))
		}
	}}
}

func (c *Cut) fixRoot(span ir.Span, reason string) {
	if !c.None && !c.FixesRoot {
		c.Span = span
		c.Reason = reason
	}
	c.FixesRoot = true
}

func (c *Cut) removeAll(span ir.Span, reason string) {
	if !c.None {
		c.None = true
		c.Span = span
		c.Reason = reason
	}
}
