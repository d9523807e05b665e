package invariants

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Verdict is what a run found out about a property, an instance or all of them.
type Verdict string

// The verdicts. Whatever was not fully decided is Unknown.
const (
	Holds    Verdict = "holds"
	Violated Verdict = "violated"
	Unknown  Verdict = "unknown"
	Passed   Verdict = "passed" // a simulation did its walks and found nothing
)

// worse returns the verdict that says less in a spec's favour. What is no verdict at all counts as Unknown.
func worse(a, b Verdict) Verdict {
	switch {
	case a == Violated || b == Violated:
		return Violated
	case !a.clean() || !b.clean():
		return Unknown
	case a == Passed || b == Passed:
		return Passed
	}
	return Holds
}

func (v Verdict) clean() bool { return v == Holds || v == Passed }

// Verdict returns the worst verdict on the instance's properties.
func (i *InstanceResult) Verdict() Verdict {
	if len(i.Properties) == 0 {
		return Unknown
	}
	verdict := Holds
	for _, property := range i.Properties {
		verdict = worse(verdict, property.Verdict)
	}
	return verdict
}

// settle derives, from the instances, the verdict on each property, the warnings and the verdict of the run.
// Nothing else sets them, and it may be called again after the instances change.
func (r *Report) settle() {
	r.Verdict = r.bestVerdict()
	r.Reason = ""
	r.Warnings = nil
	if r.Stopped != "" || len(r.Specs) == 0 {
		r.Verdict = Unknown
		r.Reason = r.Stopped
	}
	for i := range r.Specs {
		r.settleSpec(&r.Specs[i])
	}
	if objection := r.objection(); r.Settings.Strict && objection != "" {
		r.lower(Unknown, objection)
	}
	if r.Verdict != Unknown {
		r.Reason = ""
	}
}

func (r *Report) bestVerdict() Verdict {
	if r.Command == commandSimulate {
		return Passed
	}
	return Holds
}

// lower makes the run's verdict no better than the given one, and keeps the first cause for not knowing.
func (r *Report) lower(verdict Verdict, reason string) {
	r.Verdict = worse(r.Verdict, verdict)
	if !verdict.clean() && (r.Reason == "" || isConsequence(r.Reason) && reason != "" && !isConsequence(reason)) {
		r.Reason = reason
	}
}

// The reasons that only say what was not done.
const (
	notAllRun     = "some instances were not run"
	notAllDecided = "a property was not decided"
	notComplete   = "a search was not complete"
)

// isConsequence reports whether a reason for not knowing has its cause in another property or instance.
func isConsequence(reason string) bool {
	return slices.Contains([]string{engine.StoppedEarly, engine.NotWellFormed, notAllRun, notAllDecided, notComplete}, reason)
}

func (r *Report) settleSpec(spec *SpecResult) {
	instances := r.instancesOf(spec)
	for i := range spec.Properties {
		summary := &spec.Properties[i]
		if claim.KindNamed(summary.Kind).Existential && r.Command == commandCheck {
			r.settleReachable(summary.Name, instances, len(instances) == spec.Planned)
		}
		if r.leftToOtherShards(spec, instances) {
			summary.Verdict = Unknown
			summary.Reason = "this shard has no part of the spec's run"
			continue
		}
		r.summarize(summary, i, instances, spec.Planned)
		if summary.Proof != nil {
			summary.Proof.Unproved = unprovedOnAny(summary, instances)
		}
		r.lower(summary.Verdict, summary.Reason)
	}
	for _, instance := range instances {
		r.lower(instance.Verdict(), notAllDecided)
		if r.Command == commandCheck && !instance.Complete {
			r.lower(Unknown, notComplete)
		}
	}
	r.Warnings = slices.Concat(r.Warnings, r.claimless(spec), r.warningsAbout(spec, instances))
	r.noteCutRules(spec, instances)
}

// leftToOtherShards reports whether a shard was dealt nothing of a spec. That does not lower the shard's own verdict.
func (r *Report) leftToOtherShards(spec *SpecResult, instances []*InstanceResult) bool {
	hasWork := func(instance *InstanceResult) bool { return r.didWork(*instance) }
	return r.Shard.Count > 1 && r.Stopped == "" && len(instances) == spec.Planned && !slices.ContainsFunc(instances, hasWork) &&
		!slices.ContainsFunc(instances, (*InstanceResult).hasCounterexample)
}

// summarize judges one property over the instances of its spec.
func (r *Report) summarize(summary *PropertyResult, place int, instances []*InstanceResult, planned int) {
	summary.Verdict = r.bestVerdict()
	summary.Reason = ""
	for _, instance := range instances {
		result := cmp.Or(instance.propertyAt(place, summary.Name), &PropertyResult{Verdict: Unknown, Reason: "not checked"})
		if verdict := worse(summary.Verdict, result.Verdict); verdict != summary.Verdict {
			summary.Verdict = verdict
			summary.Reason = result.Reason
		}
	}
	walksLeft := r.Command == commandSimulate && r.Stopped != ""
	if summary.Verdict.clean() && (len(instances) != planned || walksLeft) {
		summary.Verdict, summary.Reason = Unknown, r.whyUnfinished()
	}
}

// whyUnfinished says why some instances were not run.
func (r *Report) whyUnfinished() string {
	if r.Stopped != "" {
		return r.Stopped
	}
	if last := len(r.Instances) - 1; last >= 0 && r.Instances[last].hasCounterexample() {
		return engine.StoppedEarly
	}
	return notAllRun
}

// settleReachable judges a reachable property over the run: one witness is enough, and the lack of one
// is a violation only if nowhere is left where one could be.
func (r *Report) settleReachable(name string, instances []*InstanceResult, allRan bool) {
	var witness *InstanceResult
	ruledOut := allRan && r.Shard.Count <= 1 && r.Stopped == ""
	for _, instance := range instances {
		result := instance.Property(name)
		if witness == nil && result != nil && result.hasWitness() {
			witness = instance
		}
		ruledOut = ruledOut && result != nil && result.Unreached
	}
	for _, instance := range instances {
		result := instance.Property(name)
		switch {
		case result == nil || result.hasWitness():
		case witness != nil && instance.searchedAll():
			result.Verdict = Holds
			result.Reason = "no witness here, but there is one on " + text.Count(witness.Nodes, "node")
		case ruledOut:
			result.Verdict = Violated
			result.Reason = "no reachable state of any instance satisfies it"
		case result.Unreached || result.Verdict == Holds:
			result.Verdict = Unknown
			result.Reason = "no witness here, and other instances were not fully searched"
		}
	}
}

func (p *PropertyResult) hasWitness() bool {
	return p.Verdict == Holds && (p.Trace != nil || p.TraceLeftOut)
}

// searchedAll reports whether the search, or each walk, ran to its end without a fault.
func (i *InstanceResult) searchedAll() bool {
	wellFormed := i.Property(ir.WellFormed)
	return wellFormed != nil && (wellFormed.Verdict == Passed || wellFormed.Verdict == Holds && i.Complete)
}

// hasCounterexample reports whether the instance alone proves a violation, which a missing witness does not.
func (i *InstanceResult) hasCounterexample() bool {
	for _, property := range i.Properties {
		if property.Verdict == Violated && !property.Unreached {
			return true
		}
	}
	return false
}
