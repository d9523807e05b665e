package conform

import (
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// interleaver searches for an order of several logs' steps that keeps the order of each log.
// No node has steps in two logs, so there are at most 64, and a word holds a set of them.
type interleaver struct {
	*matcher
	logs  [][]*entry
	logOf []uint64 // for each node, the set of the logs with its steps
	total int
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
	il := &interleaver{matcher: m, logs: logs, logOf: make([]uint64, m.Size)}
	for i, log := range logs {
		il.total += len(log)
		for _, e := range log {
			il.logOf[e.node] = 1 << i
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
	for _, il.mode = range modes[:min(len(modes), 2)] {
		il.limit = nil
		if found, err = il.run(search{reduce: true}); err != nil || found.outcome == Conforms {
			return found, err
		}
	}
	// An assume sees every node and the network, so no step is sure to commute with it.
	if !slices.ContainsFunc(il.logs, func(log []*entry) bool { return slices.ContainsFunc(log, (*entry).assumes) }) {
		return found, nil
	}
	il.mode, il.limit = slices.Max(modes), nil
	return il.run(search{})
}

func (e *entry) assumes() bool { return e.rule.Assume != nil }

// run searches depth first. Without an explanation of all entries, it finds one of as many as can be.
func (il *interleaver) run(how search) (*finding, error) {
	var best point
	for initial := range il.initials() {
		stack := []point{{trail: initial, positions: make([]int32, len(il.logs))}}
		seen := map[string]bool{}
		for len(stack) > 0 {
			p := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			var key []byte
			if len(stack) > 0 || len(seen) > 0 {
				if key = il.keyOf(p.trail, p.positions); seen[string(key)] {
					continue
				}
			}
			if err := il.budget.visit(p.trail); err != nil {
				return &finding{trail: best.trail}, err
			}
			if how.strict && (!il.inspect(p.trail, p.since) || p.broken != nil) {
				continue // not marked as seen: another step may lead here and break no step property
			}
			if len(stack) > 0 { // with no other point waiting, the search cannot come here again
				seen[string(key)] = true
			}
			if p.matched == il.total {
				return &finding{outcome: Conforms, trail: p.trail}, nil
			}
			if best.trail == nil || p.matched > best.matched {
				best = p
			}
			next := il.successors(p, how)
			slices.Reverse(next)
			stack = append(stack, next...)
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

func (il *interleaver) next(p point, log int) *entry {
	if int(p.positions[log]) == len(il.logs[log]) {
		return nil
	}
	return il.logs[log][p.positions[log]]
}

// successors lists the points to try next, the likeliest first.
func (il *interleaver) successors(p point, how search) (next []point) {
	count := len(il.logs)
	ways, needs := make([][]*trail, count), make([]uint64, count)
	var ready uint64
	for i := range count {
		log := (p.moved + i) % count
		e := il.next(p, log)
		if e == nil {
			continue
		}
		if ways[log], needs[log] = il.follow(nil, p.trail, e), il.needs(p, e)&^(1<<log); len(ways[log]) == 0 {
			continue
		}
		if how.reduce && needs[log] == 0 {
			return p.advanced(nil, log, ways[log])
		}
		ready |= 1 << log
	}
	if how.reduce {
		ready = smallestClosed(ready, needs)
	}
	for _, assumes := range []bool{false, true} {
		for log := range count {
			if ready>>log&1 != 0 && il.next(p, log).assumes() == assumes {
				next = p.advanced(next, log, ways[log])
			}
		}
	}
	for _, t := range il.mishaps(nil, p.trail) {
		next = append(next, point{t, p.trail, p.positions, p.moved})
	}
	return next
}

func (p point) advanced(next []point, log int, ways []*trail) []point {
	positions := slices.Clone(p.positions)
	positions[log]++
	for _, t := range ways {
		next = append(next, point{t, p.trail, positions, log})
	}
	return next
}

// needs returns the logs whose steps could give an entry an explanation that it does not have yet. A rule sees only
// its own node and its message, so these are the logs of those who may send the message.
func (il *interleaver) needs(p point, e *entry) uint64 {
	const all = ^uint64(0)
	switch {
	case e.assumes():
		return all
	case e.rule.Kind != ir.Receive:
		return 0
	case e.from == anyNode:
		return all
	case il.Config.Fifo:
		mayLose := il.mode != noFaults && p.state.Lost < il.Config.Lose
		for _, message := range p.state.Messages {
			if !mayLose && message.From() == e.from && message.To() == e.node {
				return 0 // what is sent later cannot overtake it
			}
		}
	case e.pinsFields() && slices.ContainsFunc(p.state.Messages, e.concerns):
		return 0 // what is sent later can differ only in its ghosts
	}
	return il.logOf[e.from]
}

func (e *entry) pinsFields() bool {
	open := -len(e.fields)
	for _, field := range e.rule.Message.Fields {
		if !field.Ghost {
			open++
		}
	}
	return open == 0
}

// smallestClosed picks a set of logs that needs none outside it, and returns those of them that are ready. Any
// explanation can be reordered to start with one of their steps: they are a stubborn set (Valmari, 1990).
func smallestClosed(ready uint64, needs []uint64) uint64 {
	best := ready
	for rest := ready; rest != 0 && best&(best-1) != 0; rest &= rest - 1 {
		closed := rest & -rest
		for done := uint64(0); done != closed && closed&ready != ready; {
			log := bits.TrailingZeros64(closed &^ done)
			done |= 1 << log
			if log < len(needs) {
				closed |= needs[log]
			}
		}
		if bits.OnesCount64(closed&ready) < bits.OnesCount64(best) {
			best = closed & ready
		}
	}
	return best
}
