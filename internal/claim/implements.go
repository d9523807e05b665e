package claim

import (
	"errors"
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

func (j *judge) implements(property *ir.Property) *Finding {
	refusal, err := service.FirstRefusal(j.Execution, property)
	if err != nil {
		j.limit = err
		return nil
	}
	if refusal == nil {
		return nil
	}
	return &Finding{Steps: refusal.Last().Step, Refusal: refusal}
}

func (x *explainer) implements(property *ir.Property, finding *Finding) {
	refusal := finding.Refusal
	last := refusal.Last()
	x.Span = property.Span
	x.Nodes = []int{last.Node}
	emits := fmt.Sprintf("In step %d node %s emits %s", last.Step, x.names[last.Node], last.Text)
	switch earlier := len(refusal.History) - 1; {
	case refusal.Undefined:
		x.say("%s, whose value depends on a ghost that is undefined.", emits)
		return
	case earlier == 0:
		x.say("%s, and no run of the service %s begins with that.", emits, refusal.Service.Spec.Name)
	default:
		x.say("%s, which no run of the service %s allows after the %s before it.", emits, refusal.Service.Spec.Name, text.Count(earlier, "event"))
	}
	var here, elsewhere []string
	for _, event := range refusal.Allowed {
		if event.Node == last.Node {
			here = append(here, event.Text)
		} else {
			elsewhere = append(elsewhere, event.Text+" at node "+x.names[event.Node])
		}
	}
	switch {
	case len(here) > 0:
		x.tell(explain.Supported(fmt.Sprintf("At node %s the service would have allowed", x.names[last.Node]), here))
	case len(elsewhere) > 0:
		x.tell(explain.Supported(fmt.Sprintf("The service allows no event of node %s there, but only", x.names[last.Node]), elsewhere))
	default:
		x.say("The service allows no event at all there.")
	}
}

// A walk meets new subsets at every event, so it can afford only smaller ones than a search, and keeps few.
const (
	mostWatchedStates = 1 << 14
	mostWatchedBytes  = 32 << 20
)

// historyProbe follows the history through the service.
type historyProbe struct {
	idleProbe
	property *ir.Property
	follower *service.Follower // nil until the first execution begins
	now      service.Subset
}

func watchImplements(_ *Monitor, property *ir.Property) probe {
	return &historyProbe{property: property}
}

func (p *historyProbe) begin(m *Monitor) *Ending {
	var err error
	if p.follower == nil {
		if p.follower, err = service.New(m.runner.Machine, p.property); err != nil {
			return serviceEnding(err)
		}
		p.follower.MaxStates = mostWatchedStates
	}
	p.follower.StopWhen(m.stopped)
	if p.now, err = p.follower.Start(m.runner.Config.Roots[0]); err != nil {
		return serviceEnding(err)
	}
	return nil
}

func (p *historyProbe) step(m *Monitor, step *machine.Step) *Ending {
	reply, err := p.follower.Follow(p.now, step.Emitted)
	if err != nil {
		return serviceEnding(err)
	}
	if !reply.Followed() {
		return &Ending{Steps: m.steps, Unknown: reply.Unknown}
	}
	p.now = p.follower.Trim(reply.After, mostWatchedBytes)
	return nil
}

func serviceEnding(err error) *Ending {
	ending := &Ending{Unknown: err.Error()}
	if fault, isFault := errors.AsType[*eval.Fault](err); isFault && !fault.Limit {
		ending.Mistake = fault
	}
	return ending
}
