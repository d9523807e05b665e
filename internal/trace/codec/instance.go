package codec

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

var topologies = map[ir.Topology]string{ir.Complete: "complete", ir.Tree: "tree", ir.Ring: "ring"}

// Instance describes the machine, under one root.
func (c Codec) Instance(root int) tracefile.Instance {
	in := tracefile.Instance{
		Protocol: c.Spec.Name, Topology: topologies[c.Spec.Topology], Nodes: slices.Clone(c.Graph.Names), Root: c.Name(root),
		Network: c.Channels[0].Order.String(), Channels: c.channels(),
		Lose: c.Budget(machine.Lose), Duplicate: c.Budget(machine.Duplicate), Crash: c.Budget(machine.Crash),
	}
	if c.Spec.Topology == ir.Tree {
		for _, edge := range c.Graph.Edges() {
			in.Edges = append(in.Edges, []string{c.Name(edge[0]), c.Name(edge[1])})
		}
	}
	for _, role := range c.Spec.Roles {
		in.Roles = append(in.Roles, tracefile.Role{Name: role.Name, Nodes: append([]string{}, c.Names(c.NodesOf(role))...)})
	}
	for _, constant := range c.Spec.Consts {
		if _, given := c.Config.Values[constant]; given || c.Config.Consts[constant] != nil {
			put(&in.Constants, constant.Name, c.Encode(c.Type(constant.Value.Type), c.Consts[constant.Index]))
		}
	}
	c.declare(&in)
	return in
}

// channels returns nil for a network that is alone and has no option, of which its order says all.
func (c Codec) channels() (channels []tracefile.Channel) {
	if len(c.Channels) == 1 && !c.Channels[0].HasOptions() {
		return nil
	}
	for _, channel := range c.Channels {
		encoded := tracefile.Channel{
			Name: channel.Name, Order: channel.Order.String(), Lossy: channel.Lossy, Duplicating: channel.Duplicating, Kinds: []string{},
		}
		if channel.Bounded() {
			encoded.Capacity = new(channel.Capacity)
		}
		for _, kind := range c.Spec.Messages {
			if c.ChannelOfKind(kind) == channel {
				encoded.Kinds = append(encoded.Kinds, kind.Name)
			}
		}
		channels = append(channels, encoded)
	}
	return channels
}

// declare lists the types and the ghosts of all that the states hold.
func (c Codec) declare(in *tracefile.Instance) {
	add := func(name string, t *ir.Type, ghost bool) {
		put(&in.Types, name, c.Type(t).String())
		if ghost {
			in.Ghosts = append(in.Ghosts, name)
		}
	}
	for _, v := range slices.Concat(c.Spec.Vars, c.Spec.Globals) {
		if c.Ghosts.HoldsVar(v) {
			add(fullName(v), v.Type, v.Ghost)
		}
	}
	for _, kind := range c.Spec.Messages {
		for i, field := range kind.Fields {
			if c.Ghosts.HoldsField(kind, i) {
				add(kind.Name+"."+field.Name, field.Type, field.Ghost)
			}
		}
	}
}

// fullName tells apart the variables of two roles.
func fullName(v *ir.Var) string {
	if v.Role == nil {
		return v.Name
	}
	return v.Role.Name + "." + v.Name
}

// put leaves an unused map nil, which is how it comes back from JSON.
func put[V any](m *map[string]V, key string, v V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = v
}
