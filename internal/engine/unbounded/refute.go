package unbounded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// A solver's model may be infinite, or have paths that no graph has. So a counterexample is sought on real instances.

const (
	lastSmallSize = 5
	mostSizes     = 12

	// refutationStates limits each search for a counterexample, unless the job has a budget of its own.
	refutationStates = 5000

	// refutationMemory limits the size of its circuits, and with that the time to build them. It is in bytes.
	refutationMemory = 64 << 20
)

// refute looks for a counterexample, until a size takes so much work that the next would take too long.
// It returns no verdict if it finds none.
func (s *session) refute(ctx context.Context, refuter engine.Engine, proof *ir.Property) (engine.Decision, error) {
	if refuter == nil {
		return engine.Decision{}, nil
	}
	for _, nodes := range sizesToTry(s.job.Config.Spec, proof) {
		decision, gaveUp, err := s.refuteOn(ctx, refuter, nodes, proof)
		if fault, ok := errors.AsType[*eval.Fault](err); ok {
			return engine.Undecided(errorOn(nodes, fault)), nil
		}
		if gaveUp || decision.HasCounterexample() || err != nil {
			return decision, err
		}
	}
	return engine.Decision{}, nil
}

func errorOn(nodes int, fault *eval.Fault) string {
	return fmt.Sprintf("the spec has an error on %s: %v", text.Count(nodes, "node"), fault)
}

// sizesToTry lists the small sizes, and those just past the numbers in the spec, where claims tend to become false.
func sizesToTry(spec *ir.Spec, proof *ir.Property) []int {
	var sizes []int
	add := func(nodes int64) {
		if int64(spec.MinNodes) <= nodes && nodes <= topology.MaxNodes {
			sizes = append(sizes, int(nodes))
		}
	}
	for nodes := spec.MinNodes; nodes <= max(spec.MinNodes+1, lastSmallSize); nodes++ {
		add(int64(nodes))
	}
	walker := ir.Walker{Visit: func(e *ir.Expr) {
		if e.Op == ir.OpLiteral && e.Type.Kind == ir.IntType && e.Int < topology.MaxNodes {
			add(e.Int)
			add(e.Int + 1)
			add(e.Int + 2)
		}
	}}
	walker.Property(proof)
	for _, c := range spec.Consts {
		walker.Expr(c.Value)
	}
	for _, initially := range spec.Initially {
		walker.Expr(initially.Cond)
	}
	for _, rule := range spec.Rules {
		walker.Rule(rule)
	}
	for _, v := range slices.Concat(spec.Vars, spec.Globals) {
		walkType(&walker, v.Type)
	}
	for _, kind := range spec.Messages {
		for _, field := range kind.Fields {
			walkType(&walker, field.Type)
		}
	}
	slices.Sort(sizes)
	sizes = slices.Compact(sizes)
	return sizes[:min(len(sizes), mostSizes)]
}

func walkType(walker *ir.Walker, of *ir.Type) {
	if of != nil {
		walker.Expr(of.Hi)
		walker.Expr(of.Max)
		walkType(walker, of.Key)
		walkType(walker, of.Elem)
	}
}

func (s *session) refuteOn(ctx context.Context, refuter engine.Engine, nodes int, proof *ir.Property) (_ engine.Decision, gaveUp bool, _ error) {
	configs, err := s.Instances(nodes)
	if err != nil {
		return engine.Decision{}, false, err
	}
	for _, config := range configs {
		job := s.job
		job.Config = config
		job.MaxStates = cmp.Or(job.MaxStates, refutationStates)
		job.Memory = memory.NewBudget(min(job.Memory.Limit(), refutationMemory))
		outcome, err := refuter.Decide(ctx, job.About(proof))
		if err != nil {
			return engine.Decision{}, false, err
		}
		decision := outcome.Decisions[proof]
		if decision.HasCounterexample() {
			return decision, false, nil
		}
		gaveUp = gaveUp || leftOpen(decision) || outcome.States > job.MaxStates
	}
	return engine.Decision{}, gaveUp, nil
}

func leftOpen(decision engine.Decision) bool {
	isOpen := func(cell engine.Cell) bool { return cell.Verdict == engine.Unknown }
	return decision.Proof == nil || len(decision.Proof.Cells) == 0 || slices.ContainsFunc(decision.Proof.Cells, isOpen)
}

// reasonIfLimit tells one of the checker's limits, which leaves a verdict unknown, from an error in the spec.
func reasonIfLimit(err error) (string, error) {
	if fault, ok := errors.AsType[*eval.Fault](err); ok && fault.Limit {
		return fault.Error(), nil
	}
	return "", err
}
