package conform

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// rival is an instance on which the logs violate a property. It casts doubt on a later one on which they conform.
type rival struct {
	config  machine.Config
	warning string
}

// rivalOf describes an attempt that ended in a violation.
func (r *run) rivalOf(a attempt, config machine.Config) rival {
	failure := Failure{Property: a.broken.property.Name}
	if e := a.broken.at.lastEntry(); e != nil {
		failure.Place = e.Place
	}
	instance := r.describeInstance(a.matcher.Machine)
	system := text.Count(instance.Nodes, "node")
	if instance.Tree != "" {
		system += " in the tree " + instance.Tree
	}
	const format = "%s if the system had %s and the root %s; the log does not say which instance ran"
	return rival{config, fmt.Sprintf(format, failure.Headline(), system, instance.Root)}
}

// doubtFrom returns the warning of the first rival that may explain all of the logs, properties aside, or "". Its own
// attempt stopped at the violation, and the lines after that may rule it out.
func (r *run) doubtFrom(rivals []rival) string {
	lenient := *r
	lenient.properties = nil
	for _, rival := range rivals {
		a := lenient.try(rival.config, nil)
		if isStopped(a.err) || a.err == nil && (a.outcome == Conforms || a.matcher.gap != "") {
			return rival.warning
		}
	}
	return ""
}
