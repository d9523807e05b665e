package reorder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Trace is [Reorderer.Reorder] for a trace. The name chooses among its spec's serializable properties, and may be empty if the
// trace is about one or the spec has only one. A loop's steps are taken once.
func Trace(ctx context.Context, t *traces.Trace, name string) (*Result, error) {
	if t.Kind == traces.Induction {
		return nil, errors.New("a counterexample to induction cannot be serialized: it does not start in an initial state")
	}
	e, own, err := traced.Run(t)
	if err != nil {
		return nil, err
	}
	if n := len(e.Steps); n > 0 && e.Steps[n-1].Fault != nil {
		return nil, errors.New("the trace cannot be serialized: its last step faults")
	}
	if err := refuse(e.Machine); err != nil {
		return nil, err
	}
	if name == "" && own != nil && own.Kind == ir.Serializable {
		name = own.Name
	}
	property, err := choose(e.Machine.Spec, name)
	if err != nil {
		return nil, err
	}
	e.Loop = execution.NoLoop
	result, err := New(e, property).Reorder(ctx, e)
	if obstacle, ok := errors.AsType[*Obstacle](err); ok {
		obstacle.Violation, _ = traced.Certify(e, property) // which fails unless there is one
	}
	return result, err
}

// refuse fails if a request has no end: a message in a set can be received again and again.
func refuse(m *machine.Machine) error {
	if !slices.ContainsFunc(m.Channels, (*machine.Channel).IsSet) {
		return nil
	}
	return cmp.Or(m.Spec.Refuse("--serialize", ir.SetChannel), errors.New("--serialize cannot take a trace whose network is a set"))
}

func choose(spec *ir.Spec, name string) (*ir.Property, error) {
	var names []string
	for _, property := range spec.Properties {
		if property.Kind != ir.Serializable {
			continue
		}
		if property.Name == name {
			return property, nil
		}
		names = append(names, property.Name)
	}
	switch {
	case len(names) == 0:
		return nil, fmt.Errorf("%s has no serializable property to say which rules request and grant", spec.Files[0].Name)
	case len(names) > 1 || name != "":
		return nil, fmt.Errorf("use --property with one of the spec's serializable properties: %s", strings.Join(names, ", "))
	}
	return spec.Property(names[0]), nil
}
