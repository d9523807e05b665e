package eval

import (
	"maps"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Reads is the part of a state that an expression's value can depend on.
type Reads struct {
	Vars  map[*ir.Var]bool     // of nodes, and global ones
	Kinds map[*ir.Message]bool // the kinds of which it can see how many are in transit
	Items map[MessageItem]bool
	Self  bool
	Down  bool
	Quiet bool // it depends on everything that a guard can see

	locals map[*ir.Local]bool
	costly bool // it loops or looks at a graph
	calls  int
}

// MessageItem is the sender, the receiver or a field of a kind of message, by its place in the message's items.
type MessageItem struct {
	Kind *ir.Message
	Item int
}

// ReadsOf returns what the expressions read, also through defs. Any of them may be nil.
func ReadsOf(exprs ...*ir.Expr) *Reads {
	reads := &Reads{
		Vars: map[*ir.Var]bool{}, Kinds: map[*ir.Message]bool{}, Items: map[MessageItem]bool{}, locals: map[*ir.Local]bool{},
	}
	walker := ir.Walker{Visit: reads.note}
	for _, e := range exprs {
		walker.Expr(e)
	}
	return reads
}

func (r *Reads) note(e *ir.Expr) {
	switch e.Op {
	case ir.OpDown:
		r.Down = true
	case ir.OpVar, ir.OpGlobal:
		r.Vars[e.Var] = true
	case ir.OpBag:
		r.Kinds[e.Message] = true
	case ir.OpLocal:
		r.locals[e.Local] = true
	case ir.OpSelf:
		r.Self = true
	case ir.OpQuiet:
		r.Quiet = true
	case ir.OpCall:
		r.calls++
	default:
	}
	r.costly = r.costly || e.Op.Binds() || e.Op >= ir.OpJoin || e.Op == ir.OpCall
	selectsItem := e.Op == ir.OpField || e.Op == ir.OpFrom || e.Op == ir.OpTo
	for _, arg := range e.Args {
		if arg.Type.Kind != ir.MessageType {
			continue
		}
		if selectsItem {
			r.Items[MessageItem{arg.Type.Message, ItemOf(e)}] = true
		} else {
			r.noteWhole(arg.Type.Message)
		}
	}
}

func (r *Reads) noteWhole(kind *ir.Message) {
	for item := range value.MessageHeader + len(kind.Fields) {
		r.Items[MessageItem{kind, item}] = true
	}
}

// Covers reports whether r reads all of the state that other reads.
func (r *Reads) Covers(other *Reads) bool {
	return contains(r.Vars, other.Vars) && contains(r.Kinds, other.Kinds) && contains(r.Items, other.Items) &&
		(r.Quiet || !other.Quiet) && (r.Down || !other.Down)
}

func contains[K comparable](set, subset map[K]bool) bool {
	for key := range maps.Keys(subset) {
		if !set[key] {
			return false
		}
	}
	return true
}

func (ev *Evaluator) defReads(def *ir.Def) *Reads {
	if ev.facts[def] == nil {
		ev.facts[def] = ReadsOf(def.Body)
	}
	return ev.facts[def]
}
