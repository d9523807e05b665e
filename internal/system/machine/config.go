// Package machine is the plain transition system of one instance: states, steps and the network's semantics.
// It uses no tables, so it serves any number of nodes.
package machine

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// Config is one instance of a spec.
type Config struct {
	Spec  *ir.Spec
	Graph *topology.Graph

	// Roots gives each root its own initial states. There is more than one only if nothing but initial values
	// mentions root.
	Roots []int

	// Consts overrides constants. Each expression is constant, and may use N.
	Consts map[*ir.Const]*ir.Expr

	Fifo            bool
	Lose, Duplicate int

	// Properties are the selected properties. They decide which ghosts the state holds, unless AllGhosts is set.
	Properties []*ir.Property
	AllGhosts  bool
}
