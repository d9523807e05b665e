package mutate

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// maxSwaps is how many other names are tried in one place, so that mutants grow with the code and not with its square.
const maxSwaps = 2

// swappedOperators gives the slips for each operator: its opposite, or its neighbour that is off by one.
var swappedOperators = map[string][]string{
	"==": {"!="}, "!=": {"=="},
	"<": {"<=", ">"}, "<=": {"<", ">="}, ">": {">=", "<"}, ">=": {">", "<="},
	"in": {"not in"}, "not in": {"in"},
	"+": {"-"}, "-": {"+"}, "*": {"+"},
}

// swappedWords gives the opposite of a built-in name.
var swappedWords = map[string]string{
	"true": "false", "false": "true",
	"min": "max", "max": "min",
	"head": "last", "last": "head",
}

var swappedQuantifiers = map[string]string{"forall": "exists", "exists": "forall"}

// planter walks the syntax of the protocol's code, and gathers the edits after which the text is still a spec.
type planter struct {
	*targets
	spec        *ir.Spec
	declaration *syntax.Decl
	role        string // the name of the role that the declaration stands in, if any
	edits       []edit
}

// findEdits lists the bugs to plant, in the order of the text.
func findEdits(spec *ir.Spec) []edit {
	p := &planter{targets: findTargets(spec), spec: spec}
	var skimmed []*syntax.File
	for _, file := range ownFiles(spec) {
		skimmed = append(skimmed, syntax.Skim(file))
	}
	hidden := syntax.Hiding(skimmed)
	for _, file := range ownFiles(spec) {
		p.declarations(syntax.Parse(file, hidden, nil).Decls)
	}
	return p.edits
}

// ownFiles leaves out the files of the spec's services, which come last. A service is part of the question.
func ownFiles(spec *ir.Spec) []*ir.File {
	count := len(spec.Files)
	for _, property := range spec.Properties {
		if property.Service != nil {
			count -= len(property.Service.Spec.Files)
		}
	}
	return spec.Files[:count]
}

func (p *planter) declarations(declarations []*syntax.Decl) {
	for _, d := range declarations {
		if !p.inUse(d.Span) {
			continue
		}
		p.declaration = d
		p.guard(d.When)
		switch d.Keyword {
		case "def":
			p.expr(d.Value)
		case "var":
			p.plant(d.Span, "volatile "+d.Span.Text(), "lose it in a crash")
		}
		p.block(d.Body)
		if d.Keyword == "role" {
			p.role = d.Name.Text
			p.declarations(d.Members)
			p.role = ""
		}
	}
}

func (p *planter) guard(when *syntax.Expr) {
	if when == nil {
		return
	}
	if !isBinary(when, "and") {
		p.plant(when.Span, "true", "drop the guard")
	}
	p.condition(when)
}

// plant adds an edit, and reports whether the language took it.
func (p *planter) plant(span ir.Span, replacement, change string) bool {
	e := edit{span, replacement, cmp.Or(p.declaration.Name.Text, p.declaration.Keyword), change}
	if _, err := e.apply(p.spec); err != nil {
		return false
	}
	p.edits = append(p.edits, e)
	return true
}

func (p *planter) swap(span ir.Span, replacement string) bool {
	return p.plant(span, replacement, fmt.Sprintf("`%s` for `%s`", replacement, oneLine(span.Text())))
}

func (p *planter) block(block []*syntax.Stmt) {
	for _, stmt := range block {
		if !p.ghosts[stmt.Span] {
			p.statement(stmt)
		}
	}
}

func (p *planter) statement(stmt *syntax.Stmt) {
	// Dropping a branch or a loop of one statement is the same as dropping that statement.
	if len(stmt.Body)+len(stmt.Else) != 1 && stmt.Kind != ir.Let {
		p.plant(stmt.Span, "", "drop the statement")
	}
	if stmt.Target != nil {
		for _, index := range stmt.Target.Args {
			p.expr(index)
		}
	}
	for _, arg := range stmt.Args {
		p.expr(arg)
	}
	if stmt.Kind == ir.If {
		p.plant(stmt.Value.Span, "true", "drop the condition")
		p.condition(stmt.Value)
	} else {
		p.expr(stmt.Value)
	}
	if stmt.Kind == ir.Send && p.names[stmt.Value.Span] == nil {
		p.swap(stmt.Value.Span, "self") // a destination that is a name has been swapped as one
	}
	p.block(stmt.Body)
	p.block(stmt.Else)
}

func (p *planter) condition(e *syntax.Expr) {
	// Swapping these operators, or dropping the not, already negates the condition.
	if !isBinary(e, "==", "!=", "in", "not in") && !isNegation(e) {
		p.plant(e.Span, "not ("+e.Span.Text()+")", "negate the condition")
	}
	p.expr(e)
}

func isBinary(e *syntax.Expr, operators ...string) bool {
	return e.Kind == syntax.Binary && slices.Contains(operators, e.Word.Text)
}

func isNegation(e *syntax.Expr) bool { return e.Kind == syntax.Unary && e.Word.Text == "not" }

func (p *planter) expr(e *syntax.Expr) {
	if e == nil || p.ghosts[e.Span] {
		return
	}
	switch {
	case e.Kind == syntax.Name:
		p.name(e)
	case e.Kind == syntax.Number:
		p.swap(e.Span, strconv.FormatInt(e.Int+1, 10))
		if e.Int > 0 {
			p.swap(e.Span, strconv.FormatInt(e.Int-1, 10))
		}
	case isNegation(e):
		p.plant(e.Span, e.Args[0].Span.Text(), "drop the `not`")
	case isBinary(e, "and", "or"):
		p.dropOperands(e)
	case e.Kind == syntax.Binary:
		p.swapOperator(e)
	case e.Kind == syntax.Fold && swappedQuantifiers[e.Word.Text] != "":
		p.swap(e.Word.Span, swappedQuantifiers[e.Word.Text])
	}
	for _, arg := range e.Args {
		p.expr(arg)
	}
}

// dropOperands leaves out each side in turn. In "a and b and c" the left side is a chain, which has its own turn.
func (p *planter) dropOperands(e *syntax.Expr) {
	left, right := e.Args[0], e.Args[1]
	if !isBinary(left, e.Word.Text) {
		p.plant(ir.Span{File: e.Span.File, Start: left.Span.Start, End: right.Span.Start}, "", "drop `"+oneLine(left.Span.Text())+"`")
	}
	p.plant(ir.Span{File: e.Span.File, Start: left.Span.End, End: right.Span.End}, "", "drop `"+oneLine(right.Span.Text())+"`")
}

func (p *planter) swapOperator(e *syntax.Expr) {
	between := ir.Span{File: e.Span.File, Start: e.Args[0].Span.End, End: e.Args[1].Span.Start}
	for _, other := range swappedOperators[e.Word.Text] {
		p.plant(between, " "+other+" ", fmt.Sprintf("`%s` for `%s`", other, e.Word.Text))
	}
}

func (p *planter) name(e *syntax.Expr) {
	meant := p.names[e.Span]
	isDeclared := meant != nil && meant.Op != ir.OpLiteral // a variable may be called "last"
	if other, found := swappedWords[e.Word.Text]; found && !isDeclared {
		p.swap(e.Span, other)
		return
	}
	if meant == nil {
		return
	}
	planted := 0
	tried := map[string]bool{e.Word.Text: true}
	for _, other := range p.lookalikes(meant) {
		if planted < maxSwaps && !tried[other] && p.swap(e.Span, other) {
			planted++
		}
		tried[other] = true
	}
}

// lookalikes lists the names that could be written by mistake for an expression, the nearest in scope first.
func (p *planter) lookalikes(meant *ir.Expr) []string {
	if meant.Op == ir.OpLiteral {
		if meant.Type.Kind != ir.EnumType {
			return nil
		}
		values := meant.Type.Enum.Values
		return slices.Concat(values[meant.Int+1:], values[:meant.Int])
	}
	// An optional in the place of a plain value would only fault.
	fits := func(t *ir.Type) bool {
		return t.Same(meant.Type) || meant.Type.Kind == ir.OptionalType && t.Same(meant.Type.Elem)
	}
	var names []string
	for _, local := range p.locals {
		if contains(p.declaration.Span, local.Span) && fits(local.Type) {
			names = append(names, local.Name)
		}
	}
	isNode := holdsNode(meant.Type)
	if isNode {
		names = append(names, "self")
	}
	for _, v := range slices.Concat(p.spec.Vars, p.spec.Globals) {
		if !v.Ghost && fits(v.Type) {
			names = append(names, v.Name)
		}
	}
	for _, role := range p.spec.Roles {
		if isNode && role.Count == nil && role.Name != p.role { // which would be self again
			names = append(names, role.Name)
		}
	}
	if isNode && p.root {
		names = append(names, "root")
	}
	return names
}

// holdsNode reports whether a type is that of a node, of any role, or of an optional one.
func holdsNode(t *ir.Type) bool {
	return t.Kind == ir.NodeType || t.Kind == ir.OptionalType && t.Elem.Kind == ir.NodeType
}
