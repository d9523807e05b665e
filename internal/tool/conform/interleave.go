package conform

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
)

// logSet is a set of logs. No node has steps in two, so there are no more logs than a set of nodes can hold.
type logSet = value.NodeSet

// interleaver searches for an order of several logs' steps that keeps the order of each log.
type interleaver struct {
	*matcher
	logs  [][]*entry
	all   logSet
	logOf []logSet   // for each node, the log with its steps, if there is one
	rules []*ir.Rule // those that the logs take
	total int        // of entries
}

// point is a trail with how many entries of each log it explains.
type point struct {
	*trail
	since     *trail // the part of the trail that has been inspected
	positions []int32
	moved     int // the log of its last entry
}

// search says how to look for an order.
type search struct {
	reduce bool // try only one order of steps that commute
	strict bool // give up on a trail at its first violation
}

func newInterleaver(m *matcher, logs [][]*entry) *interleaver {
	il := &interleaver{matcher: m, logs: logs, logOf: make([]logSet, m.Size)}
	for i, log := range logs {
		il.all = il.all.With(i)
		il.total += len(log)
		for _, e := range log {
			il.logOf[e.Node] = logSet(0).With(i)
			if e.Rule != nil && !slices.Contains(il.rules, e.Rule) {
				il.rules = append(il.rules, e.Rule)
			}
		}
	}
	return il
}

// decide first looks for any explanation, and only then at the properties, since those do not let steps commute.
func (il *interleaver) decide() (*finding, error) {
	found, err := il.explain()
	if err != nil || found.outcome != Conforms {
		return found, err
	}
	inspected := il.inspect(found.trail, nil)
	broken := found.trail.broken
	if inspected && broken == nil {
		return found, nil
	}
	il.mode = slices.Max(il.modes())
	clean, err := il.run(search{strict: true})
	switch {
	case err != nil:
		return &finding{trail: found.trail, broken: broken}, err
	case clean.outcome == Conforms:
		clean.broken = broken
		return clean, nil
	}
	return &finding{outcome: Violation, trail: found.trail, broken: broken}, nil
}

func (il *interleaver) explain() (found *finding, err error) {
	modes := il.modes()
	for _, mode := range modes {
		if mode == allFaults {
			break
		}
		il.mode = mode
		il.gap = ""
		if found, err = il.run(search{reduce: true}); err != nil || found.outcome == Conforms {
			return found, err
		}
	}
	// Unless every step is sure to commute with those of other nodes, the orders that were left out may matter.
	allPrivate := !slices.ContainsFunc(il.rules, func(rule *ir.Rule) bool { return !il.Private(machine.Move{Rule: rule}) })
	lateIsEnough := il.lateIsEnough(il.rules)
	if allPrivate && lateIsEnough {
		return found, nil
	}
	if !lateIsEnough {
		il.mode = slices.Max(modes)
	}
	il.gap = ""
	return il.run(search{})
}

// run searches depth first. Without an explanation of all entries, it finds one of as many as can be.
func (il *interleaver) run(how search) (*finding, error) {
	var best point
	for initial, err := range il.initials() {
		if err == nil {
			err = il.descend(initial, how, &best)
		}
		if err != nil {
			return &finding{trail: best.trail}, err
		}
		if best.trail != nil && best.matched == il.total {
			return &finding{outcome: Conforms, trail: best.trail}, nil
		}
	}
	found := &finding{outcome: Mismatch, trail: best.trail}
	for log := range best.positions {
		if e := il.next(best, log); e != nil {
			found.stuck = append(found.stuck, e)
		}
	}
	return found, nil
}

// descend searches from one initial state, and keeps in best the point that explains most. It ends once that is all.
func (il *interleaver) descend(initial *trail, how search, best *point) error {
	stack := []point{{trail: initial, positions: make([]int32, len(il.logs))}}
	seen := map[string]bool{}
	for len(stack) > 0 {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if how.strict && (!il.inspect(p.trail, p.since) || p.broken != nil) {
			continue // not marked as seen: another step may lead here and break no step property
		}
		// With no other point waiting, the search cannot come here again, so logs that leave nothing open need no keys.
		mayReturn := len(stack) > 0
		var key []byte
		if mayReturn || len(seen) > 0 {
			key = il.keyOf(p.trail, p.positions)
		}
		if seen[string(key)] {
			continue
		}
		if err := il.budget.visit(p.trail); err != nil {
			return err
		}
		if mayReturn {
			seen[string(key)] = true
		}
		if best.trail == nil || p.matched > best.matched {
			*best = p
		}
		if p.matched == il.total {
			return nil
		}
		next := il.successors(p, how)
		slices.Reverse(next)
		stack = append(stack, next...)
	}
	return nil
}

func (il *interleaver) next(p point, log int) *entry {
	if int(p.positions[log]) == len(il.logs[log]) {
		return nil
	}
	return il.logs[log][p.positions[log]]
}

// successors lists the points to try next, the likeliest first.
func (il *interleaver) successors(p point, how search) []point {
	count := len(il.logs)
	ways := make([][]*trail, count)
	needs := make([]logSet, count)
	var ready logSet
	for i := range count {
		log := (p.moved + i) % count
		e := il.next(p, log)
		if e == nil {
			continue
		}
		ways[log] = il.follow(nil, p.trail, e)
		needs[log] = il.needs(p, e).Without(log)
		if len(ways[log]) == 0 {
			continue
		}
		if how.reduce && needs[log] == 0 {
			return p.advanced(nil, log, ways[log])
		}
		ready = ready.With(log)
	}
	if how.reduce {
		ready = smallestClosed(ready, needs)
	}
	var next, later []point
	for log := range ready.All() {
		if rule := il.next(p, log).Rule; rule != nil && rule.Assume != nil {
			later = p.advanced(later, log, ways[log])
		} else {
			next = p.advanced(next, log, ways[log])
		}
	}
	for _, t := range il.earlyFaults(nil, p.trail) {
		later = append(later, point{t, p.trail, p.positions, p.moved})
	}
	return append(next, later...)
}

func (p point) advanced(next []point, log int, ways []*trail) []point {
	positions := slices.Clone(p.positions)
	positions[log]++
	for _, t := range ways {
		next = append(next, point{t, p.trail, positions, log})
	}
	return next
}

// needs returns the logs whose steps could give an entry an explanation that it does not have yet. A private step sees
// only its own node and its message, so these are the logs of those who may send the message.
func (il *interleaver) needs(p point, e *entry) logSet {
	switch {
	case e.Kind == logfile.Crash:
		return 0
	case !il.Private(machine.Move{Rule: e.Rule}):
		return il.all
	case !e.Receives():
		return 0
	case e.From == logfile.AnyNode:
		return il.all
	}
	channel := il.ChannelOfKind(e.Rule.Message)
	if channel.IsFifo() {
		queued := func(message value.Message) bool { return e.OnLinkOf(message) && il.ChannelOf(message) == channel }
		if !il.mayLose(p.state, channel) && slices.ContainsFunc(p.state.Messages, queued) {
			return 0 // what is sent later cannot overtake it
		}
	} else if e.PinsFields() && slices.ContainsFunc(p.state.Messages, e.Concerns) {
		return 0 // what is sent later can differ only in its ghosts
	}
	return il.logOf[e.From]
}

// smallestClosed picks a set of logs that needs none outside it, and returns those of them that are ready. Any
// explanation can be reordered to start with one of their steps: they are a stubborn set (Valmari, 1990).
func smallestClosed(ready logSet, needs []logSet) logSet {
	best := ready
	for seed := range ready.All() {
		if best.Size() == 1 {
			break
		}
		closed := logSet(0).With(seed)
		for done := logSet(0); done != closed && closed&ready != ready; {
			log := (closed &^ done).Lowest()
			done = done.With(log)
			closed |= needs[log]
		}
		if (closed & ready).Size() < best.Size() {
			best = closed & ready
		}
	}
	return best
}
