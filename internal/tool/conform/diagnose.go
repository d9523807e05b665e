package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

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
func (m *matcher) misses(f *finding) (misses []miss) {
	const mostTrails = 1000
	for _, e := range f.stuck {
		best := m.diagnose(f.trail, e, f.stuck)
		for _, t := range f.others[:min(len(f.others), mostTrails)] {
			if other := m.diagnose(t, e, f.stuck); other.closeness > best.closeness {
				best = other
			}
		}
		misses = append(misses, best)
	}
	slices.SortStableFunc(misses, func(a, b miss) int { return int(b.closeness - a.closeness) })
	return misses
}

func (m *matcher) diagnose(t *trail, e *entry, stuck []*entry) miss {
	best := miss{trail: t, entry: e}
	if e.rule == nil {
		best.reason = m.wrongStart(e)
		return best
	}
	moves := m.moves(t.state, e)
	if len(moves) == 0 && e.rule.Kind == ir.Receive {
		best.closeness, best.reason = m.missingMessage(t.state, e, stuck)
	} else if len(moves) == 0 {
		best.closeness, best.reason = refused, m.wrongArguments(e)
	}
	fewest := len(e.vars) + 1
	for _, move := range moves {
		if best.reason == "" {
			best.closeness, best.reason = refused, m.refusal(t.state, move)
		}
		for step := range m.Outcomes(t.state, move) {
			if differences := m.differences(e, step.Vars); step.Fault == nil && len(differences) < fewest {
				best.closeness, best.reason, fewest = otherResult, strings.Join(differences, "; "), len(differences)
			}
		}
	}
	return best
}

func (m *matcher) format(t *value.Type, v value.Value) string { return t.Format(v, m.Graph.Names) }

func (m *matcher) wrongStart(e *entry) string {
	g := e.vars[slices.IndexFunc(e.vars, func(g given) bool { return !slices.ContainsFunc(m.start[e.node][g.index], g.is) })]
	t := m.VarTypes[g.index]
	var options []string
	for _, option := range m.start[e.node][g.index] {
		options = append(options, m.format(t, option))
	}
	return fmt.Sprintf("the log has %s = %s, but it can start only as %s",
		m.Spec.Vars[g.index].Name, m.format(t, g.value), strings.Join(text.Abridged(options), ", "))
}

func (m *matcher) wrongArguments(e *entry) string {
	types := m.ParamTypes(e.rule)
	for _, g := range e.fields {
		if t := types[g.index]; !jsonvalue.Within(t, g.value) {
			return fmt.Sprintf("%s = %s is outside its type, %s", e.rule.Params[g.index].Name, m.format(t, g.value), t)
		}
	}
	return "a parameter of " + e.rule.Name + " has an empty type"
}

func (m *matcher) missingMessage(s *value.State, e *entry, stuck []*entry) (closeness, string) {
	if at := slices.IndexFunc(s.Messages, e.concerns); at >= 0 {
		head, _ := slices.BinarySearchFunc(s.Messages, s.Messages[at], value.CompareChannels)
		return otherMessage, fmt.Sprintf("%s is behind %s, and the network is fifo",
			m.FormatMessage(s.Messages[at]), execution.Content(m.Machine, s.Messages[head]))
	}
	var similar []string
	for _, message := range s.Messages {
		if message.To() == e.node && message.Kind() == e.rule.Message.Index {
			similar = append(similar, m.FormatMessage(message))
		}
	}
	if len(similar) > 0 {
		return otherMessage, "no such message is in transit, only " + strings.Join(text.Abridged(similar), ", ")
	}
	reason := fmt.Sprintf("no %s is in transit to node %s", e.rule.Message.Name, m.Graph.Names[e.node])
	for _, other := range stuck {
		if other != e && other.node == e.from {
			return senderStuck, fmt.Sprintf("%s, and its sender cannot get past %s", reason, other.Place)
		}
	}
	return noMessage, reason
}

func (m *matcher) refusal(s *value.State, move machine.Move) string {
	keyword, cond := "assume", move.Rule.Assume
	if passed, _ := m.Guard(s, move); !passed || cond == nil {
		keyword, cond = "when", move.Rule.When
	}
	if cond == nil {
		return ""
	}
	return fmt.Sprintf("%s is not enabled: `%s %s` is false (%s)",
		move.Rule.Name, keyword, strings.Join(strings.Fields(cond.Span.Text()), " "), cond.Span)
}

func (m *matcher) differences(e *entry, vars []value.Value) (differences []string) {
	for _, g := range e.vars {
		if t := m.VarTypes[g.index]; !g.is(vars[g.index]) {
			differences = append(differences, fmt.Sprintf("the log has %s = %s, but the spec gives %s",
				m.Spec.Vars[g.index].Name, m.format(t, g.value), m.format(t, vars[g.index])))
		}
	}
	return differences
}

// allowed describes the steps that a node can take.
func (m *matcher) allowed(s *value.State, node int) (steps []string) {
	for move, fault := range m.Moves(s) {
		if move.Node != node || move.Rule == nil || fault != nil {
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

func (m *matcher) describeStep(before *value.State, step *machine.Step) string {
	d := execution.Describe(m.Machine, before, step)
	words := strings.TrimSpace(d.Rule + " " + d.In)
	if effects := d.Effects(); len(effects) > 0 {
		words += ": " + strings.Join(effects, "; ")
	}
	return words
}

// describeEntry puts a line in the spec's words.
func (m *matcher) describeEntry(e *entry) string {
	words := "node " + m.Graph.Names[e.node]
	if e.rule == nil {
		return "the initial values of " + words
	}
	words += " takes " + e.rule.Name
	if e.from != anyNode {
		words += " from " + m.Graph.Names[e.from]
	}
	var fields []string
	for _, g := range e.fields {
		if kind := e.rule.Message; kind != nil {
			fields = append(fields, kind.Fields[g.index].Name+" = "+m.format(m.Type(kind.Fields[g.index].Type), g.value))
		} else {
			fields = append(fields, e.rule.Params[g.index].Name+" = "+m.format(m.Type(e.rule.Params[g.index].Type), g.value))
		}
	}
	if len(fields) > 0 {
		words += " with " + strings.Join(fields, ", ")
	}
	return words
}
