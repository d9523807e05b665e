package cost

import (
	"fmt"
	"math/big"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Limits on the serial executions of one request.
const (
	maxSteps  = 10_000
	maxPoints = 1_000_000
)

const (
	nobody     = -1
	notGranted = -1
	untracked  = -1 // in place of a message's place in flying
)

// point is a state on the way from a request to quiet, with what has been paid so far.
type point struct {
	state    *value.State
	messages int
	distance *big.Int
	delay    int

	// Until the grant, the longest chain of messages that leads from the request to each node and each message.
	chains []int
	flying []stamped // in the order of sending
}

type stamped struct {
	message value.Message
	chain   int
}

// serial runs one request in every order of its actions and receives, until none is enabled.
type serial struct {
	*search
	requester     int
	ends          []point
	onPath, known map[string]bool
}

// serve returns the quiet ends of a request, and none if the node cannot request.
func (s *search) serve(state *value.State, requester int) ([]point, error) {
	start := point{state: state, distance: new(big.Int), delay: notGranted, chains: make([]int, s.runner.Size)}
	for _, message := range state.Messages {
		start.flying = append(start.flying, stamped{message: message})
	}
	all, fault := s.runner.Arguments(s.Request)
	if fault != nil {
		return nil, fault
	}
	var steps []*machine.Step
	for _, args := range all {
		var err error
		if steps, err = s.appendOutcomes(steps, state, machine.Move{Rule: s.Request, Node: requester, Args: args}); err != nil {
			return nil, err
		}
	}
	run := serial{search: s, requester: requester}
	err := run.follow(start, steps, 0, false)
	return run.ends, err
}

// appendOutcomes keeps to the budgets as it goes, since one move can have millions of outcomes.
func (s *search) appendOutcomes(steps []*machine.Step, state *value.State, move machine.Move) ([]*machine.Step, error) {
	for step := range s.runner.Outcomes(state, move) {
		if err := s.spend(); err != nil {
			return nil, err
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// settle returns the quiet states that an initial state comes to with no request.
func (s *search) settle(state *value.State) ([]point, error) {
	run := serial{search: s, requester: nobody}
	err := run.visit(point{state: state, distance: new(big.Int)}, 0, false)
	return run.ends, err
}

// follow takes each of the steps from a point. Forked says that the way to the point had a choice, so that another
// way may lead to the same place.
func (r *serial) follow(p point, steps []*machine.Step, depth int, forked bool) error {
	for _, step := range steps {
		if step.Fault != nil {
			return step.Fault
		}
		if step.Cut != nil {
			r.cut = step.Cut
			continue
		}
		takeable := r.takeable(p, step)
		for _, taken := range takeable {
			if err := r.visit(r.after(p, step, taken), depth+1, forked || len(steps) > 1 || len(takeable) > 1); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *serial) visit(p point, depth int, forked bool) error {
	if err := r.spend(); err != nil {
		return err
	}
	// Most requests are one short line of steps, which needs no record of where it has been.
	if forked || depth > 2*r.runner.Size {
		state := p.state.AppendKey(nil)
		fresh, err := r.enter(p, state, depth)
		if !fresh {
			return err
		}
		defer delete(r.onPath, string(state))
	}
	var steps []*machine.Step
	for move, fault := range r.runner.Candidates(p.state, machine.Move.Internal) {
		if fault != nil {
			return fault
		}
		var err error
		if steps, err = r.appendOutcomes(steps, p.state, move); err != nil {
			return err
		}
	}
	if len(steps) == 0 {
		r.ends = append(r.ends, p)
	}
	return r.follow(p, steps, depth, forked)
}

// enter puts a point on the path, unless it is known already. It fails if the request has no end within the limits.
func (r *serial) enter(p point, state []byte, depth int) (fresh bool, err error) {
	if r.known == nil {
		r.onPath = map[string]bool{}
		r.known = map[string]bool{}
	}
	switch {
	case r.onPath[string(state)]:
		return false, noFigure("the nodes can go on for ever without another request, so no request has a cost of its own")
	case depth > maxSteps:
		return false, noFigure("the nodes are still busy after the limit of " + text.Count(maxSteps, "step"))
	case len(r.known) >= maxPoints:
		return false, noFigure("the orders of one request's steps pass through more than the limit of " + text.Count(maxPoints, "state"))
	}
	key := p.key(state)
	if r.known[key] {
		return false, nil
	}
	r.known[key] = true
	r.onPath[string(state)] = true
	return true, nil
}

// key is equal for two points only if they have the same ends.
func (p point) key(state []byte) string {
	key := fmt.Append(nil, p.messages, p.distance, p.delay, p.chains)
	byMessage := func(a, b stamped) int { return value.CompareMessages(a.message, b.message) }
	for _, s := range slices.SortedStableFunc(slices.Values(p.flying), byMessage) {
		key = fmt.Append(key, s.chain, ",")
	}
	return string(append(append(key, ';'), state...))
}

// takeable lists the places in flying of the message that a step may have taken, or only untracked.
// Equal messages can lie at the ends of different chains.
func (r *serial) takeable(p point, step *machine.Step) []int {
	if p.delay != notGranted || step.Rule.Kind != ir.Receive {
		return []int{untracked}
	}
	var places []int
	for i, s := range p.flying {
		sameChain := func(place int) bool { return p.flying[place].chain == s.chain }
		if s.message.Equal(step.Message) && !slices.ContainsFunc(places, sameChain) {
			places = append(places, i)
		}
	}
	if r.runner.ChannelOf(step.Message).IsFifo() {
		return places[:1]
	}
	return places
}

// after returns the point that a step leads to, given which of the messages in flying it took.
func (r *serial) after(p point, step *machine.Step, taken int) point {
	p.state = step.Next
	for _, message := range step.Sent {
		p.messages += hops(message)
		if r.metric != nil {
			p.distance = new(big.Int).Add(p.distance, r.metric.shortest[message.From()][message.To()])
		}
	}
	if p.delay != notGranted {
		return p
	}
	p.chains = slices.Clone(p.chains)
	p.flying = slices.Clone(p.flying)
	if taken != untracked {
		p.chains[step.Node] = max(p.chains[step.Node], p.flying[taken].chain)
		p.flying = slices.Delete(p.flying, taken, taken+1)
	}
	for _, message := range step.Sent {
		p.flying = append(p.flying, stamped{message, p.chains[step.Node] + hops(message)})
	}
	p.flying = slices.DeleteFunc(p.flying, func(s stamped) bool { return slices.ContainsFunc(step.Discarded, s.message.Equal) })
	if step.Rule == r.Grant && step.Node == r.requester {
		p.delay = p.chains[step.Node]
		p.chains = nil
		p.flying = nil
	}
	return p
}

// hops is 0 for a message from a node to itself, which is free.
func hops(message value.Message) int {
	if message.From() == message.To() {
		return 0
	}
	return 1
}
