package smt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Fact is a closed formula, with a comment for the reader.
type Fact struct {
	Why     string
	Formula *Term
}

// Formulas returns some facts without their comments.
func Formulas(facts []Fact) []*Term {
	formulas := make([]*Term, len(facts))
	for i, fact := range facts {
		formulas[i] = fact.Formula
	}
	return formulas
}

// Comment returns lines of text as a comment of a script.
func Comment(text string) string {
	w := &writer{}
	for line := range strings.Lines(text) {
		w.comment(line)
	}
	return w.out.String()
}

// Script returns a query in SMT-LIB 2.6 that asks whether all the facts can be true.
func Script(facts []Fact) string {
	w := &writer{uses: map[*Term]int{}, defined: map[*Term]string{}}
	w.out.WriteString("(set-logic ALL)\n")
	w.declare(Formulas(facts))
	for _, fact := range facts {
		if fact.Formula.IsLiteral() && fact.Formula.Value == 1 {
			continue
		}
		w.out.WriteString("\n")
		w.comment(fact.Why)
		text := w.text(fact.Formula)
		fmt.Fprintf(&w.out, "(assert %s)\n", text)
	}
	w.out.WriteString("\n(check-sat)\n")
	return w.out.String()
}

type writer struct {
	out     strings.Builder
	uses    map[*Term]int
	defined map[*Term]string
}

// comment keeps any text on one line, since a line break would end the comment.
func (w *writer) comment(text string) {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	fmt.Fprintf(&w.out, "; %s\n", strings.Join(words, " "))
}

func (w *writer) declare(formulas []*Term) {
	var sorts []*Sort
	var functions []*Symbol
	Walk(func(t *Term) bool {
		for _, arg := range t.Args {
			w.uses[arg]++
		}
		if t.Sort != Bool && t.Sort != Int && !slices.Contains(sorts, t.Sort) {
			sorts = append(sorts, t.Sort)
		}
		if t.Op == OpApply {
			functions = append(functions, t.Symbol)
		}
		return true
	}, formulas...)
	for _, sort := range sorts {
		if sort.Values == nil {
			fmt.Fprintf(&w.out, "(declare-sort %s 0)\n", sort.Name)
			continue
		}
		var values []string
		for _, value := range sort.Values {
			values = append(values, "("+value.Symbol.Name+")")
		}
		fmt.Fprintf(&w.out, "(declare-datatypes ((%s 0)) ((%s)))\n", sort.Name, strings.Join(values, " "))
	}
	slices.SortFunc(functions, func(f, g *Symbol) int { return f.id - g.id })
	for _, f := range slices.Compact(functions) {
		var params []string
		for _, param := range f.Params {
			params = append(params, param.Name)
		}
		fmt.Fprintf(&w.out, "(declare-fun %s (%s) %s)\n", f.Name, strings.Join(params, " "), f.Result.Name)
	}
}

// longestRepeated is the longest text that is written out again each time that it is used.
const longestRepeated = 80

// text writes a term. A long part that is used twice gets a definition, so that a script is no larger than its terms.
func (w *writer) text(t *Term) string {
	if known, ok := w.defined[t]; ok {
		return known
	}
	text := w.spelled(t)
	if w.uses[t] > 1 && len(text) > longestRepeated {
		name := "part!" + strconv.Itoa(len(w.defined))
		fmt.Fprintf(&w.out, "(define-fun %s (%s) %s %s)\n", name, bindings(t.free), t.Sort.Name, text)
		text = w.applied(name, t.free)
		w.defined[t] = text
	}
	return text
}

func (w *writer) spelled(t *Term) string {
	switch {
	case t.Symbol != nil:
		return w.applied(t.Symbol.Name, t.Args)
	case t.IsLiteral() && t.Sort == Bool:
		return strconv.FormatBool(t.Value == 1)
	case t.IsLiteral():
		digits, negative := strings.CutPrefix(strconv.FormatInt(t.Value, 10), "-")
		if negative {
			return "(- " + digits + ")"
		}
		return digits
	case t.isQuantifier():
		var vars []*Term
		body := t
		for ; body.Op == t.Op && !slices.Contains(vars, body.Args[0]); body = body.Args[1] {
			vars = append(vars, body.Args[0])
		}
		return fmt.Sprintf("(%s (%s) %s)", t.Op, bindings(vars), w.text(body))
	}
	return w.applied(string(t.Op), t.Args)
}

func (w *writer) applied(name string, args []*Term) string {
	if len(args) == 0 {
		return name
	}
	words := []string{name}
	for _, arg := range args {
		words = append(words, w.text(arg))
	}
	return "(" + strings.Join(words, " ") + ")"
}

func bindings(vars []*Term) string {
	var pairs []string
	for _, v := range vars {
		pairs = append(pairs, "("+v.Symbol.Name+" "+v.Sort.Name+")")
	}
	return strings.Join(pairs, " ")
}
