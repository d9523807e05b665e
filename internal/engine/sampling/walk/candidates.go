package walk

import (
	"slices"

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

// gather lists the candidates in the current state, but for the nodes' own inputs: see takeInput.
func (w *Walker) gather() {
	w.inputs = w.inputs[:0]
	w.fair = w.fair[:0]
	w.faults = w.faults[:0]
	mayCrash := w.hasBudget(machine.Crash)
	for node := range w.own {
		if w.own[node] == nil {
			w.own[node] = w.offers(node)
		}
		for _, o := range w.own[node] {
			if o.rule.Fairness != ir.Unfair {
				w.add(machine.Move{Rule: o.rule, Node: node}, o.args)
			}
		}
		if mayCrash && w.runner.MayCrash(node) && !w.state.Down.Has(node) {
			w.add(machine.Move{Kind: machine.Crash, Node: node}, nil)
		}
	}
	for message := range w.runner.Deliverable(w.state) {
		for move := range w.runner.MessageMoves(message) {
			if w.hasBudget(move.Kind) && (move.Rule == nil || w.passes(move)) {
				w.add(move, nil)
			}
		}
	}
}

// takeInput takes one of the moves that need never be taken. A large system has many, and seldom takes one, so they
// are listed only here.
func (w *Walker) takeInput() *machine.Step {
	receipts := slices.Clone(w.inputs)
	w.inputs = w.inputs[:0]
	for node, offers := range w.own {
		for _, o := range offers {
			if o.rule.Fairness == ir.Unfair {
				w.add(machine.Move{Rule: o.rule, Node: node}, o.args)
			}
		}
	}
	w.inputs = append(w.inputs, receipts...)
	return w.takeOne(w.inputs)
}

func (w *Walker) add(move machine.Move, args [][]value.Value) {
	list := &w.inputs
	if move.Kind != machine.ByRule {
		list = &w.faults
	} else if move.Owes() {
		list = &w.fair
	}
	*list = append(*list, candidate{move, args, w.style.weight(move)})
}

// hasBudget reports whether the current state leaves room for one more move of a kind.
func (w *Walker) hasBudget(kind machine.MoveKind) bool {
	fault := kind.Env()
	return fault == nil || !fault.Budgeted || fault.Spent(w.state) < w.runner.Budget(kind)
}

// passes counts a guard that faults as true, since taking the move then shows the fault.
func (w *Walker) passes(move machine.Move) bool {
	passed, _ := w.runner.Guard(w.state, move)
	return passed
}

func (w *Walker) offers(node int) []offer {
	offers := []offer{}
	for _, rule := range w.runner.Spec.Rules {
		if rule.Kind == ir.Receive || !w.runner.Offers(w.state, rule, node) {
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
		if w.stopped != nil && w.stopped() {
			break
		}
		if w.passes(machine.Move{Rule: rule, Node: node, Args: args}) {
			passed = append(passed, args)
		}
	}
	return passed
}
