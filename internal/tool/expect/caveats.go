package expect

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// narrowings lists what a run that holds leaves out, beyond what its expect line says.
func narrowings(run *invariants.Report) []string {
	if run.Verdict != invariants.Holds {
		return nil
	}
	notes := slices.Clone(run.Specs[0].Notes)
	add := func(note string) {
		if !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, instance := range run.Instances {
		for _, bound := range instance.Bounds {
			add("it holds only within the bound " + bound)
		}
		for _, channel := range instance.FullChannels {
			add("it holds only within the capacity of " + channel)
		}
	}
	return notes
}

// mereFault notes a run that meets an "expect violated" without names only by a fault, as a slip in any rule would.
func mereFault(expect *ir.Expect, run *invariants.Report) []string {
	if expect.Holds || len(expect.Properties) > 0 || run.Verdict != invariants.Violated {
		return nil
	}
	for _, property := range run.Specs[0].Properties {
		if property.Verdict == invariants.Violated && property.Name != ir.WellFormed {
			return nil
		}
	}
	return []string{"what is violated is well_formed; name the property that you mean"}
}

// unsupportedGivens warns of a proof that holds by assuming an invariant that none of the spec's runs establishes.
func unsupportedGivens(spec *ir.Spec, runs []*invariants.Report) (warnings []invariants.Warning) {
	var holding []invariants.PropertyResult
	for _, run := range runs {
		if run.Verdict == invariants.Holds {
			holding = append(holding, run.Specs[0].Properties...)
		}
	}
	for _, proof := range holding {
		if proof.Proof == nil || slices.ContainsFunc(spec.Allows, func(allow *ir.Allow) bool { return allow.Name == proof.Name }) {
			continue
		}
		for _, given := range proof.Proof.Unproved {
			establishes := func(other invariants.PropertyResult) bool {
				return other.Name == given || other.Proof != nil && slices.Contains(other.Proof.Claims, given)
			}
			warning := invariants.Warning{
				Spec: spec.Files[0].Name, Kind: "premise", Name: proof.Name, Place: proof.Place,
				Message: fmt.Sprintf("%s assumes %s, which no expect line finds to hold", proof.Name, given),
			}
			if !slices.ContainsFunc(holding, establishes) && !slices.Contains(warnings, warning) {
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}

// sharedWarnings keeps a warning only if every run that holds, and that watches the same part, gives it too.
func sharedWarnings(runs []*invariants.Report) []invariants.Warning {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run *invariants.Report) bool {
		return run.Verdict != invariants.Holds || run.Command != "check"
	})
	var shared []invariants.Warning
	for _, run := range runs {
		for _, warning := range run.Warnings {
			refuted := slices.ContainsFunc(runs, func(other *invariants.Report) bool { return putsToUse(other, warning) })
			if !refuted && !slices.ContainsFunc(shared, samePart(warning)) {
				shared = append(shared, warning)
			}
		}
	}
	return shared
}

func putsToUse(run *invariants.Report, warning invariants.Warning) bool {
	watched := slices.ContainsFunc(run.Specs[0].Parts, func(part invariants.Part) bool {
		return part.Kind == warning.Kind && part.Name == warning.Name
	})
	return watched && !slices.ContainsFunc(run.Warnings, samePart(warning))
}

func samePart(a invariants.Warning) func(invariants.Warning) bool {
	return func(b invariants.Warning) bool { return a.Kind == b.Kind && a.Name == b.Name && a.Place == b.Place }
}
