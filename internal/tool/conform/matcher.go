package conform

import (
	"fmt"
	"iter"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// matcher finds the steps of one instance that agree with an entry.
type matcher struct {
	*machine.Runner
	budget     *budget
	properties []*ir.Property
	promises   []promise      // the implements properties among them
	bounds     []*ir.Bound    // those that the machine leaves out
	start      *machine.Start // narrowed to what the log says

	mode faultMode
	// gap says why the latest search skipped something, if it did. Such a search cannot show that there is no explanation.
	gap string
	// faulted ends in the first faulting step that take has met since this was nil.
	faulted *trail

	key []byte
}

// begin works out the initial states that the log allows. It returns the first entry that leaves none.
func (m *matcher) begin(initials []*entry) (contradicted *entry, err error) {
	if m.start, err = m.Start(m.Config.Roots[0]); err != nil {
		return nil, stoppedAtLimit(err)
	}
	for _, e := range initials {
		for v, fact := range m.variables(e) {
			if !m.start.Narrow(e.Node, v, fact.Value) {
				return e, nil
			}
		}
	}
	for _, err := range m.initials() {
		return nil, err
	}
	return initials[len(initials)-1], nil // only narrowing can leave no state without an error
}

// variables yields each variable of which an entry gives the value.
func (m *matcher) variables(e *entry) iter.Seq2[*ir.Var, logfile.Fact] {
	return func(yield func(*ir.Var, logfile.Fact) bool) {
		for _, fact := range e.Vars {
			if !yield(m.Spec.Vars[fact.Index], fact) {
				return
			}
		}
		for _, fact := range e.Globals {
			if !yield(m.Spec.Globals[fact.Index], fact) {
				return
			}
		}
	}
}

// initials yields a trail for each initial state. An error is the last thing that it yields.
func (m *matcher) initials() iter.Seq2[*trail, error] {
	return func(yield func(*trail, error) bool) {
		for state, err := range m.start.States() {
			if !yield(&trail{state: state}, stoppedAtLimit(err)) || err != nil {
				return
			}
		}
	}
}

// note reports whether a fault is a limit of the checker, and remembers it.
func (m *matcher) note(fault *eval.Fault) bool {
	if fault == nil || !fault.Limit {
		return false
	}
	if fault.Stopped {
		m.noteGap(m.budget.cause().Error())
	}
	m.noteGap(fault.Error())
	return true
}

func (m *matcher) noteGap(reason string) {
	if m.gap == "" {
		m.gap = reason
	}
}

// moves lists the moves that the entry could be, enabled or not.
func (m *matcher) moves(s *value.State, e *entry) []machine.Move {
	if e.Kind == logfile.Crash {
		return []machine.Move{{Kind: machine.Crash, Node: e.Node}}
	}
	if !e.Receives() {
		return m.instances(e.Rule, e.Fields, e)
	}
	var moves []machine.Move
	for message := range m.Deliverable(s) {
		if e.Concerns(message) {
			moves = m.appendReceipts(moves, s, e, message)
		}
	}
	return moves
}

// instances lists the moves of an input or an action at the entry's node. It fills in, in every way, the parameters
// that are not given.
func (m *matcher) instances(rule *ir.Rule, given logfile.Facts, e *entry) []machine.Move {
	if len(rule.Params) == 0 {
		return []machine.Move{{Rule: rule, Node: e.Node}}
	}
	types := m.ParamTypes(rule)
	var open []*value.Type
	for i, t := range types {
		if v, isGiven := given.Find(i); !isGiven {
			open = append(open, t)
		} else if !jsonvalue.Within(t, v) {
			return nil
		}
	}
	count := value.CountTuples(open, value.MaxItems)
	if count > value.MaxItems {
		m.noteGap(fmt.Sprintf("%s: %s leaves more than %d combinations of the parameters of %s open, which is the limit",
			rule.Span, e.Place, value.MaxItems, rule.Name))
	}
	if count == 0 || count > value.MaxItems {
		return nil
	}
	options := make([][]value.Value, len(types))
	for i, t := range types {
		if v, isGiven := given.Find(i); isGiven {
			options[i] = []value.Value{v}
		} else {
			options[i] = t.Values()
		}
	}
	var moves []machine.Move
	for args := range value.Product(options) {
		moves = append(moves, machine.Move{Rule: rule, Node: e.Node, Args: args})
	}
	return moves
}

// follow appends each way to go on from a trail with a step that agrees with the entry.
func (m *matcher) follow(found []*trail, t *trail, e *entry) []*trail {
	before := len(found)
	found = m.takeEach(found, t, m.moves(t.state, e), e)
	if m.mode == lateFaults && e.Kind == logfile.Step {
		found = m.followAfterFaults(found, t, e, len(found) > before)
	}
	return found
}

func (m *matcher) takeEach(found []*trail, t *trail, moves []machine.Move, e *entry) []*trail {
	for _, move := range moves {
		found = m.take(found, t, move, e, 0)
	}
	return found
}

// take appends the outcomes of a move that agree with the entry. Under late faults it also makes room on the full
// links that the move sends on, from the one with that rank up.
func (m *matcher) take(found []*trail, t *trail, move machine.Move, e *entry, leastRank int) []*trail {
	var crowdedOut []value.Message
	for step := range m.Outcomes(t.state, move) {
		switch {
		case m.note(step.Fault):
		case step.Fault != nil && m.faulted == nil:
			m.faulted = t.then(step, e)
		case step.Fault == nil && agrees(e, step):
			found = append(found, t.then(step, e))
		}
		crowdedOut = append(crowdedOut, step.TurnedAway...)
	}
	if m.mode != lateFaults {
		return found
	}
	crowdedOut = slices.AppendSeq(crowdedOut, m.Refusals(t.state, move))
	return m.takeWithRoom(found, t, move, e, crowdedOut, leastRank)
}

// agrees reports whether what a step does is what the entry says.
func agrees(e *entry, step *machine.Step) bool {
	return e.Vars.Agree(step.Vars) && e.Globals.Agree(step.Globals) && emitsAgree(e, step)
}

func emitsAgree(e *entry, step *machine.Step) bool {
	return e.Emits == nil || slices.EqualFunc(e.Emits, step.Emitted, logfile.Emit.Describes)
}

// faulting returns the violation of well_formed that an entry leads to, at once or after the loss or the crash that
// it needs, if it does.
func (m *matcher) faulting(t *trail, e *entry) *violation {
	m.faulted = nil
	m.follow(nil, t, e)
	if m.faulted == nil {
		return nil
	}
	return &violation{property: claim.WellFormed, at: m.faulted}
}

// keyOf returns bytes that are equal for trails with the same future. They are good until the next call.
func (m *matcher) keyOf(t *trail, positions []int32) []byte {
	m.key = value.AppendKey(m.key[:0], value.Bool(t.broken != nil))
	for _, position := range positions {
		m.key = value.AppendKey(m.key, value.Word(int(position)))
	}
	m.key = t.appendKey(m.key)
	return m.key
}
