package explain

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MaxListed is the most items that a reason lists in one breath.
const MaxListed = 12

// maxLine is the widest sentence. A longer one gives its facts one to a line.
const maxLine = 116

// facts is what stands behind the value of a condition.
type facts struct {
	witnesses []string // "v = 1"
	now       []string // about the state
	after     []string // about the state after a step
}

func add(items *[]string, item string) {
	if !slices.Contains(*items, item) {
		*items = append(*items, item)
	}
}

func (x *Explainer) witness(local *ir.Local, v value.Value) {
	add(&x.facts.witnesses, local.Name+" = "+x.light(local.Type, v))
}

// observe notes a fact about the state in view.
func (x *Explainer) observe(at view, format string, args ...any) {
	if at.after {
		add(&x.facts.after, fmt.Sprintf(format, args...))
	} else {
		add(&x.facts.now, fmt.Sprintf(format, args...))
	}
}

// take returns the facts so far, and forgets them.
func (x *Explainer) take() facts {
	taken := x.facts
	x.facts = facts{}
	return taken
}

// flat gives a claim with all the facts in one list.
func (f facts) flat(claim string) []string {
	all := slices.Concat(f.witnesses, f.now)
	for _, fact := range f.after {
		all = append(all, "after the step "+fact)
	}
	return Supported(claim, all)
}

// grouped gives a claim, whom it is about, a remark and the facts, with those of a step's two states apart.
func (f facts) grouped(claim, remark string) []string {
	if lines := f.flat(claim + remark); len(lines) == 1 && len(f.after) == 0 {
		return lines
	}
	claim += f.subject() + remark
	if len(f.after) == 0 {
		return Supported(claim, f.now)
	}
	lines := []string{claim + "."}
	if len(f.now) > 0 {
		lines = append(lines, Supported("Before the step", f.now)...)
	}
	return append(lines, Supported("After the step", f.after)...)
}

func (f facts) subject() string {
	if len(f.witnesses) == 0 {
		return ""
	}
	return " for " + strings.Join(abridged(f.witnesses), ", ")
}

// Supported is a claim and its grounds, in one sentence if that is short.
func Supported(claim string, grounds []string) []string {
	if len(grounds) == 0 {
		return []string{claim + "."}
	}
	if line := claim + ": " + list(grounds) + "."; text.Width(line) <= maxLine {
		return []string{line}
	}
	lines := []string{claim + ":"}
	for _, ground := range abridged(grounds) {
		lines = append(lines, "- "+ground)
	}
	return lines
}

// account says why a condition is true, is false or has no value.
func (x *Explainer) account(cond *ir.Expr, at view) []string {
	_, fault := x.value(cond, at)
	if fault == nil {
		x.why(cond, at, true)
		return append(x.take().grouped(x.crux, x.sides), x.premises...)
	}
	x.whyFault(cond, at)
	x.Span = fault.Span
	why := x.take()
	lines := []string{fmt.Sprintf("%s%s: %s.", x.crux, why.subject(), fault.Reason)}
	why.witnesses = nil
	return append(lines, why.flat("That violates the property")...)
}

// Moment names a state of an execution by the step that leads to it.
func Moment(state int) string {
	if state == 0 {
		return "in the first state"
	}
	return fmt.Sprintf("after step %d", state)
}

// list joins items as a sentence does, and only counts those past the limit.
func list(items []string) string {
	items = abridged(items)
	last := len(items) - 1
	if last < 1 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:last], ", ") + ", and " + items[last]
}

func abridged(items []string) []string {
	if len(items) <= MaxListed {
		return items
	}
	return append(items[:MaxListed-1:MaxListed-1], fmt.Sprintf("%d more", len(items)-MaxListed+1))
}

var comment = regexp.MustCompile(`#.*`)

// source returns an expression's text on one line, with the values of a def's parameters in their place.
func source(e *ir.Expr, at view) string {
	uses := map[int]*ir.Expr{}
	var find func(*ir.Expr)
	find = func(part *ir.Expr) {
		if part.Op == ir.OpLocal && at.shown[part.Local] != "" {
			uses[part.Span.Start] = part
		}
		for _, arg := range part.Args {
			find(arg)
		}
	}
	find(e)
	var out strings.Builder
	done := e.Span.Start
	copyTo := func(end int) {
		out.WriteString(comment.ReplaceAllString(ir.Span{File: e.Span.File, Start: done, End: end}.Text(), ""))
	}
	for _, start := range slices.Sorted(maps.Keys(uses)) {
		if use := uses[start]; done <= start && use.Span.End <= e.Span.End {
			copyTo(start)
			out.WriteString(at.shown[use.Local])
			done = use.Span.End
		}
	}
	copyTo(e.Span.End)
	return OneLine(out.String())
}

var insideParentheses = strings.NewReplacer("( ", "(", " )", ")")

// OneLine returns a piece of a spec without its comments and line breaks.
func OneLine(code string) string {
	return insideParentheses.Replace(strings.Join(strings.Fields(comment.ReplaceAllString(code, "")), " "))
}

// Source returns an expression's text on one line.
func Source(e *ir.Expr) string { return source(e, view{}) }

// Move names an action at a node, or the delivery of a message.
func Move(m *machine.Machine, move machine.Move) string {
	if move.HasMessage() {
		return "the delivery of " + m.FormatMessage(m.RealMessage(move.Message))
	}
	return fmt.Sprintf("%s at node %s", move.Rule.Name, m.Graph.Names[move.Node])
}
