package conform

import (
	"iter"
	"slices"
)

// finding is what one search found.
type finding struct {
	outcome Outcome
	trail   *trail     // explains the whole log, or as much of it as any does
	broken  *violation // the reason for a Violation; with Conforms, one that another explanation has
	until   *entry     // of a Violation in an ordered log: by this line no explanation was free of one

	stuck  []*entry // of a Mismatch: the next entry of each log that has one
	others []*trail // of a Mismatch: the other explanations of the same entries
}

func (f *finding) matched() int {
	if f.trail == nil {
		return 0
	}
	return f.trail.matched
}

// frontier is the explanations of an ordered log so far, one for each state, and one more if a violation leads there.
type frontier struct {
	*matcher
	trails []*trail
	seen   map[string]bool // filled only once there are two trails, so that a log that leaves nothing open needs no keys
}

func (f *frontier) add(t, since *trail) error {
	if err := f.budget.visit(t); err != nil || !f.inspect(t, since) {
		return err
	}
	if len(f.trails) > 0 {
		if f.seen == nil {
			f.seen = map[string]bool{string(f.keyOf(f.trails[0], nil)): true}
		}
		key := f.keyOf(t, nil)
		if f.seen[string(key)] {
			return nil
		}
		f.seen[string(key)] = true
	}
	f.trails = append(f.trails, t)
	return nil
}

// extend adds the trails that go on from others. If those are its own, it also goes on from the new ones.
func (f *frontier) extend(from *frontier, follow func([]*trail, *trail) []*trail) error {
	var found []*trail
	for i := 0; i < len(from.trails); i++ { //nolint:intrange // the list may grow
		t := from.trails[i]
		found = follow(found[:0], t)
		for _, next := range found {
			if err := f.add(next, t); err != nil {
				return err
			}
		}
	}
	return nil
}

// first returns a trail with a violation, or one without, or nil.
func (f *frontier) first(broken bool) *trail {
	for _, t := range f.trails {
		if (t.broken != nil) == broken {
			return t
		}
	}
	return nil
}

// shorten keeps the memory of the trails within a constant.
func (f *frontier) shorten() {
	const few = 16 // each gets its own copy of the past
	limit := maxTrail(f.Size)
	if !slices.ContainsFunc(f.trails, func(t *trail) bool { return t.length > limit }) {
		return
	}
	for i, t := range f.trails {
		if len(f.trails) > few || t.broken != nil {
			f.trails[i] = t.forgetful()
		} else {
			f.trails[i] = t.shortened(limit / 2)
		}
	}
}

// ordered follows one log line by line, with every state that the lines so far can have led to.
func (m *matcher) ordered(entries iter.Seq2[*entry, error]) (*finding, error) {
	now := &frontier{matcher: m}
	for t, err := range m.initials() {
		if err == nil {
			err = now.add(t, nil)
		}
		if err != nil {
			return &finding{}, err
		}
	}
	if now.first(false) == nil {
		return now.failure(&frontier{matcher: m}, nil), nil
	}
	for e, err := range entries {
		next := &frontier{matcher: m}
		if err == nil {
			now.shorten()
			err = now.extend(now, m.earlyFaults)
		}
		if err == nil {
			err = next.extend(now, func(found []*trail, t *trail) []*trail { return m.follow(found, t, e) })
		}
		if err != nil {
			return &finding{trail: now.first(false)}, err
		}
		if next.first(false) == nil {
			return next.failure(now, e), nil
		}
		now = next
	}
	found := &finding{outcome: Conforms, trail: now.first(false)}
	if t := now.first(true); t != nil {
		found.broken = t.broken
	}
	return found, nil
}

// failure says why a frontier has no trail without a violation, although the one before the entry had.
func (f *frontier) failure(before *frontier, e *entry) *finding {
	if t := f.first(true); t != nil {
		return &finding{outcome: Violation, trail: t, broken: t.broken, until: e}
	}
	clean := slices.DeleteFunc(before.trails, func(t *trail) bool { return t.broken != nil })
	if len(clean) == 0 {
		return &finding{outcome: Mismatch} // a limit left no initial state
	}
	return &finding{outcome: Mismatch, trail: clean[0], others: clean[1:], stuck: []*entry{e}}
}

// decideOrdered tries first the searches that assume least about the network, since they have the fewest states.
func (m *matcher) decideOrdered(entries iter.Seq2[*entry, error]) (found *finding, err error) {
	for _, mode := range m.modes() {
		m.mode = mode
		m.gap = ""
		found, err = m.ordered(entries)
		if err != nil || found.outcome == Conforms {
			break
		}
		if mode == lateFaults && found.outcome == Mismatch && m.lateIsEnough(m.Spec.Rules) {
			break
		}
	}
	return found, err
}
