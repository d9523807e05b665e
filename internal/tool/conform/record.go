package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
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

// unboundedOnPaper returns the machine with one more spec file, which lifts the bounds. A trace holds its spec's text,
// and must be an execution of that.
func (r reporter) unboundedOnPaper() (*machine.Machine, error) {
	spec := *r.m.Spec
	source := "extends \"bounded.ioa\"\n"
	for _, bound := range r.m.bounds {
		source += "bound " + bound.Name + ": true\n"
	}
	name := strings.TrimSuffix(spec.Files[0].Name, ".ioa") + "-unbounded.ioa"
	spec.Files = slices.Concat([]*ir.File{{Name: name, Text: source}}, spec.Files)
	if _, err := resolve.FromFiles(spec.Files); err != nil {
		return nil, fmt.Errorf("the bounds cannot be lifted for the trace: %w", err)
	}
	config := r.m.Config
	config.Spec = &spec
	return machine.New(config)
}
