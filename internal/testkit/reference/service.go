package reference

import (
	"errors"
	"math"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// serviceInstance builds the instance of a service that goes with this one.
func (in *instance) serviceInstance(service *ir.Service) (*instance, error) {
	spec := service.Spec
	readers := slices.Concat(ghostReaders(spec, nil), mapped(spec.Events, func(e *ir.Event) place { return e }))
	made := &instance{spec: spec, root: in.root, needed: needed(spec, readers)}
	count := len(in.nodes)
	made.connect(count, func(u, v int) bool {
		switch spec.Topology {
		case ir.Tree:
			return list(in.topology.successors(node(u))...).has(node(v))
		case ir.Ring:
			return (u+1)%count == v || (v+1)%count == u
		case ir.Complete:
		}
		return true
	})
	return made, made.settle(func(constant *ir.Const) value {
		if own := service.Consts[constant]; own != nil {
			return translated(in.constants[own.Index], own.Value.Type, constant.Value.Type)
		}
		return made.at(nil).eval(constant.Value)
	})
}

// translated turns a value of one spec into that of another. An enum's value that the other lacks equals none of its own.
func translated(v value, from, to *ir.Type) value {
	switch {
	case v.shape == noneShape:
		return v
	case from.Kind == ir.OptionalType:
		return translated(v, from.Elem, to)
	case to.Kind == ir.OptionalType:
		return translated(v, from, to.Elem)
	}
	element := func(item value) value { return translated(item, from.Elem, to.Elem) }
	switch from.Kind {
	case ir.EnumType:
		return integer(slices.Index(to.Enum.Values, from.Enum.Values[v.n]))
	case ir.RecordType:
		return translatedFields(v.items, from.Record.Fields, to.Record.Fields)
	case ir.SetType:
		return set(mapped(v.items, element))
	case ir.SeqType:
		return list(mapped(v.items, element)...)
	case ir.MapType:
		return set(mapped(v.items, func(pair value) value {
			return list(translated(pair.items[0], from.Key, to.Key), element(pair.items[1]))
		}))
	default:
		return v
	}
}

func translatedFields(values []value, from, to []*ir.Field) value {
	return list(mapped(upTo(len(values)), func(i int) value { return translated(values[i], from[i].Type, to[i].Type) })...)
}

func (e event) isUndefined() bool { return list(e.fields...).has(undefined) }

func (e event) key() string {
	return list(integer(e.kind.Index), node(e.node), list(e.fields...)).key()
}

// belief is all that a service may be doing after some history.
type belief struct {
	states []int // sorted, and closed under steps that emit nothing
	gap    bool  // a step was cut along the history, so states may be missing
}

func (b belief) key() string {
	return list(list(mapped(b.states, integer[int])...), boolean(b.gap)).key()
}

// follower follows histories through the complete state space of a service.
type follower struct {
	*space
	beliefs []belief
	keys    numbering[string]
	moves   map[move]int
}

// move is an event after a belief.
type move struct {
	belief int
	event  string
}

// believe closes a set of states under the steps that emit nothing, and gives the number of the resulting belief.
func (f *follower) believe(states []int, gap bool) int {
	var closure numbering[int]
	for _, i := range states {
		closure.number(i)
	}
	for _, i := range closure.all() {
		for _, e := range f.out[i] {
			switch {
			case e.outcome == faulty || slices.ContainsFunc(e.emitted, event.isUndefined):
				gap = true
			case len(e.emitted) > 0:
			case e.outcome == cut:
				gap = true
			default:
				closure.number(e.to)
			}
		}
	}
	made := belief{states: slices.Sorted(slices.Values(closure.items)), gap: gap}
	number := f.keys.number(made.key())
	if number == len(f.beliefs) {
		f.beliefs = append(f.beliefs, made)
	}
	return number
}

// follow gives the belief after one more event. It has no states if the service cannot follow.
func (f *follower) follow(before int, next event) int {
	asked := move{before, next.key()}
	if after, known := f.moves[asked]; known {
		return after
	}
	var targets []int
	gap := f.beliefs[before].gap
	for _, i := range f.beliefs[before].states {
		for _, e := range f.out[i] {
			switch {
			case len(e.emitted) == 0 || e.emitted[0].key() != asked.event:
			case e.outcome == taken:
				targets = append(targets, e.to)
			default:
				gap = true
			}
		}
	}
	f.moves[asked] = f.believe(targets, gap)
	return f.moves[asked]
}

// followStep follows the events of one step that the service declares, and judges them.
func (f *follower) followStep(service *ir.Service, current int, emitted []event) (after int, verdict string) {
	for _, own := range emitted {
		kind := service.Events[own.kind.Index]
		if kind == nil {
			continue
		}
		if own.isUndefined() {
			return current, Violated
		}
		fields := translatedFields(own.fields, own.kind.Fields, kind.Fields)
		current = f.follow(current, event{kind: kind, node: own.node, fields: fields.items})
		switch now := f.beliefs[current]; {
		case len(now.states) > 0:
		case now.gap:
			return current, Unknown
		default:
			return current, Violated
		}
	}
	return current, Holds
}

// implements decides inclusion of histories for each root apart, since the service shares it.
func (s *space) implements(service *ir.Service, maxStates int) (Finding, error) {
	result := holds
	for root, starts := range s.starts {
		in, err := s.rootedAt(root).serviceInstance(service)
		if err != nil {
			return unknown, err
		}
		s.services = append(s.services, in)
		served, err := search(in, []int{root}, limit{states: pairsPerState * maxStates, transitions: math.MaxInt})
		if err != nil {
			return unknown, err
		}
		if served.hasStep(func(e edge) bool { return len(e.emitted) > 1 }) {
			return unknown, errors.New("a step of the service emits twice")
		}
		if !served.complete() {
			return limited, nil
		}
		result = worse(result, s.included(starts, service, &follower{space: served, moves: map[move]int{}}, maxStates))
	}
	return result, nil
}

// included searches the pairs of a state and a belief, breadth first.
func (s *space) included(starts []int, service *ir.Service, f *follower, maxStates int) Finding {
	type pair struct{ state, belief int }
	var pairs numbering[pair]
	first := f.believe(upTo(f.initial), false)
	for _, start := range starts {
		pairs.number(pair{start, first})
	}
	depth := make([]int, len(pairs.items))
	result := holds
	for i, here := range pairs.all() {
		if i > pairsPerState*maxStates {
			return limited
		}
		for _, e := range s.out[here.state] {
			if e.outcome != taken {
				continue
			}
			after, verdict := f.followStep(service, here.belief, e.emitted)
			switch {
			case verdict == Violated:
				return violated(depth[i] + 1)
			case verdict == Unknown:
				result = unknown
			case pairs.number(pair{e.to, after}) == len(depth):
				depth = append(depth, depth[i]+1)
			}
		}
	}
	return result
}

// worse picks the finding that stands for two searches together.
func worse(a, b Finding) Finding {
	switch {
	case a.Limited || b.Limited:
		return limited
	case a.Verdict == Violated && b.Verdict == Violated:
		return violated(min(a.Steps, b.Steps))
	case a.Verdict == Violated || b.Verdict == Holds:
		return a
	default:
		return b
	}
}
