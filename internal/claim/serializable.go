package claim

import (
	"errors"

	"github.com/arrowcheck/arrowcheck/internal/claim/serial"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

func (j *judge) serializable(property *ir.Property) *Finding {
	tracker := serial.New(j.Machine, j.Root, property).Track(j.Initial)
	for k, step := range j.Steps {
		if tracker.Step(step) {
			return &Finding{Steps: k + 1, tracker: tracker}
		}
	}
	if tracker.Unknown != "" {
		j.limit = errors.New(tracker.Unknown)
	}
	return nil
}

func (x *explainer) serializable(property *ir.Property, finding *Finding) {
	x.Span = property.Span
	x.tell(finding.tracker.Explain(x.Explainer, x.State(finding.Steps)))
}

// serialProbe carries the serial execution along.
type serialProbe struct {
	idleProbe
	serial  *serial.Serial
	tracker *serial.Tracker
}

func watchSerializable(m *Monitor, property *ir.Property) probe {
	return &serialProbe{serial: serial.New(m.runner.Machine, m.runner.Config.Roots[0], property)}
}

func (p *serialProbe) begin(m *Monitor) *Ending {
	p.serial.StopWhen(m.stopped)
	p.tracker = p.serial.Track(m.state)
	return nil
}

func (p *serialProbe) step(m *Monitor, step *machine.Step) *Ending {
	if p.tracker.Step(step) || p.tracker.Unknown != "" {
		return &Ending{Steps: m.steps, Unknown: p.tracker.Unknown}
	}
	return nil
}

func (p *serialProbe) comparisons() int { return p.tracker.Comparisons }
