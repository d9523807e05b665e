package conform

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// trail is an execution that explains part of a log, linked from its last step backwards.
type trail struct {
	prev  *trail // nil at an initial state, or where the past is forgotten
	step  *machine.Step
	state *value.State // after the step; before it, if the step faults
	entry *entry       // that the step explains; nil for a step that no line shows

	// unshown holds, in a history, the last events of the step if the log does not go on with them. The trail then ends.
	unshown []value.Event

	matched int  // how many entries are explained
	length  int  // how many links lead back from here
	omitted int  // how many steps the links leave out
	partial bool // the past is forgotten, so the links are no execution

	marks
}

// marks are what inspecting a trail and its prefixes has found.
type marks struct {
	broken *violation // the first on the way here
	beyond *excursion
	served []service.Subset // for each promise, what its service may be doing; never changed in place
}

// appendKey appends bytes that are equal for trails that leave the system, and each service, in the same state.
func (t *trail) appendKey(key []byte) []byte {
	for _, subset := range t.served {
		key = value.AppendKey(key, value.Word(int(subset)))
	}
	return t.state.AppendKey(key)
}

// violation is a trail that ends where a property fails.
type violation struct {
	property *ir.Property
	at       *trail
}

// excursion is the first time that an execution leaves a bound.
type excursion struct {
	bound *ir.Bound
	at    *entry
}

func (t *trail) then(step *machine.Step, e *entry) *trail {
	next := *t
	next.prev = t
	next.step = step
	next.entry = e
	next.length++
	if step.Next != nil {
		next.state = step.Next
	}
	if e != nil {
		next.matched++
	}
	return &next
}

// last lists up to n+1 of the trail's prefixes, the shortest first, so that n steps lie between them.
func (t *trail) last(n int) []*trail {
	var prefixes []*trail
	for ; t != nil && len(prefixes) <= n; t = t.prev {
		prefixes = append(prefixes, t)
	}
	slices.Reverse(prefixes)
	return prefixes
}

// lastEntry returns the latest entry that the trail explains, or nil.
func (t *trail) lastEntry() *entry {
	for ; t != nil; t = t.prev {
		if t.entry != nil {
			return t.entry
		}
	}
	return nil
}

// recentSteps is how many steps a report shows. A trail always keeps them.
const recentSteps = 8

// maxTrail is the most steps that a trace may have. Each holds a whole state.
func maxTrail(nodes int) int { return min(20_000, 200_000/nodes) }

// shortened returns a trail to the same state with at most limit steps. It cuts out each stretch that comes back to
// an earlier state, which leaves a true execution. If that is not enough, it forgets the past.
func (t *trail) shortened(limit int) *trail {
	if t.length <= limit {
		return t
	}
	if t.partial {
		return t.forgetful()
	}
	prefixes := t.last(t.length)
	older := max(1, len(prefixes)-recentSteps)
	var kept []*trail
	var keys []string
	var key []byte
	places := map[string]int{}
	for _, prefix := range prefixes[:older] {
		key = prefix.appendKey(key[:0])
		if place, seen := places[string(key)]; seen {
			for _, gone := range keys[place+1:] {
				delete(places, gone)
			}
			kept = kept[:place+1]
			keys = keys[:place+1]
			continue
		}
		kept = append(kept, prefix)
		keys = append(keys, string(key))
		places[keys[len(keys)-1]] = len(keys) - 1
	}
	kept = append(kept, prefixes[older:]...)
	if len(kept)-1 > limit {
		return t.forgetful()
	}
	return relinked(kept, false)
}

// forgetful returns the trail with only its recent steps.
func (t *trail) forgetful() *trail { return relinked(t.last(recentSteps), true) }

func relinked(prefixes []*trail, partial bool) (t *trail) {
	for i, prefix := range prefixes {
		link := *prefix
		link.prev = t
		link.length = i
		link.omitted = prefix.omitted + prefix.length - i
		link.partial = partial
		t = &link
	}
	return t
}
