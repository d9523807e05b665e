package invariants

import (
	"context"
	"errors"
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/engine/explicit"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/model"
)

// Check explores every reachable state of each instance, from small to large, and decides the selected properties.
// The end of the context or of a budget is no error: the report is then partial, and never says Holds.
func Check(ctx context.Context, spec *model.Spec, options Options) (*Report, error) {
	return CheckAll(ctx, []*model.Spec{spec}, options)
}

// CheckAll is Check for several specs in turn, as one run. Each name in options.Properties must be in one of them.
func CheckAll(ctx context.Context, specs []*model.Spec, options Options) (*Report, error) {
	programs := make([]*ir.Spec, len(specs))
	for i, spec := range specs {
		programs[i] = ir.Unseal(spec)
	}
	s, err := planCheck(programs, options)
	if err != nil {
		return nil, err
	}
	if options.WorkDir != "" {
		if err := s.openWorkDir(); err != nil {
			return nil, fmt.Errorf("cannot use the work directory: %w", err)
		}
		defer s.leaveWorkDir(ctx)
	}
	return s.run(ctx)
}

// planCheck plans a run, so that a mistake in the options shows before any search starts.
func planCheck(specs []*ir.Spec, options Options) (*sweep, error) {
	if len(specs) == 0 {
		return nil, errors.New("there is no spec to check")
	}
	if err := errors.Join(options.validate(), knownProperties(options.Properties, specs...)); err != nil {
		return nil, err
	}
	s := newSweep(commandCheck, explicit.Engine{}, options)
	s.sideBySide = true
	for _, spec := range specs {
		if err := s.plan(spec); err != nil {
			if len(specs) > 1 {
				err = fmt.Errorf("%s: %w", specName(spec), err)
			}
			return nil, err
		}
	}
	return s, nil
}

// plan adds the shard's part of a spec's instances to the tasks.
func (s *sweep) plan(spec *ir.Spec) error {
	var earlier int64
	for _, other := range s.report.Specs {
		if other.Name == specName(spec) {
			return errors.New("the spec is named twice")
		}
		earlier += int64(other.Total)
	}
	selected, err := selectProperties(spec, s.options.Properties)
	if err != nil {
		return err
	}
	configs, notes, err := plan.Instances(s.options.Scope, spec, selected)
	if err != nil {
		return err
	}
	result := s.report.newSpecResult(spec, selected, configs)
	result.Notes = notes
	result.noteLackOfClaims(spec, s.options.Properties)
	result.Planned = 0
	for i, config := range configs {
		if s.options.Shard.takes(earlier + int64(i)) {
			s.add(config, i)
			result.Planned++
		}
	}
	s.report.Specs = append(s.report.Specs, result)
	return nil
}
