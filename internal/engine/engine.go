// Package engine says what is asked of an engine and what it answers. An engine decides the properties of one
// instance. It knows no other engine and no report: package invariants sweeps over the instances and sums them up.
package engine

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Engine is one way to decide properties.
type Engine interface {
	// Decide fails only for a fault in the spec's constants, types or initial states. The end of the context or of a
	// budget is no error: it leaves properties Unknown. The outcome does not depend on the number of workers.
	Decide(ctx context.Context, job Job) (*Outcome, error)
}

// Surveyor is an engine that lists the reachable states, and so can answer other engines' questions about them.
type Surveyor interface {
	Engine

	// Survey looks for states, which hold the ghosts that the job's config does. If enough is above 0, it may stop
	// once it has seen more than that many messages in transit.
	Survey(ctx context.Context, job Job, sought []*value.State, enough int) (Survey, error)
}

// Survey is what is known about the reachable states of an instance.
type Survey struct {
	Reached      []bool // for each state that was sought
	MostMessages int    // in transit in one state
	Complete     bool   // otherwise more may be reachable
}

// MaxInTransit is the most messages in transit in a state of an exhaustive search or a proof.
const MaxInTransit = 256

// Job is one instance, with the means to decide it.
type Job struct {
	Config    machine.Config // its Properties are those to decide
	Symmetry  bool           // states that differ only in the names of nodes may be taken as one
	KeepGoing bool           // a violation ends the work on its own property alone
	Stats     bool           // give Stats even if the search ends by itself
	Workers   int            // at least 1
	MaxStates int64          // for each search; 0 for no limit
	Memory    *memory.Budget // shared by jobs that run side by side

	// Folder, unless it is nil, is where an engine may keep its progress, and find that of an earlier run of the job.
	Folder *checkpoint.Folder

	// Progress is told how far the current search has come. It is never nil.
	Progress func(states int64, depth int)
}

// About narrows a job to some properties, so that its ghosts and its symmetry do not depend on the others.
func (j Job) About(properties ...*ir.Property) Job {
	j.Config.Properties = properties
	return j
}

// SymmetryCut is the place in a spec that tells apart nodes which its topology does not.
type SymmetryCut struct {
	Span   ir.Span
	Reason string // completes the sentence "this line ..."
}

// Group returns the renamings of nodes that neither the job's spec nor its properties can tell apart.
// The cut is nil if those are all that the topology has.
func (j Job) Group() (*symmetry.Group, *SymmetryCut) {
	graph := j.Config.Graph
	if !j.Symmetry {
		return symmetry.Trivial(graph.Size()), nil
	}
	groupOf := j.automorphisms()
	whole := groupOf(symmetry.NoRoot)
	cut := asymmetry.Symmetry(j.Config.Spec, j.Config.Properties)
	group := whole
	if cut.None {
		group = symmetry.Trivial(graph.Size())
	} else if cut.FixesRoot {
		group = groupOf(slices.Concat(j.Config.Roots, []int{0})[0])
	}
	if group.Order.Cmp(whole.Order) == 0 {
		return group, nil
	}
	return group, &SymmetryCut{cut.Span, cut.Reason}
}

// automorphisms returns the means to get the topology's renamings that keep a root, and all nodes in their roles: those
// of the spec, and those of each service that it is held to.
func (j Job) automorphisms() func(root int) *symmetry.Group {
	graph := j.Config.Graph
	roles, err := machine.RoleClasses(j.Config)
	return func(root int) *symmetry.Group {
		switch {
		case err != nil: // the engine reports it
			return symmetry.Trivial(graph.Size())
		case slices.Max(roles) == 0:
			return symmetry.Of(graph, root)
		case graph.Kind == ir.Complete:
			return symmetry.OfRoles(roles, root)
		}
		return symmetry.Trivial(graph.Size()) // a tree or a ring, whose service has roles
	}
}
