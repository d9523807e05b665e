package explicit

import (
	"encoding/binary"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim/service"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// replyBytes estimates one entry of an inclusion's replies or images, apart from its key.
const replyBytes = 160

// inclusion is the search that decides an implements property. A key is that of one of the spec's states, and then one
// word for the subset of the service's states that the history so far leads to.
//
// Under symmetry the spec's state alone picks the renaming, and the subset is renamed along with it. A state that some
// renaming leaves as it is may so be met with several namings of one subset, which costs time but changes no verdict.
type inclusion struct {
	*space
	follower  *service.Follower
	lastDepth int

	// What the follower has said so far, in a form that all expanders may read at once.
	starts  map[int]service.Subset    // by root
	replies map[string]service.Reply  // by a subset and the events of a step
	images  map[string]service.Subset // by a subset and a renaming

	emitted []bool // by the event's index

	expanders []*inclusionExpander
	learning  *inclusionExpander

	violation []pair // a shortest path to a state from which a step is refused
	doubt     doubt
}

// pair is a state of the search.
type pair struct {
	vector *packed.Vector
	subset service.Subset
}

// newInclusion learns the initial states.
func newInclusion(sp *space, follower *service.Follower, lastDepth int) (*inclusion, error) {
	s := &inclusion{
		space: sp, follower: follower, lastDepth: lastDepth, emitted: make([]bool, len(sp.Spec.Events)),
		starts: map[int]service.Subset{}, replies: map[string]service.Reply{}, images: map[string]service.Subset{},
	}
	s.learning = s.newExpander(sp.learner)
	for _, root := range sp.Config.Roots {
		start, err := follower.Start(root)
		if err != nil {
			return nil, err
		}
		s.starts[root] = start
	}
	return s, s.eachStart(func(int, *value.State, pair, []uint8) error { return s.learning.err })
}

// eachStart is eachInitial for pairs.
func (s *inclusion) eachStart(visit func(root int, state *value.State, start pair, renaming []uint8) error) error {
	return s.eachInitial(func(root int, state *value.State, v *packed.Vector, renaming []uint8) error {
		return visit(root, state, pair{v, s.learning.renamed(s.starts[root], renaming)}, renaming)
	})
}

func (s *inclusion) Width() int { return s.space.Width() + 1 }

// splitKey parts the key of a pair into that of the spec's state, and the subset.
func splitKey(key []uint64) ([]uint64, service.Subset) {
	last := len(key) - 1
	return key[:last], service.Subset(key[last])
}

func (s *inclusion) Initial(add func(key []uint64) bool) {
	var key []uint64
	// newInclusion has met any other error.
	_ = s.eachStart(func(_ int, _ *value.State, start pair, _ []uint8) error {
		key = append(s.layout.Append(key[:0], start.vector), uint64(start.subset))
		if !add(key) {
			return errEnough
		}
		return nil
	})
}

func (s *inclusion) newExpander(worker *packed.Worker) *inclusionExpander {
	return &inclusionExpander{stepper: stepper{Worker: worker, space: s.space}, search: s, refusal: noState}
}

func (s *inclusion) NewExpander() statespace.Expander {
	x := s.newExpander(s.NewWorker())
	s.expanders = append(s.expanders, x)
	return x
}

func (s *inclusion) Learn(key []uint64) error {
	s.learning.Expand(0, key, 0, nil)
	if s.learning.err != nil {
		return s.learning.err
	}
	return s.Account()
}

func (s *inclusion) Widen() (func(old, widened []uint64), error) {
	convert := s.relayout()
	if convert == nil {
		return nil, nil
	}
	return func(old, widened []uint64) {
		state, subset := splitKey(old)
		last := len(widened) - 1
		convert(state, widened[:last])
		widened[last] = uint64(subset)
	}, nil
}

func (s *inclusion) Commit(graph *statespace.Graph, depth int) error {
	refusal := noState
	for _, x := range s.expanders {
		s.doubt.note(x.doubt)
		refusal = earliest(refusal, x.refusal)
	}
	if refusal != noState && s.violation == nil {
		for _, state := range graph.Path(refusal) {
			key, subset := splitKey(graph.Key(state))
			v := &packed.Vector{}
			s.layout.Unpack(key, v)
			s.violation = append(s.violation, pair{v, subset})
		}
		return errEnough // no later state of this level gives a shorter trace
	}
	if s.doubt.final {
		s.lastDepth = min(s.lastDepth, depth)
	}
	return nil
}

func (s *inclusion) Proceed(depth int) bool { return depth <= s.lastDepth }

// inclusionExpander is one goroutine's share of the search.
type inclusionExpander struct {
	stepper
	search  *inclusion
	scratch []byte

	refusal int // the first state from which a step is refused, or noState
	doubt   doubt
	err     error // of the follower, which only the learner asks
}

func (x *inclusionExpander) Expand(state int, key []uint64, _ uint32, out *statespace.Successors) bool {
	key, subset := splitKey(key)
	var doubts doubt
	refused := false
	for _, t := range x.transitionsOf(key) {
		if x.Missed || x.err != nil {
			break
		}
		cut, fault := x.take(&x.current, t)
		if fault != nil {
			doubts.note(doubt{state, fault.Error(), fault.Limit})
		}
		if fault != nil || cut >= 0 {
			continue
		}
		reply := x.reply(subset, t.Emitted)
		refused = refused || reply.Refused
		doubts.note(doubt{state: state, reason: reply.Unknown})
		if !reply.Followed() || x.Missed {
			continue
		}
		renaming := x.emit(out)
		if x.Missed {
			break
		}
		after := x.renamed(reply.After, renaming)
		if out != nil {
			out.Keys = append(out.Keys, uint64(after))
		}
	}
	if x.Missed {
		return false
	}
	x.doubt.note(doubts)
	if refused {
		x.refusal = earliest(x.refusal, state)
	}
	return true
}

// reply says how the service takes the events of a step. Check Missed and err afterwards.
func (x *inclusionExpander) reply(before service.Subset, events []value.Event) service.Reply {
	if len(events) == 0 {
		return service.Reply{After: before}
	}
	x.scratch = binary.AppendUvarint(x.scratch[:0], uint64(before))
	for _, event := range events {
		x.scratch = service.AppendKey(x.scratch, event)
	}
	return recall(x, x.search.replies, func() (service.Reply, error) {
		for _, event := range events {
			x.search.emitted[event.Kind] = true
		}
		return x.search.follower.Follow(before, events)
	})
}

// renamed renames the nodes in a subset. Check Missed and err afterwards.
func (x *inclusionExpander) renamed(subset service.Subset, renaming []uint8) service.Subset {
	if slices.IsSorted(renaming) { // so it is the identity
		return subset
	}
	x.scratch = append(binary.AppendUvarint(x.scratch[:0], uint64(subset)), renaming...)
	return recall(x, x.search.images, func() (service.Subset, error) { return x.search.follower.Rename(subset, renaming) })
}

// recall looks up the question in the expander's scratch. The learner asks what is not known, and the others miss.
func recall[T any](x *inclusionExpander, known map[string]T, ask func() (T, error)) T {
	answer, found := known[string(x.scratch)]
	switch {
	case found || x.err != nil:
	case x != x.search.learning:
		x.Missed = true
	default:
		answer, x.err = ask()
		if x.err == nil {
			known[string(x.scratch)] = answer
			x.err = x.search.pool.Count(replyBytes + int64(len(x.scratch)))
		}
	}
	return answer
}
