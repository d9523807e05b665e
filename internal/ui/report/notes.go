package report

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// notes lists, each once, what a reader needs in order to judge a spec's verdicts.
func (d runDocument) notes(spec *invariants.SpecResult) []string {
	notes := append(d.reasons(spec), spec.Notes...)
	add := func(note string) {
		if note != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	for _, instance := range d.instancesOf(spec) {
		add(overrides(instance))
		if cut := instance.SymmetryCut; cut != nil {
			add(fmt.Sprintf("symmetry is reduced, because %s %s", placeName(cut.Place), cut.Reason))
		}
		for _, bound := range instance.Bounds {
			effect := "cut some steps"
			if d.run.Command == "prove" {
				effect = "is a hypothesis"
			}
			add(fmt.Sprintf("the bound %s %s, and the verdicts cover only the states within it", bound, effect))
		}
		for _, channel := range instance.FullChannels {
			add(channelName(channel) + " was full at times and turned a send away; a larger capacity would allow more executions")
		}
		for _, note := range instance.Notes {
			add(note)
		}
	}
	for _, f := range d.findings() {
		prefix := f.property.Name + " has a witness of "
		known := slices.ContainsFunc(notes, func(note string) bool { return strings.HasPrefix(note, prefix) })
		if f.instance.Spec == spec.Name && isClean(f.property.Verdict) && !known {
			add(prefix + text.Count(len(f.property.Trace.Steps), "step") + " in " + instanceName(f.instance))
		}
	}
	return notes
}

func overrides(instance *invariants.InstanceResult) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(instance.Constants)) {
		parts = append(parts, name+" = "+instance.Constants[name])
	}
	if instance.Lose > 0 {
		parts = append(parts, "the network may lose "+text.Count(instance.Lose, "message"))
	}
	if instance.Duplicate > 0 {
		parts = append(parts, "the network may duplicate "+text.Count(instance.Duplicate, "message"))
	}
	if instance.Crash > 0 {
		parts = append(parts, "an execution may have "+text.Count(instance.Crash, "crash"))
	}
	return strings.Join(parts, "; ")
}

// reasons explains the verdicts that no counterexample does, in one line for all that share a reason.
func (d runDocument) reasons(spec *invariants.SpecResult) []string {
	shown := d.counterexamples()
	var reasons []string
	names := map[string][]string{}
	for _, property := range spec.Properties {
		explains := func(f finding) bool { return f.instance.Spec == spec.Name && f.property.Name == property.Name }
		if isClean(property.Verdict) || slices.ContainsFunc(shown, explains) {
			continue
		}
		reason := joinNonEmpty(": ", string(property.Verdict), property.Reason)
		if names[reason] == nil {
			reasons = append(reasons, reason)
		}
		names[reason] = append(names[reason], property.Name)
	}
	for i, reason := range reasons {
		reasons[i] += " (" + someOf(names[reason]) + ")"
	}
	return reasons
}

func channelName(name string) string {
	if name == ir.NetworkName {
		return "the network"
	}
	return "the channel " + name
}
