package unbounded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
)

// A solver's model may be infinite, or have paths that no graph has. So a counterexample is sought on real instances.

const (
	lastSmallSize = 3
	largerSizes   = 2 // how many sizes past the small ones are always tried
	guessedSizes  = 8 // how many more, at most

	// refutationStates limits each search for a counterexample, unless the job has a budget of its own.
	refutationStates = 20_000
)

func (s *session) smallest() int { return s.job.Config.Graph.Size() }

func (s *session) refuteOnSmallSizes(ctx context.Context) error {
	for nodes := s.smallest(); nodes <= max(s.smallest(), lastSmallSize); nodes++ {
		if _, err := s.refuteOn(ctx, nodes, s.job.Config.Properties); err != nil {
			return err
		}
	}
	return nil
}

// refuteOnLargerSizes goes on until a size is too large to be decided.
func (s *session) refuteOnLargerSizes(ctx context.Context, proof *ir.Property) error {
	for _, nodes := range sizesToTry(s.job.Config.Spec, proof, max(s.smallest(), lastSmallSize)) {
		gaveUp, err := s.refuteOn(ctx, nodes, []*ir.Property{proof})
		if fault, ok := errors.AsType[*eval.Fault](err); ok {
			s.refuted[proof] = engine.Undecided(fmt.Sprintf("the spec has an error on %s: %v", text.Count(nodes, "node"), fault))
			return nil
		}
		if gaveUp || err != nil {
			return err
		}
	}
	return nil
}

// sizesToTry lists the next sizes, and those just past the numbers in the spec, where claims tend to become false.
func sizesToTry(spec *ir.Spec, proof *ir.Property, tried int) []int {
	var sizes []int
	add := func(nodes int64) {
		if int64(tried) < nodes && nodes <= topology.MaxNodes {
			sizes = append(sizes, int(nodes))
		}
	}
	for more := range largerSizes {
		add(int64(tried + more + 1))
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
	return sizes[:min(len(sizes), largerSizes+guessedSizes)]
}

func walkType(walker *ir.Walker, of *ir.Type) {
	if of != nil {
		walker.Expr(of.Hi)
		walker.Expr(of.Max)
		walkType(walker, of.Key)
		walkType(walker, of.Elem)
	}
}

// refuteOn looks for counterexamples to some proofs on the instances of one size.
func (s *session) refuteOn(ctx context.Context, nodes int, proofs []*ir.Property) (gaveUp bool, _ error) {
	if s.Refuter == nil {
		return true, nil
	}
	configs, err := s.Instances(nodes)
	if err != nil {
		return false, err
	}
	for _, config := range configs {
		standing := slices.DeleteFunc(slices.Clone(proofs), s.isRefuted)
		if len(standing) == 0 || ctx.Err() != nil {
			return true, nil
		}
		job := s.job
		job.Config = config
		job.MaxStates = cmp.Or(job.MaxStates, refutationStates)
		outcome, err := s.Refuter.Decide(ctx, job.About(standing...))
		if err != nil {
			return false, err
		}
		for _, proof := range standing {
			decision := outcome.Decisions[proof]
			if decision.HasCounterexample() {
				s.refuted[proof] = decision
			}
			gaveUp = gaveUp || leftOpen(decision)
		}
	}
	return gaveUp, nil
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
