package reference

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Limits beyond which a serial comparison is unknown.
const (
	maxDifference    = 16  // messages that only one of the two executions has sent
	maxBalance       = 3   // a node's requests less its grants, either way
	maxSerialStates  = 300 // on the way through one serial request
	maxSerialTransit = 16
)

// pair is a concurrent execution with its serial one.
type pair struct {
	concurrent    int
	serial        *state
	ahead, behind []value // sorted: the messages that only the concurrent, or only the serial, execution has sent
	balance       value   // for each node, requests less grants
	depth         int
}

func (p pair) key() string {
	return list(integer(p.concurrent), list(p.ahead...), list(p.behind...), p.balance).key() + p.serial.key()
}

// comparison is the search over the pairs for one property.
type comparison struct {
	*space
	property   *ir.Property
	pairs      []pair
	keys       numbering[string]
	successors [][]int
	turns      map[string]turn
	verdict    Finding // unless a violation is found
}

func (s *space) serializable(property *ir.Property, maxStates int) Finding {
	c := &comparison{space: s, property: property, turns: map[string]turn{}, verdict: holds}
	even := list(make([]value, len(s.nodes))...)
	for i := range s.initial {
		c.visit(pair{concurrent: i, serial: s.states[i], balance: even})
	}
	var compared []int
	refusal := NoTrace // the length of the first trace whose request the serial execution cannot take
	for i := 0; i < len(c.pairs) && (refusal == NoTrace || c.pairs[i].depth < refusal); i++ {
		if i > pairsPerState*maxStates {
			c.giveUp(true)
			return c.verdict
		}
		p := c.pairs[i]
		now := s.states[p.concurrent]
		if len(now.transit) == 0 && s.quiet(now) && equal(p.balance, even) {
			if len(p.ahead)+len(p.behind) > 0 || !s.samePlainState(now, p.serial) {
				return c.violated(p.depth)
			}
			compared = append(compared, i)
		}
		refused := c.expand(p)
		if refused && refusal == NoTrace {
			refusal = p.depth + 1
		}
	}
	if refusal != NoTrace {
		return c.violated(refusal)
	}
	if len(finishingOrder(reversed(c.successors), compared, make([]bool, len(c.pairs)))) < len(c.pairs) {
		c.giveUp(false)
	}
	return c.verdict
}

func (c *comparison) violated(steps int) Finding {
	return Finding{Verdict: Violated, Steps: steps, Limited: c.verdict.Limited}
}

func (c *comparison) giveUp(limited bool) {
	c.verdict.Verdict = Unknown
	c.verdict.Limited = c.verdict.Limited || limited
}

func (c *comparison) visit(p pair) int {
	number := c.keys.number(p.key())
	if number == len(c.pairs) {
		c.pairs = append(c.pairs, p)
	}
	return number
}

// expand follows each concurrent step, and reports whether the serial execution refuses one of the grants.
func (c *comparison) expand(p pair) (refused bool) {
	var successors []int
	for _, e := range filtered(c.out[p.concurrent], func(e edge) bool { return e.outcome == taken }) {
		self := e.entry.self
		next := p
		next.concurrent = e.to
		next.depth++
		next.ahead = slices.Concat(p.ahead, mapped(e.sent, c.plainMessage))
		balance := p.balance.items[self].n
		if e.rule == c.property.Request {
			balance++
		}
		if e.rule == c.property.Grant {
			balance--
			t := c.turn(p.serial, self)
			refused = refused || t.refused
			if t.end == nil {
				c.giveUp(t.limited)
				continue
			}
			next.serial = t.end
			next.behind = slices.Concat(p.behind, t.sent)
		}
		next.balance = p.balance.with(self, integer(balance))
		next.ahead, next.behind = less(next.ahead, next.behind), less(next.behind, next.ahead)
		if len(next.ahead)+len(next.behind) > maxDifference || max(balance, -balance) > maxBalance {
			c.giveUp(true)
			continue
		}
		successors = append(successors, c.visit(next))
	}
	c.successors = append(c.successors, successors)
	return refused
}

// less subtracts one multiset from another.
func less(a, b []value) []value {
	a = sorted(a)
	for _, m := range b {
		if i, found := slices.BinarySearchFunc(a, m, compare); found {
			a = without(a, i)
		}
	}
	return a
}

// turn is one node's request in the serial execution, with all that follows from it.
type turn struct {
	end              *state  // nil unless it stops, with one outcome
	sent             []value // sorted
	refused, limited bool
}

func (c *comparison) turn(from *state, self int) turn {
	key := node(self).key() + from.key()
	if _, known := c.turns[key]; !known {
		requests := filtered(c.ruleSteps(from, c.property.Request), func(s step) bool { return s.entry.self == self })
		c.turns[key] = turn{refused: true}
		if len(requests) > 0 {
			c.turns[key] = c.settle(requests, map[string]turn{})
		}
	}
	return c.turns[key]
}

// settle returns the one outcome that all of the steps lead to. A state that is being explored has no outcome in
// known, so a cycle has none either.
func (c *comparison) settle(steps []step, known map[string]turn) turn {
	var first turn
	for _, next := range steps {
		if next.outcome == faulty {
			return turn{}
		}
		rest := c.runOn(next.target, known)
		if rest.end == nil {
			return rest
		}
		rest.sent = sorted(slices.Concat(rest.sent, mapped(next.sent, c.plainMessage)))
		if first.end == nil {
			first = rest
		} else if !c.samePlainState(first.end, rest.end) || !slices.EqualFunc(first.sent, rest.sent, equal) {
			return turn{}
		}
	}
	return first
}

func (c *comparison) runOn(s *state, known map[string]turn) turn {
	if len(known) > maxSerialStates || len(s.transit) > maxSerialTransit {
		return turn{limited: true}
	}
	key := s.key()
	if _, seen := known[key]; !seen {
		var steps []step
		for _, rule := range filtered(c.spec.Rules, func(rule *ir.Rule) bool { return rule.Kind != ir.Input }) {
			steps = append(steps, c.ruleSteps(s, rule)...)
		}
		known[key] = turn{end: s}
		if len(steps) > 0 {
			known[key] = turn{}
			known[key] = c.settle(steps, known)
		}
	}
	return known[key]
}
