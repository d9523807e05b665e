package invariants

import (
	"fmt"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// String gives the verdict in one line, with what it covers.
func (r *Report) String() string {
	var what string
	switch r.Verdict {
	case Violated:
		what = strings.Join(r.violations(), ", ")
	case Holds, Passed:
		properties := 0
		for _, spec := range r.Specs {
			if spec.Planned > 0 {
				properties += len(spec.Properties)
			}
		}
		what = text.Count(properties, "property")
		if r.Command == commandProve {
			what = text.Count(properties, "proof")
		}
	default:
		what = r.Reason
	}
	return text.Printable(fmt.Sprintf("%s: %s; %s", r.Verdict, what, r.scope()))
}

// mostNamedViolations keeps the verdict to one line.
const mostNamedViolations = 24

func (r *Report) violations() []string {
	var names []string
	named := map[string]bool{}
	for _, spec := range r.Specs {
		for _, property := range spec.Properties {
			if property.Verdict == Violated && !named[property.Name] {
				named[property.Name] = true
				names = append(names, property.Name)
			}
		}
	}
	if len(names) > mostNamedViolations {
		return append(names[:mostNamedViolations], fmt.Sprintf("and %d more", len(names)-mostNamedViolations))
	}
	return names
}

// scope says what the run covered, as in "13 instances (arrow on 2..6 nodes)".
func (r *Report) scope() string {
	var planned int
	var walks int64
	var details, bounds, full []string
	for i := range r.Specs {
		planned += r.Specs[i].Planned
		if instances := r.instancesOf(&r.Specs[i]); len(instances) > 0 {
			details = append(details, sizesOf(instances))
		}
	}
	for _, instance := range r.Instances {
		walks += instance.Walks
		bounds = union(bounds, instance.Bounds)
		full = union(full, instance.FullChannels)
	}

	scope := text.Count(planned, "instance")
	if len(r.Instances) != planned {
		scope = fmt.Sprintf("%d of %s", len(r.Instances), scope)
	}
	if r.Command == commandSimulate {
		scope = text.Count(walks, "random walk")
	}
	if r.Shard.Count > 1 {
		details = append(details, r.Shard.String()+" only")
	}
	if len(r.Instances) == 1 && r.Instances[0].AllSizes {
		scope = r.Instances[0].allSizesScope()
	}
	if len(details) > 0 {
		scope += " (" + strings.Join(details, ", ") + ")"
	}
	if len(bounds) > 0 {
		scope += ", within the bound " + strings.Join(bounds, " and ")
	}
	if len(full) > 0 {
		scope += ", within the capacity of " + strings.Join(full, " and ")
	}
	return scope + r.proofScope()
}

func sizesOf(instances []*InstanceResult) string {
	first, last := instances[0], instances[len(instances)-1]
	if first.AllSizes {
		return first.Spec + " on " + first.Sizes() + " nodes"
	}
	if first.Nodes == last.Nodes {
		return first.Spec + " on " + text.Count(first.Nodes, "node")
	}
	return fmt.Sprintf("%s on %d..%d nodes", first.Spec, first.Nodes, last.Nodes)
}
