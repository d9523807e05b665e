package conform

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// mostTrails is how many explanations of the lines before a mismatch are looked at to describe it.
const mostTrails = 1000

// closeness says how near an entry came to a step. The nearest miss is most likely the cause of a mismatch, and
// a line that only waits for a message least likely.
type closeness int

const (
	senderStuck closeness = iota
	noMessage
	otherMessage
	refused
	otherResult
)

// miss is why an entry is no step after a trail.
type miss struct {
	closeness
	trail  *trail
	entry  *entry
	reason string
}

// misses diagnoses each stuck entry, the likeliest cause first.
func (m *matcher) misses(f *finding) []miss {
	var misses []miss
	for _, e := range f.stuck {
		best := m.diagnose(f.trail, e, f.stuck)
		for _, t := range f.others[:min(len(f.others), mostTrails)] {
			if other := m.diagnose(t, e, f.stuck); other.closeness > best.closeness {
				best = other
			}
		}
		misses = append(misses, best)
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return cmp.Compare(b.closeness, a.closeness) })
	return misses
}

func (m *matcher) diagnose(t *trail, e *entry, stuck []*entry) miss {
	found := miss{closeness: refused, trail: t, entry: e, reason: m.unavailable(t.state, e)}
	if found.reason != "" {
		return found
	}
	before := t
	if e.Kind == logfile.Step && e.Rule.Restart {
		before = cmp.Or(m.strike(t, machine.Move{Kind: machine.Crash, Node: e.Node}), t)
	}
	moves := m.moves(before.state, e)
	switch {
	case len(moves) > 0:
		found.reason = m.refusal(before.state, m.closestToEnabled(before.state, moves))
	case e.Receives():
		found.closeness, found.reason = m.missingMessage(before.state, e, stuck)
	default:
		found.reason = m.wrongArguments(e)
	}
	var fewest []string
	for _, move := range moves {
		for step := range m.Outcomes(before.state, move) {
			if step.Fault != nil {
				continue
			}
			if differences := m.differences(e, step); fewest == nil || len(differences) < len(fewest) {
				fewest = differences
			}
		}
	}
	if fewest != nil {
		found.closeness = otherResult
		found.reason = strings.Join(fewest, "; ")
	}
	return found
}

// unavailable says why a node cannot take a rule at all, or cannot crash. If it can, it returns "".
func (m *matcher) unavailable(s *value.State, e *entry) string {
	isDown := s.Down.Has(e.Node)
	needsCrash := e.Kind == logfile.Crash || e.Rule.Restart && !isDown
	crashes := m.Budget(machine.Crash)
	switch {
	case e.Kind == logfile.Step && !m.Plays(e.Node, e.Rule.Role):
		return fmt.Sprintf("only the role %s has that rule", e.Rule.Role.Name)
	case isDown && (e.Kind == logfile.Crash || !e.Rule.Restart):
		return "it is down, and has not restarted"
	case needsCrash && s.Crashed == crashes:
		return fmt.Sprintf("that takes a crash, and the limit of %s is reached; --crash raises it", text.Count(crashes, "crash"))
	case needsCrash && !m.MayCrash(e.Node):
		return "it is not among the nodes that may crash"
	}
	return ""
}

func (m *matcher) wrongStart(e *entry) string {
	for v, fact := range m.variables(e) {
		possible := m.start.Possible(e.Node, v)
		if slices.ContainsFunc(possible, fact.Is) {
			continue
		}
		var options []string
		for _, option := range possible {
			options = append(options, m.format(m.TypeOf(v), option))
		}
		return fmt.Sprintf("the log has %s = %s, but it can start only as %s",
			v.Name, m.format(m.TypeOf(v), fact.Value), strings.Join(text.Abridged(options), ", "))
	}
	return "no initial state with the log's values satisfies `initially`"
}

func (m *matcher) wrongArguments(e *entry) string {
	types := m.ParamTypes(e.Rule)
	for _, fact := range e.Fields {
		if t := types[fact.Index]; !jsonvalue.Within(t, fact.Value) {
			return fmt.Sprintf("%s = %s is outside its type, %s", e.Rule.Params[fact.Index].Name, m.format(t, fact.Value), t)
		}
	}
	return "a parameter of " + e.Rule.Name + " has an empty type"
}

func (m *matcher) missingMessage(s *value.State, e *entry, stuck []*entry) (closeness, string) {
	if at := slices.IndexFunc(s.Messages, e.Concerns); at >= 0 {
		wanted := s.Messages[at]
		head := s.Messages[m.firstOnLink(s, wanted)]
		return otherMessage, fmt.Sprintf("%s is behind %s, and %s is fifo",
			m.FormatMessage(wanted), execution.Content(m.Machine, head), channelName(m.ChannelOf(head)))
	}
	var similar []string
	for _, message := range s.Messages {
		if message.To() == e.Node && message.Kind() == e.Rule.Message.Index {
			similar = append(similar, m.FormatMessage(message))
		}
	}
	if len(similar) > 0 {
		return otherMessage, "no such message is in transit, only " + strings.Join(text.Abridged(slices.Compact(similar)), ", ")
	}
	reason := fmt.Sprintf("no %s is in transit to node %s", e.Rule.Message.Name, m.Graph.Names[e.Node])
	for _, other := range stuck {
		if other != e && other.Node == e.From {
			return senderStuck, fmt.Sprintf("%s, and its sender cannot get past %s", reason, other.Place)
		}
	}
	if m.Discardable(e.Rule.Message.Index) {
		reason += "; if one was sent, the spec has discarded it"
	}
	return noMessage, reason
}

func channelName(channel *machine.Channel) string {
	if channel.Index == 0 {
		return "the network"
	}
	return "the channel " + channel.Name
}

// closestToEnabled picks a move whose guard is true, if there is one: something rarer is then in its way.
func (m *matcher) closestToEnabled(s *value.State, moves []machine.Move) machine.Move {
	passes := func(move machine.Move) bool {
		if move.Rule == nil {
			return false
		}
		passed, _ := m.Guard(s, move)
		return passed
	}
	return moves[max(0, slices.IndexFunc(moves, passes))]
}

// refusal says why a move is not enabled, if it is not.
func (m *matcher) refusal(s *value.State, move machine.Move) string {
	if move.Rule == nil {
		return ""
	}
	for message := range m.Refusals(s, move) {
		return fmt.Sprintf("%s is not enabled: %s has no room for %s", move.Rule.Name, channelName(m.ChannelOf(message)), m.FormatMessage(message))
	}
	passed, _ := m.Guard(s, move)
	switch rule := move.Rule; {
	case rule.Restart:
		return "the spec gives that node no restart block"
	case passed && rule.Assume != nil:
		return falseCondition(rule, "assume", rule.Assume)
	case rule.When != nil:
		return falseCondition(rule, "when", rule.When)
	}
	return ""
}

func falseCondition(rule *ir.Rule, keyword string, cond *ir.Expr) string {
	source := strings.Join(strings.Fields(cond.Span.Text()), " ")
	return fmt.Sprintf("%s is not enabled: `%s %s` is false (%s)", rule.Name, keyword, source, cond.Span)
}

// differences lists where a step does something other than the entry says.
func (m *matcher) differences(e *entry, step *machine.Step) []string {
	var differences []string
	for v, fact := range m.variables(e) {
		values := step.Vars
		if v.Global {
			values = step.Globals
		}
		if t := m.TypeOf(v); !fact.Is(values[v.Index]) {
			differences = append(differences, fmt.Sprintf("the log has %s = %s, but the spec gives %s",
				v.Name, m.format(t, fact.Value), m.format(t, values[v.Index])))
		}
	}
	if !emitsAgree(e, step) {
		var logged, emitted []string
		for _, emit := range e.Emits {
			logged = append(logged, m.describeEmit(emit))
		}
		for _, event := range step.Emitted {
			emitted = append(emitted, m.FormatEvent(event))
		}
		differences = append(differences, fmt.Sprintf("the log has it emit %s, but the spec emits %s", listOrNothing(logged), listOrNothing(emitted)))
	}
	return differences
}

func listOrNothing(items []string) string { return cmp.Or(strings.Join(items, ", "), "nothing") }

// allowed describes the steps that a node can take.
func (m *matcher) allowed(s *value.State, node int) []string {
	var steps []string
	own := func(move machine.Move) bool { return move.Node == node && move.Kind == machine.ByRule }
	for move, fault := range m.Candidates(s, own) {
		if fault != nil {
			continue
		}
		for step := range m.Outcomes(s, move) {
			if len(steps) == text.MaxListed {
				return append(steps, "and more")
			}
			steps = append(steps, m.describeStep(s, step))
		}
	}
	return steps
}

// mostMoves is how many moves are tried to find the events that a node could have shown.
const mostMoves = 100_000

// allowedEvents describes the events that a node can show after any of the trails.
func (m *matcher) allowedEvents(trails []*trail, node int) []string {
	var events []string
	own := func(move machine.Move) bool { return move.Node == node && move.Rule != nil }
	tried := 0
	allow := func(event value.Event) {
		if words := m.FormatEvent(event); event.Node == node && !slices.Contains(events, words) {
			events = append(events, words)
		}
	}
	for _, t := range trails {
		if len(t.unshown) > 0 {
			allow(t.unshown[0])
			continue
		}
		for move, fault := range m.Candidates(t.state, own) {
			tried++
			if tried > mostMoves || len(events) > text.MaxListed {
				return append(events[:min(len(events), text.MaxListed)], "and perhaps more")
			}
			if fault != nil {
				continue
			}
			for step := range m.Outcomes(t.state, move) {
				if len(step.Emitted) > 0 {
					allow(step.Emitted[0])
				}
			}
		}
	}
	return events
}

// unshowable says why no execution goes on with an entry's event.
func (m *matcher) unshowable(e *entry) string {
	emit := e.Emits[0]
	for _, fact := range emit.Fields {
		if t := m.EventTypes[emit.Event.Index][fact.Index]; !jsonvalue.Within(t, fact.Value) {
			return fmt.Sprintf("%s = %s is outside its type, %s; if a constant sets that, raise it with --set",
				emit.Event.Fields[fact.Index].Name, m.format(t, fact.Value), t)
		}
	}
	return "no execution of the spec has this event after those before it"
}
