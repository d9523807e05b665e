package walk

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// mostTries is how many lists of arguments are drawn for a rule that has more than that.
const mostTries = 128

// offer is an input or an action of one node, with some of the arguments that pass its guard.
type offer struct {
	rule *ir.Rule
	args [][]value.Value
}

// candidate is a move whose guard is true.
type candidate struct {
	machine.Move
	args   [][]value.Value
	weight float64
}

// gather lists the candidates in the current state.
func (w *Walker) gather() {
	w.inputs, w.fair, w.faults = w.inputs[:0], w.fair[:0], w.faults[:0]
	add := func(list *[]candidate, move machine.Move, args [][]value.Value) {
		*list = append(*list, candidate{move, args, w.style.weight(move)})
	}
	for node := range w.own {
		if w.own[node] == nil {
			w.own[node] = w.offers(node)
		}
		for _, o := range w.own[node] {
			if move := (machine.Move{Rule: o.rule, Node: node}); move.Fair() {
				add(&w.fair, move, o.args)
			} else {
				add(&w.inputs, move, o.args)
			}
		}
	}
	for message := range w.runner.Deliverable(w.state) {
		move := machine.Move{Node: message.To(), Message: message}
		for _, move.Rule = range w.runner.Receivers(message) {
			if w.passes(move) {
				add(&w.fair, move, nil)
			}
		}
		move.Rule = nil
		if move.Kind = machine.Lose; w.state.Lost < w.runner.Config.Lose {
			add(&w.faults, move, nil)
		}
		if move.Kind = machine.Duplicate; w.state.Duplicated < w.runner.Config.Duplicate {
			add(&w.faults, move, nil)
		}
	}
}

// passes counts a guard that faults as true, since taking the move then shows the fault.
func (w *Walker) passes(move machine.Move) bool {
	passed, _ := w.runner.Guard(w.state, move)
	return passed
}

func (w *Walker) offers(node int) []offer {
	offers := []offer{}
	for _, rule := range w.runner.Spec.Rules {
		if rule.Kind == ir.Receive {
			continue
		}
		args := w.passing(rule, node, w.samples(rule))
		if len(args) == 0 {
			// Sampling misses a guard that few arguments pass. There is no list if they are too many to try.
			all, _ := w.runner.Arguments(rule)
			args = w.passing(rule, node, all)
		}
		if len(args) > 0 {
			offers = append(offers, offer{rule, args})
		}
	}
	return offers
}

// samples draws arguments for a rule, unless it has few enough to try them all.
func (w *Walker) samples(rule *ir.Rule) [][]value.Value {
	types := w.runner.ParamTypes(rule)
	if value.CountTuples(types, mostTries) <= mostTries {
		return nil
	}
	samples := make([][]value.Value, mostTries)
	for i := range samples {
		for _, t := range types {
			samples[i] = append(samples[i], t.Random(w.rng))
		}
	}
	return samples
}

func (w *Walker) passing(rule *ir.Rule, node int, all [][]value.Value) (passed [][]value.Value) {
	for _, args := range all {
		if w.Stopped != nil && w.Stopped() {
			break
		}
		if w.passes(machine.Move{Rule: rule, Node: node, Args: args}) {
			passed = append(passed, args)
		}
	}
	return passed
}
