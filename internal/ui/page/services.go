package page

import (
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// maxServiceBytes limits the work on one service. A limit of time would make the page depend on the machine.
const maxServiceBytes = 16 << 20

var errServiceTooLarge = errors.New("the service has too many states")

// follower holds a film's history to the service of one implements property.
type follower struct {
	service *service.Follower
	subsets []service.Subset // for each state whose history the service allows
}

// keepsEventsOf reports whether the states hold the ghosts that a property's events may be made of.
func keepsEventsOf(m *machine.Machine, property *ir.Property) bool {
	if m.Config.AllGhosts || slices.Contains(m.Config.Properties, property) {
		return true
	}
	for _, message := range m.Spec.Messages {
		for i := range message.Fields {
			if !m.Ghosts.HoldsField(message, i) {
				return false
			}
		}
	}
	return !slices.ContainsFunc(slices.Concat(m.Spec.Vars, m.Spec.Globals), func(v *ir.Var) bool { return !m.Ghosts.HoldsVar(v) })
}

// start prepares the service, and the subset of the empty history.
func (f *follower) start(e *execution.Execution, property *ir.Property) (err error) {
	f.service, err = service.New(e.Machine, property)
	if err != nil {
		return err
	}
	var spent int64
	f.service.Spend = func(bytes int64) error {
		spent += bytes
		if spent > maxServiceBytes {
			return errServiceTooLarge
		}
		return nil
	}
	empty, err := f.service.Start(e.Root)
	f.subsets = []service.Subset{empty}
	return err
}

// allows judges the history up to state k, given that the service allows the one up to the state before.
func (f *follower) allows(e *execution.Execution, property *ir.Property, k int) (allowed, known bool) {
	if k == 0 {
		err := f.start(e, property)
		return err == nil, err == nil
	}
	step := e.Steps[k-1]
	if step.Fault != nil {
		return true, true
	}
	reply, err := f.service.Follow(f.subsets[k-1], step.Emitted)
	f.subsets = append(f.subsets[:k], reply.After)
	known = err == nil && reply.Unknown == ""
	return known && !reply.Refused, known
}

// historyFailure judges an implements property on the history up to state k. One that has failed stays so.
func (f *Film) historyFailure(index, k int) (failure, bool) {
	if earlier, found := f.failureBefore(index, k); found {
		return earlier, true
	}
	c := &f.document.Claims[index]
	allowed, known := c.follower.allows(f.shown, c.property, k)
	if allowed {
		return failure{}, false
	}
	failed := failure{Claim: index, Since: k, Unknown: !known}
	if known {
		prefix := f.shown.With(f.shown.Steps[:k])
		prefix.Loop = execution.NoLoop
		if finding, err := claim.Decide(prefix, c.property); err == nil && finding != nil {
			failed.Reason = f.reason(claim.Explain(prefix, c.property, finding), k)
			failed.refusal = finding.Refusal
		}
	}
	return failed, true
}

// refusal returns the history that the ending's service refuses or, if there is no ending, the first that any does.
func (d *Document) refusal() *service.Refusal {
	if d.Ending != nil {
		return d.Ending.finding.Refusal
	}
	for _, s := range d.States {
		for _, failed := range s.Broken {
			if failed.refusal != nil {
				return failed.refusal
			}
		}
	}
	return nil
}
