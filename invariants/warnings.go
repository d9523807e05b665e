package invariants

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// The kinds of Part.
const (
	partRule    = "rule"
	partMessage = "message"
	partPremise = "premise"
	partEvent   = "event"
	partRole    = "role"
	partClaims  = "claims" // stands in for the properties of a spec that has none to decide
	partBound   = "bound"  // only in a Warning
)

// Part is something in a spec that a run should put to use: a rule, a kind of message, a role, the left side of an
// implies or a leadsto in a selected property, or an event that such a property's service declares.
type Part struct {
	Kind string `json:"kind"`           // rule, message, premise, event, role or claims
	Name string `json:"name"`           // for a premise, that of its property
	Text string `json:"text,omitempty"` // a premise as it is written; for an event, the first property that sees it
	Place
	Allowed string `json:"allowed,omitempty"`  // the spec's reason for leaving it unused
	AtStart bool   `json:"at_start,omitempty"` // a premise that is asked only of the first state
}

// Coverage says what one instance put to use.
type Coverage struct {
	Fired    map[string]int64 `json:"fired"`              // transitions, by rule
	AllCut   []string         `json:"all_cut,omitempty"`  // the rules that fired, but only to leave a bound
	Sent     []string         `json:"sent,omitempty"`     // kinds of message
	Received []string         `json:"received,omitempty"` // likewise
	Emitted  []string         `json:"emitted,omitempty"`  // the events among the parts
	Roles    []string         `json:"roles,omitempty"`    // those that have a node
	Premises []int            `json:"premises,omitempty"` // the places in SpecResult.Parts of those that were true
}

// Warning names a Part that the whole run never put to use, so that a pass may mean less than it seems to.
type Warning struct {
	Spec string `json:"spec"`
	Kind string `json:"kind"`
	Name string `json:"name"`
	Place
	Message string `json:"message"`
}

// watchedPart is a Part with the key under which a search records that a premise was true.
type watchedPart struct {
	Part
	key *ir.Expr
}

// partsOf lists the parts of a spec, given the selected properties.
func partsOf(spec *ir.Spec, selected []*ir.Property) []watchedPart {
	var parts []watchedPart
	add := func(kind, name string, span ir.Span, key *ir.Expr) {
		part := Part{Kind: kind, Name: name, Place: placeOf(span)}
		if key != nil {
			part.Text = strings.Join(strings.Fields(span.Text()), " ")
		}
		for _, allow := range spec.Allows {
			if allow.Name == name {
				part.Allowed = cmp.Or(allow.Why, "no reason given")
			}
		}
		parts = append(parts, watchedPart{part, key})
	}
	for _, rule := range spec.Rules {
		add(partRule, rule.Name, rule.Span, nil)
	}
	for _, message := range spec.Messages {
		add(partMessage, message.Name, message.Span, nil)
	}
	for _, property := range selected {
		for _, premise := range claim.Premises(property) {
			add(partPremise, property.Name, premise.Span, premise.Key)
			parts[len(parts)-1].AtStart = premise.AtStart
		}
	}
	for _, event := range spec.Events {
		sees := func(p *ir.Property) bool { return p.Service != nil && p.Service.Events[event.Index] != nil }
		if first := slices.IndexFunc(selected, sees); first >= 0 {
			add(partEvent, event.Name, event.Span, nil)
			parts[len(parts)-1].Text = selected[first].Name
		}
	}
	for _, role := range spec.Roles {
		add(partRole, role.Name, role.Span, nil)
	}
	return parts
}

// coverageOf names what a search of the instance put to use.
func coverageOf(u *engine.Usage, config machine.Config) *Coverage {
	if u == nil {
		return nil
	}
	spec := config.Spec
	coverage := &Coverage{Fired: map[string]int64{}, Roles: config.RolesWithNodes()}
	for i, count := range u.Fired {
		coverage.Fired[spec.Rules[i].Name] = count
		if u.Cut != nil && count > 0 && u.Cut[i] == count {
			coverage.AllCut = append(coverage.AllCut, spec.Rules[i].Name)
		}
	}
	names := func(marked []bool) (names []string) {
		for i, mark := range marked {
			if mark {
				names = append(names, spec.Messages[i].Name)
			}
		}
		slices.Sort(names)
		return names
	}
	coverage.Sent = names(u.Sent)
	coverage.Received = names(u.Received)
	for i, part := range partsOf(spec, config.Properties) {
		if part.key != nil && u.Premises[part.key] {
			coverage.Premises = append(coverage.Premises, i)
		}
		isEmitted := func(event *ir.Event) bool {
			return event.Name == part.Name && event.Index < len(u.Emitted) && u.Emitted[event.Index]
		}
		if part.Kind == partEvent && slices.ContainsFunc(spec.Events, isEmitted) {
			coverage.Emitted = append(coverage.Emitted, part.Name)
		}
	}
	slices.Sort(coverage.Emitted)
	return coverage
}

// wholeCoverage returns each instance's coverage. A shard or a search that was cut short cannot tell what is unused,
// and then it returns false.
func (r *Report) wholeCoverage(spec *SpecResult, instances []*InstanceResult) (coverages []*Coverage, known bool) {
	if r.Shard.Count > 1 || r.Stopped != "" || len(instances) != spec.Planned {
		return nil, false
	}
	for _, instance := range instances {
		if instance.Coverage == nil || !instance.searchedAll() {
			return nil, false
		}
		coverages = append(coverages, instance.Coverage)
	}
	return coverages, true
}

// noteCutRules names the rules whose steps no property saw. That is no warning: a bound may be there to turn a rule off.
func (r *Report) noteCutRules(spec *SpecResult, instances []*InstanceResult) {
	coverages, _ := r.wholeCoverage(spec, instances)
	for _, part := range spec.Parts {
		if part.Kind != partRule || part.Allowed != "" {
			continue
		}
		allCut := func(c *Coverage) bool { return slices.Contains(c.AllCut, part.Name) }
		seen := func(c *Coverage) bool { return c.Fired[part.Name] > 0 && !allCut(c) }
		note := "a bound cut every step of rule " + part.Name
		if slices.ContainsFunc(coverages, allCut) && !slices.ContainsFunc(coverages, seen) && !slices.Contains(spec.Notes, note) {
			spec.Notes = append(slices.Clip(spec.Notes), note)
		}
	}
}

// warningsAbout judges a spec's parts over the whole run.
func (r *Report) warningsAbout(spec *SpecResult, instances []*InstanceResult) []Warning {
	coverages, known := r.wholeCoverage(spec, instances)
	if !known {
		return nil
	}
	var warnings []Warning
	for i, part := range spec.Parts {
		if part.Allowed != "" || !part.wasJudged(spec) {
			continue
		}
		if message := part.complaint(i, coverages); message != "" {
			warnings = append(warnings, Warning{spec.Name, part.Kind, part.Name, part.Place, message})
		}
	}
	return slices.Concat(warnings, r.uncompared(spec, instances), r.immobile(spec, instances))
}

// uncompared warns of a serializable property that a simulation never had occasion to judge.
func (r *Report) uncompared(spec *SpecResult, instances []*InstanceResult) (warnings []Warning) {
	for _, property := range spec.Properties {
		compared := func(i *InstanceResult) bool { return cmp.Or(i.Property(property.Name), &property).Comparisons > 0 }
		if property.Kind == string(ir.Serializable) && property.Verdict == Passed && !slices.ContainsFunc(instances, compared) {
			message := fmt.Sprintf("in %s, no walk came to a point of comparison", property.Name)
			warnings = append(warnings, Warning{spec.Name, partPremise, property.Name, property.Place, message})
		}
	}
	return warnings
}

// wasJudged reports whether the run can tell that the part went unused. Of a property's parts, it can only if that
// property is clean.
func (p Part) wasJudged(spec *SpecResult) bool {
	var property *PropertyResult
	switch p.Kind {
	case partPremise:
		property = findProperty(spec.Properties, p.Name)
	case partEvent:
		property = findProperty(spec.Properties, p.Text)
	default:
		return true
	}
	return property != nil && property.Verdict.clean()
}

// complaint says how the index-th part went unused, or returns "".
func (p Part) complaint(index int, coverages []*Coverage) string {
	never := func(used func(*Coverage) bool) bool { return !slices.ContainsFunc(coverages, used) }
	switch {
	case p.Kind == partRule && never(func(c *Coverage) bool { return c.Fired[p.Name] > 0 }):
		return fmt.Sprintf("rule %s never fired", p.Name)
	case p.Kind == partMessage && never(func(c *Coverage) bool { return slices.Contains(c.Received, p.Name) }):
		if never(func(c *Coverage) bool { return slices.Contains(c.Sent, p.Name) }) {
			return fmt.Sprintf("message %s was never sent, and so never received", p.Name)
		}
		return fmt.Sprintf("message %s was sent but never received", p.Name)
	case p.Kind == partEvent && never(func(c *Coverage) bool { return slices.Contains(c.Emitted, p.Name) }):
		return fmt.Sprintf("event %s was never emitted, so %s says nothing about it", p.Name, p.Text)
	case p.Kind == partRole && never(func(c *Coverage) bool { return slices.Contains(c.Roles, p.Name) }):
		return fmt.Sprintf("role %s never had a node, so anything is true of all its nodes", p.Name)
	case p.Kind == partPremise && never(func(c *Coverage) bool { return slices.Contains(c.Premises, index) }):
		if p.AtStart {
			return fmt.Sprintf("in %s, the premise `%s` was never true in a first state; to ask it of every state, put `always` around the `implies`", p.Name, p.Text)
		}
		return fmt.Sprintf("in %s, the premise `%s` was never true", p.Name, p.Text)
	}
	return ""
}

// noteLackOfClaims marks a spec of which nothing but well_formed is decided, unless that is what was asked for.
func (s *SpecResult) noteLackOfClaims(spec *ir.Spec, asked []string) {
	if len(asked) == 0 && len(s.Properties) == 1 {
		s.Parts = append(s.Parts, Part{Kind: partClaims, Name: ir.WellFormed, Place: placeOf(ir.Span{File: spec.Files[0]})})
	}
}

// claimless warns of a spec that claims nothing. Even a shard can tell.
func (r *Report) claimless(spec *SpecResult) []Warning {
	for _, part := range spec.Parts {
		if part.Kind == partClaims && spec.Properties[0].Verdict.clean() {
			message := fmt.Sprintf("the spec has no property for %s to decide, so a pass says only that no rule faults", r.Command)
			return []Warning{{spec.Name, part.Kind, part.Name, part.Place, message}}
		}
	}
	return nil
}

// immobile warns of bounds that leave nothing but the initial states.
func (r *Report) immobile(spec *SpecResult, instances []*InstanceResult) []Warning {
	var bounds []string
	for _, instance := range instances {
		if instance.Depth > 0 {
			return nil
		}
		bounds = union(bounds, instance.Bounds)
	}
	if len(bounds) == 0 {
		return nil
	}
	message := fmt.Sprintf("the bound %s cut every step, so only the initial states were checked", strings.Join(bounds, " and "))
	return []Warning{{Spec: spec.Name, Kind: partBound, Name: bounds[0], Message: message}}
}
