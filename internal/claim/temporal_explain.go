package claim

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// brokenFormula explains the violation of a temporal property.
func (x *explainer) brokenFormula(property *ir.Property, finding *Finding) {
	if !finding.Lasso {
		x.NoteLocals(finding.names.Locals(), finding.scene)
		x.condition(property, finding)
		return
	}
	f := &formulaExplainer{explainer: x, word: finding.word}
	f.why(finding.formula.Root, 0)
	x.Span = f.crux
	x.whyFair(property)
}

// formulaExplainer goes down a formula to the parts and the moments that decide it.
type formulaExplainer struct {
	*explainer
	word ltl.Lasso
	crux ir.Span // the last part that was gone into
}

func (f *formulaExplainer) truth(part *temporal.Part) []bool { return f.word.Truth(part.LTL()) }

// why says why a part has the value that it has in state k.
func (f *formulaExplainer) why(part *temporal.Part, k int) {
	f.crux = part.Source.Span
	value := f.truth(part)[k]
	switch part.Source.Op {
	case ir.Atom:
		f.withGrounds(f.statement(part, value, f.moment(k)), part, k)
	case ir.Not:
		f.why(part.Parts[0], k)
	case ir.And, ir.ForAll:
		f.junction(part, k, value, !value)
	case ir.Or, ir.Exists:
		f.junction(part, k, value, value)
	case ir.Always:
		f.overTime(part.Parts[0], k, value, !value)
	case ir.Eventually:
		f.overTime(part.Parts[0], k, value, value)
	case ir.Implies:
		f.implication(part, k, value)
	case ir.Until:
		f.until(part, k, value)
	case ir.LeadsTo:
		f.leadsTo(part, k, value)
	}
}

// junction explains a part that has the value of one of its own parts, or else of all of them.
func (f *formulaExplainer) junction(part *temporal.Part, k int, value, oneDecides bool) {
	if oneDecides {
		deciding := slices.IndexFunc(part.Parts, func(inner *temporal.Part) bool { return f.truth(inner)[k] == value })
		f.why(part.Parts[deciding], k)
		return
	}
	if part.IsQuantifier() {
		f.say("`%s` is %t for every %s in `%s`.", sourceOf(part.Source.Args[0]), value, part.Source.Local.Name, explain.Source(part.Source.Domain))
	}
	for _, inner := range part.Parts {
		if len(f.lines) >= explain.MaxListed {
			break
		}
		f.why(inner, k)
	}
	f.crux = part.Source.Span
}

// overTime explains that a part has a value at one moment from state k on, or else at all of them.
func (f *formulaExplainer) overTime(part *temporal.Part, k int, value, oneDecides bool) {
	truth := f.truth(part)
	if oneDecides {
		f.why(part, f.first(k, func(i int) bool { return truth[i] == value }))
		return
	}
	// If what lasts is that something comes again and again, its moment in the loop says it all.
	if recurs := part.Source.Op == ir.Always && !value || part.Source.Op == ir.Eventually && value; !recurs {
		f.say("%s, and stays %t for ever.", f.statement(part, value, explain.Moment(k)), value)
	}
	f.inTheEnd(part, value)
}

// inTheEnd says why a part has a value all through what the execution does for ever.
func (f *formulaExplainer) inTheEnd(part *temporal.Part, value bool) {
	if part.Source.Op != ir.Atom {
		f.why(part, f.word.Loop)
		return
	}
	f.crux = part.Source.Span
	f.tell(f.Grounds(fmt.Sprintf("At the end it is still %t", value), part.Source.Cond, f.scene(part, len(f.Steps))))
}

func (f *formulaExplainer) implication(part *temporal.Part, k int, value bool) {
	premise := part.Parts[0]
	conclusion := part.Parts[1]
	if !f.truth(premise)[k] {
		f.why(premise, k)
		return
	}
	if !value {
		when := explain.Moment(k)
		if k == 0 && premise.Source.Op != ir.Atom {
			when = "in this execution"
		}
		f.say("%s, but `%s` is not.", f.statement(premise, true, when), sourceOf(conclusion.Source))
	}
	f.why(conclusion, k)
}

func (f *formulaExplainer) until(part *temporal.Part, k int, value bool) {
	meanwhile := part.Parts[0]
	goal := part.Parts[1]
	holds := f.truth(meanwhile)
	broken := f.first(k, func(i int) bool { return !holds[i] })
	if value || broken == nowhere {
		f.overTime(goal, k, value, value)
		return
	}
	f.crux = part.Source.Span
	f.say("%s, and `%s` has not come by then.", f.statement(meanwhile, false, explain.Moment(broken)), sourceOf(goal.Source))
}

func (f *formulaExplainer) leadsTo(part *temporal.Part, k int, value bool) {
	if value {
		f.say("%s.", f.statement(part, true, explain.Moment(k)))
		return
	}
	premise := part.Parts[0]
	goal := part.Parts[1]
	asked := f.truth(premise)
	follows := f.word.Truth(ltl.Eventually(goal.LTL()))
	since := f.first(k, func(i int) bool { return asked[i] && !follows[i] })
	f.say("%s, but `%s` never follows.", f.statement(premise, true, explain.Moment(since)), sourceOf(goal.Source))
	f.inTheEnd(goal, false)
}

// first returns the first state from k on, round the loop too, that is wanted, or nowhere.
func (f *formulaExplainer) first(k int, wanted func(state int) bool) int {
	for _, from := range []int{k, f.word.Loop} {
		for state := from; state < len(f.word.Letters); state++ {
			if wanted(state) {
				return state
			}
		}
	}
	return nowhere
}

// moment names a state, and says if the execution comes back to it.
func (f *formulaExplainer) moment(k int) string {
	switch {
	case k < f.Loop:
		return explain.Moment(k)
	case f.Loops():
		return explain.Moment(k) + ", and again in every round"
	}
	return explain.Moment(k) + ", where the execution stops"
}

// statement is a sentence without its full stop, such as "`v.leads` is false for v = 1 after step 3".
func (f *formulaExplainer) statement(part *temporal.Part, value bool, when string) string {
	f.NoteLocals(part.Names.Locals(), f.scene(part, 0))
	return fmt.Sprintf("`%s` is %t%s %s", sourceOf(part.Source), value, f.Subject(), when)
}

func (f *formulaExplainer) withGrounds(statement string, atom *temporal.Part, k int) {
	lines := f.Grounds(statement, atom.Source.Cond, f.scene(atom, k))
	if lines == nil {
		lines = []string{statement + "."}
	}
	f.tell(lines)
}

func (f *formulaExplainer) scene(part *temporal.Part, k int) machine.Scene {
	return machine.Scene{State: f.State(k), Locals: part.Names.Map()}
}

func sourceOf(f *ir.Formula) string { return explain.OneLine(f.Span.Text()) }
