package replay

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/follow"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// Config fits a trace's instance to a spec. The nodes are the trace's. The constants, the network and the crashes are the spec's,
// unless the run that made the trace overrode them. No property is selected.
func Config(spec *ir.Spec, t *tracefile.Trace) (machine.Config, error) {
	if err := trace.CheckShape(t); err != nil {
		return machine.Config{}, err
	}
	config, err := codec.Config(&t.Instance, spec)
	if err != nil {
		return machine.Config{}, err
	}
	original, err := codec.Spec(t)
	if err != nil {
		return machine.Config{}, err
	}
	if *config.Network == original.Channels[0].Order {
		config.Network = new(spec.Channels[0].Order)
	}
	own, err := ownCrashes(t, original)
	if err != nil {
		return machine.Config{}, err
	}
	if t.Instance.Crash == own {
		delete(config.Budgets, machine.Crash)
	}
	return config, nil
}

// configAsRecorded is [Config] without the spec's bounds, if the run that made the trace had lifted them.
func configAsRecorded(spec *ir.Spec, t *tracefile.Trace) (machine.Config, error) {
	config, err := Config(spec, t)
	if err == nil && len(spec.Bounds) > 0 && codec.HasLiftedBounds(t) {
		config.Spec, err = codec.LiftBounds(spec)
	}
	return config, err
}

// ownCrashes returns how many crashes the trace's spec declares on the trace's instance.
func ownCrashes(t *tracefile.Trace, original *ir.Spec) (int, error) {
	if original.Crashes == nil {
		return 0, nil
	}
	config, err := codec.Config(&t.Instance, original)
	if err != nil {
		return 0, err
	}
	delete(config.Budgets, machine.Crash)
	m, err := machine.New(config)
	if err != nil {
		return 0, err
	}
	return m.Budget(machine.Crash), nil
}

// newReplayer prepares to follow a trace on an instance that [Config] gave.
func newReplayer(ctx context.Context, config machine.Config, t *tracefile.Trace) (*replayer, error) {
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	follower := follow.New(m)
	follower.StopWhen(func() bool { return ctx.Err() != nil })
	return &replayer{Follower: follower, trace: aligned(t, m.Graph.Names), properties: config.Properties}, nil
}

// aligned returns the trace with each state's nodes in the order of the names. The two differ when roles have changed
// places or sizes, since a role names its nodes. A node that the trace lacks has no recorded variable.
func aligned(t *tracefile.Trace, names []string) *tracefile.Trace {
	if slices.Equal(t.Instance.Nodes, names) {
		return t
	}
	align := func(state tracefile.State) tracefile.State {
		rows := make([]map[string]json.RawMessage, len(names))
		for node, name := range names {
			if at := slices.Index(t.Instance.Nodes, name); at >= 0 {
				rows[node] = state.Nodes[at]
			}
		}
		state.Nodes = rows
		return state
	}
	copied := *t
	copied.Initial = align(t.Initial)
	copied.Steps = slices.Clone(t.Steps)
	for i, step := range t.Steps {
		if step.State != nil {
			copied.Steps[i].State = new(align(*step.State))
		}
	}
	return &copied
}
