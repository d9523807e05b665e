package conform

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/traces"
)

func (r reporter) execution(prefixes []*trail) *execution.Execution {
	e := &execution.Execution{Machine: r.m.Machine, Root: r.m.Config.Roots[0], Initial: prefixes[0].state, Loop: execution.NoLoop}
	for _, link := range prefixes[1:] {
		e.Steps = append(e.Steps, link.step)
	}
	return e
}

// record makes the report's trace, if the trail is not too long for one.
func (r reporter) record(t *trail, encode func(*execution.Execution) (*traces.Trace, error)) (err error) {
	t = t.shortened(maxTrail(r.m.Size) + 1)
	if t.partial {
		r.notef("there is no trace, because the execution is too long to keep: it has %s", text.Count(t.length+t.omitted, "step"))
		return nil
	}
	if t.omitted > 0 {
		r.notef("the trace leaves out %s that only led back to an earlier state", text.Count(t.omitted, "step"))
	}
	prefixes := t.last(t.length)
	e := r.execution(prefixes)
	if r.leavesBound(prefixes) {
		if e.Machine, err = r.unboundedOnPaper(); err != nil {
			return err
		}
		r.notef("the trace leaves a bound, so it holds the spec with its bounds lifted")
	}
	r.Trace, err = encode(e)
	return err
}

func (r reporter) leavesBound(prefixes []*trail) bool {
	return slices.ContainsFunc(r.m.bounds, func(bound *ir.Bound) bool {
		return slices.ContainsFunc(prefixes, func(t *trail) bool {
			inside, _ := r.m.Test(bound.Cond, t.state)
			return !inside
		})
	})
}

// unboundedOnPaper returns the machine with a spec whose text says that the bounds are lifted.
func (r reporter) unboundedOnPaper() (_ *machine.Machine, err error) {
	config := r.m.Config
	if config.Spec, err = codec.LiftBounds(r.run.spec); err != nil {
		return nil, err
	}
	return machine.New(config)
}
