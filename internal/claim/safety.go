package claim

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// This file is about the kinds that one state or one step decides: invariant, reachable and step.

// broken returns the first of the invariants that is false in state k.
func (j *judge) broken(k int, invariants []*ir.Property) *Finding {
	scene := machine.Scene{State: j.State(k)}
	j.runner.Look(scene)
	for _, invariant := range invariants {
		if holds, _ := j.holds(invariant.Cond); !holds {
			return &Finding{Steps: k, cond: invariant.Cond, scene: scene, Claim: invariant}
		}
	}
	return nil
}

func (j *judge) invariant(property *ir.Property) *Finding { return j.invariants(property) }

func (j *judge) invariants(invariants ...*ir.Property) *Finding {
	for k := range len(j.Steps) + 1 {
		if finding := j.broken(k, invariants); finding != nil {
			return finding
		}
	}
	return nil
}

// reachable prefers a fault, which violates the property, to an earlier witness.
func (j *judge) reachable(property *ir.Property) (witness *Finding) {
	cond := property.Cond
	for k := range len(j.Steps) + 1 {
		scene := machine.Scene{State: j.State(k)}
		j.runner.Look(scene)
		if holds, faults := j.holds(cond); faults {
			return &Finding{Steps: k, cond: cond, scene: scene}
		} else if holds && witness == nil {
			witness = &Finding{Steps: k, Witness: true, cond: cond, scene: scene}
		}
	}
	return witness
}

func (j *judge) step(property *ir.Property) *Finding {
	for k, step := range j.Steps {
		if !machine.Sees(property, step) {
			continue
		}
		scene := machine.Scene{State: j.State(k), Next: step.Next}
		if property.On != nil {
			scene.Move = &step.Move
			scene.Self = step.Node
		}
		j.runner.Look(scene)
		if holds, _ := j.holds(property.Cond); !holds {
			return &Finding{Steps: k + 1, cond: property.Cond, scene: scene}
		}
	}
	return nil
}

// condition explains a finding that rests on one condition in one scene.
func (x *explainer) condition(_ *ir.Property, finding *Finding) {
	if finding.scene.Move != nil {
		x.NoteMove(finding.cond, finding.scene)
	}
	x.tell(x.Account(finding.cond, finding.scene))
}

// invariantProbe tests each state of an execution.
type invariantProbe struct {
	idleProbe
	test func() (bool, *eval.Fault)
}

func watchInvariant(m *Monitor, property *ir.Property) probe {
	return &invariantProbe{test: m.ev.Cond(property.Cond)}
}

func (p *invariantProbe) state(m *Monitor) *Ending { return m.endingOf(p.test()) }

// stepProbe tests each step that its property speaks of.
type stepProbe struct {
	idleProbe
	property *ir.Property
	test     func() (bool, *eval.Fault)
}

func watchStep(m *Monitor, property *ir.Property) probe {
	return &stepProbe{property: property, test: m.ev.Cond(property.Cond)}
}

func (p *stepProbe) step(m *Monitor, step *machine.Step) *Ending {
	if !machine.Sees(p.property, step) {
		return nil
	}
	if p.property.On != nil {
		step.Bind(m.ev)
	}
	return m.endingOf(p.test())
}
