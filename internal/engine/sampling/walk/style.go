package walk

import (
	"math/rand/v2"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Weights are powers of two, so that every processor adds them alike.
const (
	usual = 1
	slow  = 1.0 / (1 << 16)
	keen  = 1 << 4
)

// lag is what a walk holds back for as long as anything else can happen.
type lag int

const (
	noLag lag = iota
	slowChannel
	slowNode
	slowRule
	lagKinds
)

// style is how one walk is scheduled. Uniform walks seldom let one message fall far behind, and seldom come to rest.
type style struct {
	nodes      int
	eagerness  float64 // the chance of an input while something else is enabled
	faultiness float64 // the chance of a fault of the environment, where there can be one
	burst      int     // how many inputs come before the system is left to settle; 0 for no end
	busy       uint64  // the nodes that take most inputs
	rare       []bool  // by rule
	chases     bool    // it prefers the message that was sent last
	lag        lag

	inputs   int // in this burst
	settling int // how many more steps to wait for the system to settle
	lagging  machine.Move
	newest   []value.Message
}

func newStyle(m *machine.Machine, rng *rand.Rand) style {
	s := style{
		nodes:      m.Size,
		eagerness:  1 / float64(int(1)<<rng.IntN(5)), // from 1 down to 1/16
		faultiness: 1 / float64(int(4)<<rng.IntN(7)), // from 1/4 down to 1/256
		burst:      []int{0, 1, 2, 3, 4, max(2, m.Size/2), m.Size, 2 * m.Size}[rng.IntN(8)],
		chases:     rng.IntN(4) == 0,
		lag:        lag(rng.IntN(int(lagKinds))),
	}
	for range []int{0, 0, 2, 3, 5}[rng.IntN(5)] {
		s.busy |= 1 << rng.IntN(m.Size)
	}
	for range m.Spec.Rules {
		s.rare = append(s.rare, rng.IntN(4) == 0)
	}
	return s
}

func (s *style) weight(move machine.Move) float64 {
	switch {
	case move.Kind != machine.ByRule:
		return usual
	case s.lags(move):
		return slow
	case move.HasMessage() && s.chases && slices.ContainsFunc(s.newest, move.Message.Equal):
		return keen
	case move.Owes():
		return usual
	}
	weight := float64(usual)
	if s.busy>>move.Node&1 != 0 {
		weight *= keen * keen
	}
	if s.rare[move.Rule.Index] {
		weight /= keen
	}
	return weight
}

func (s *style) lags(move machine.Move) bool {
	if s.lagging.Rule == nil || !move.Owes() {
		return false
	}
	switch s.lag {
	case slowChannel:
		return move.HasMessage() && s.lagging.HasMessage() && value.CompareChannels(move.Message, s.lagging.Message) == 0
	case slowNode:
		return move.Node == s.lagging.Node
	case slowRule:
		return move.Rule == s.lagging.Rule
	default:
		return false
	}
}

// wantsInput decides whether an input comes before the fair moves. It also picks what is to lag, among what is there.
func (s *style) wantsInput(fair []candidate, rng *rand.Rand) bool {
	if len(fair) == 0 {
		s.settling = 0
		return true
	}
	if !slices.ContainsFunc(fair, func(c candidate) bool { return c.weight == slow }) && rng.IntN(3) == 0 {
		s.lagging = fair[rng.IntN(len(fair))].Move
	}
	if s.settling > 0 {
		return false
	}
	if !slices.ContainsFunc(fair, func(c candidate) bool { return c.weight != slow }) {
		return rng.IntN(4) > 0 // give the others a chance to overtake
	}
	return rng.Float64() < s.eagerness
}

// observe takes note of the step that was taken.
func (s *style) observe(step *machine.Step, rng *rand.Rand) {
	s.newest = step.Sent
	s.settling = max(0, s.settling-1)
	if step.Kind != machine.ByRule || step.Owes() || s.burst == 0 {
		return
	}
	s.inputs++
	if s.inputs >= s.burst || rng.IntN(2*s.burst) == 0 {
		// Some protocols never settle, so the wait has an end.
		s.settling = 4 * (s.inputs + 1) * (s.nodes + 1)
		s.inputs = 0
	}
}
