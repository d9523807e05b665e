package judge

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

const (
	maxListed = 12  // the most items that a reason lists in one breath
	maxLine   = 116 // a longer sentence gives its facts one to a line
)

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

func (x *explainer) witness(local *ir.Local, v value.Value) {
	add(&x.facts.witnesses, local.Name+" = "+x.light(local.Type, v))
}

// observe notes a fact about the state in view.
func (x *explainer) observe(at view, format string, args ...any) {
	if at.after {
		add(&x.facts.after, fmt.Sprintf(format, args...))
	} else {
		add(&x.facts.now, fmt.Sprintf(format, args...))
	}
}

// take returns the facts so far, and forgets them.
func (x *explainer) take() facts {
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
	return supported(claim, all)
}

// grouped gives a claim, whom it is about, a remark and the facts, with those of a step's two states apart.
func (f facts) grouped(claim, remark string) []string {
	if lines := f.flat(claim + remark); len(lines) == 1 && len(f.after) == 0 {
		return lines
	}
	claim += f.subject() + remark
	if len(f.after) == 0 {
		return supported(claim, f.now)
	}
	lines := []string{claim + "."}
	if len(f.now) > 0 {
		lines = append(lines, supported("Before the step", f.now)...)
	}
	return append(lines, supported("After the step", f.after)...)
}

func (f facts) subject() string {
	if len(f.witnesses) == 0 {
		return ""
	}
	return " for " + strings.Join(abridged(f.witnesses), ", ")
}

// supported is a claim and its grounds, in one sentence if that is short.
func supported(claim string, grounds []string) []string {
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
func (x *explainer) account(cond *ir.Expr, at view) []string {
	_, fault := x.value(cond, at)
	if fault == nil {
		x.why(cond, at, true)
		return append(x.take().grouped(x.crux, x.sides), x.premises...)
	}
	x.whyFault(cond, at)
	x.reason.Span = fault.Span
	why := x.take()
	lines := []string{fmt.Sprintf("%s%s: %s.", x.crux, why.subject(), fault.Reason)}
	why.witnesses = nil
	return append(lines, why.flat("That violates the property")...)
}

func moment(state int) string {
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
	if len(items) <= maxListed {
		return items
	}
	return append(items[:maxListed-1:maxListed-1], fmt.Sprintf("%d more", len(items)-maxListed+1))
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
	return oneLine(out.String())
}

var insideParentheses = strings.NewReplacer("( ", "(", " )", ")")

func oneLine(code string) string {
	return insideParentheses.Replace(strings.Join(strings.Fields(comment.ReplaceAllString(code, "")), " "))
}
