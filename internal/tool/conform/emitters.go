package conform

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
)

// emitter is what the text of a rule tells of its events. It spares the search from trying every value of a parameter,
// so that a service can have a large range of values.
type emitter struct {
	events []*ir.Event // all that it may emit
	always bool        // every step that does not fault emits something
	first  *ir.Stmt    // the emit that every such step reaches before any other, or nil
	params []*ir.Local
}

func emitterOf(rule *ir.Rule) emitter {
	e := emitter{params: rule.Params}
	mayHaveReturned := false
	for _, stmt := range rule.Body {
		if stmt.Kind == ir.Emit && !mayHaveReturned {
			e.always = true
			if len(e.events) == 0 {
				e.first = stmt
			}
		}
		ir.EachStmt([]*ir.Stmt{stmt}, func(inner *ir.Stmt) {
			mayHaveReturned = mayHaveReturned || inner.Kind == ir.Return
			if inner.Kind == ir.Emit {
				e.events = append(e.events, inner.Event)
			}
		})
	}
	return e
}

func (e *emitter) mayBeginWith(event *ir.Event) bool {
	if e.first != nil {
		return e.first.Event == event
	}
	return slices.Contains(e.events, event)
}

// parameters returns those that the rule's first event gives away, by having them as its fields.
func (e *emitter) parameters(shown logfile.Emit) logfile.Facts {
	if e.first == nil {
		return nil
	}
	var given logfile.Facts
	for _, field := range shown.Fields {
		arg := e.first.Args[field.Index]
		if arg.Op == ir.OpConvert && arg.Type.Kind == ir.OptionalType && arg.Type.Elem.Same(arg.Args[0].Type) && !field.Value.IsNone() {
			arg = arg.Args[0]
		}
		if param := slices.Index(e.params, arg.Local); arg.Op == ir.OpLocal && param >= 0 {
			given = append(given, logfile.Fact{Index: param, Value: field.Value})
		}
	}
	return given
}

// emitters has one for each rule, by the rule's index.
type emitters []emitter

func emittersOf(spec *ir.Spec) emitters {
	var all emitters
	for _, rule := range spec.Rules {
		all = append(all, emitterOf(rule))
	}
	return all
}

func (all emitters) maybeSilent(move machine.Move) bool {
	return move.Rule == nil || !all[move.Rule.Index].always
}

func describes(e *entry, event value.Event) bool {
	return e.Node == event.Node && e.Emits[0].Describes(event)
}

// showing lists the moves that may begin by emitting an entry's event.
func (m *matcher) showing(emitters emitters, s *value.State, e *entry) []machine.Move {
	var moves []machine.Move
	wanted := e.Emits[0]
	for _, rule := range m.Spec.Rules {
		emitter := &emitters[rule.Index]
		if rule.Kind != ir.Receive && emitter.mayBeginWith(wanted.Event) && m.Offers(s, rule, e.Node) {
			moves = append(moves, m.instances(rule, emitter.parameters(wanted), e)...)
		}
	}
	receipts := func(move machine.Move) bool {
		return move.Node == e.Node && move.Rule != nil && move.HasMessage() && emitters[move.Rule.Index].mayBeginWith(wanted.Event)
	}
	for move, fault := range m.CandidatesAt(s, 0, receipts) {
		if !m.note(fault) {
			moves = append(moves, move)
		}
	}
	return moves
}
