package lemmas

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
)

// Terms are written generously, as text. The type checker throws out those that make no sense, and the samples those
// that fault.

// binder is one quantifier in front of a candidate.
type binder struct {
	name, domain string
	role         *ir.Role    // of a node, or nil for any
	message      *ir.Message // if it runs over messages
}

// scope is the quantifiers of a family of candidates.
type scope []binder

func (s scope) prefix() string {
	var text strings.Builder
	for i, b := range s {
		if i+1 < len(s) && s[i+1].domain == b.domain {
			fmt.Fprintf(&text, "forall %s, %s in %s: ", b.name, s[i+1].name, b.domain)
			break
		}
		fmt.Fprintf(&text, "forall %s in %s: ", b.name, b.domain)
	}
	return text.String()
}

// all has a bit for each binder, as the uses of a term that mentions them all.
func (s scope) all() uint { return 1<<len(s) - 1 }

// term is an expression, with a bit for each binder that it mentions.
type term struct {
	text string
	of   *ir.Type
	uses uint
}

func (t term) then(format string, of *ir.Type, args ...any) term {
	return term{t.text + fmt.Sprintf(format, args...), of, t.uses}
}

// plain returns the term's type without its "?".
func (t term) plain() *ir.Type {
	if t.of.Kind == ir.OptionalType {
		return t.of.Elem
	}
	return t.of
}

// atom is a condition, and how to write its opposite.
type atom struct {
	text, negated string
	uses          uint
	surcharge     int // on the cost of a clause that has it
}

// The surcharges. A lemma about paths is hard to read, and harder to prove for all sizes.
const (
	costOfExists = 2
	costOfDef    = 10
)

func related(a term, relation, opposite string, b term) atom {
	return atom{a.text + " " + relation + " " + b.text, a.text + " " + opposite + " " + b.text, a.uses | b.uses, 0}
}

func equals(a, b term) atom { return related(a, "==", "!=", b) }

func word(text string) term { return term{text: text} }

var (
	nodeType = &ir.Type{Kind: ir.NodeType}
	intType  = &ir.Type{Kind: ir.IntType}
)

// vocabulary is what candidates may speak of.
type vocabulary struct {
	spec    *ir.Spec
	ghosts  eval.Ghosts
	fixed   []subject // the nodes that have a name
	ordered bool      // the spec compares nodes, so that a lemma may too at no cost in symmetry
}

// subject is a node whose variables a candidate reads.
type subject struct {
	term
	role *ir.Role // nil if that is not known
}

func newVocabulary(spec *ir.Spec, proof *ir.Property) *vocabulary {
	proofs := []*ir.Property{proof}
	cut := asymmetry.Symmetry(spec, proofs)
	v := &vocabulary{spec: spec, ghosts: eval.GhostsFor(spec, proofs), ordered: cut.None}
	if cut.FixesRoot {
		v.fixed = append(v.fixed, subject{term{"root", nodeType, 0}, nil})
	}
	for _, role := range spec.Roles {
		if role.Count == nil {
			v.fixed = append(v.fixed, subject{term{role.Name, nodeType, 0}, role})
		}
	}
	return v
}

// unused returns a name that hides nothing of the spec's.
func (v *vocabulary) unused(name string) string {
	for slices.Contains(v.names(), name) {
		name += "_"
	}
	return name
}

func (v *vocabulary) names() []string {
	spec := v.spec
	names := slices.Concat(
		mapped(spec.Messages, func(m *ir.Message) string { return m.Name }),
		mapped(spec.Roles, func(r *ir.Role) string { return r.Name }),
		mapped(spec.Globals, func(g *ir.Var) string { return g.Name }),
		mapped(spec.Defs, func(d *ir.Def) string { return d.Name }))
	for _, enum := range spec.Enums {
		names = append(names, enum.Values...)
	}
	return names
}

// nodeBinders returns a quantifier over each group of alike nodes.
func (v *vocabulary) nodeBinders(name string) (binders []binder) {
	if len(v.spec.Roles) == 0 {
		return []binder{{name: v.unused(name), domain: "nodes"}}
	}
	for _, role := range v.spec.Roles {
		if role.Count != nil {
			binders = append(binders, binder{name: v.unused(name), domain: role.Name, role: role})
		}
	}
	return binders
}

func (v *vocabulary) messageBinders(name string) []binder {
	return mapped(v.spec.Messages, func(kind *ir.Message) binder { return binder{name: v.unused(name), domain: kind.Name, message: kind} })
}

// items returns the sender, the receiver and the fields of a message.
func (v *vocabulary) items(b binder, uses uint) []term {
	message := term{text: b.name, uses: uses}
	items := []term{message.then(".from", nodeType), message.then(".to", nodeType)}
	for i, field := range b.message.Fields {
		if v.ghosts.HoldsField(b.message, i) {
			items = append(items, message.then(".%s", field.Type, field.Name))
		}
	}
	return items
}

// variables returns those of a node that a state holds.
func (v *vocabulary) variables(node subject) (terms []term) {
	for _, variable := range v.spec.Vars {
		if v.ghosts.HoldsVar(variable) && (variable.Role == nil || node.role == nil || variable.Role == node.role) {
			terms = append(terms, node.then(".%s", variable.Type, variable.Name))
		}
	}
	return terms
}

// termsOf lists the values that a scope can name, and the nodes among them whose variables it reads.
func (v *vocabulary) termsOf(s scope) (terms []term, subjects []subject) {
	for i, b := range s {
		if b.message == nil {
			subjects = append(subjects, subject{term{b.name, nodeType, 1 << i}, b.role})
			continue
		}
		for _, item := range v.items(b, 1<<i) {
			if item.of.Kind == ir.NodeType {
				subjects = append(subjects, subject{item, item.of.Role})
			} else {
				terms = append(terms, item)
			}
		}
	}
	subjects = append(subjects, v.fixed...)
	for _, node := range subjects {
		terms = append(terms, v.variables(node)...)
	}
	for _, global := range v.spec.Globals {
		if v.ghosts.HoldsVar(global) {
			terms = append(terms, term{global.Name, global.Type, 0})
		}
	}
	terms = withParts(terms, subjects)
	return append(terms, mapped(subjects, func(node subject) term { return node.term })...), subjects
}

// withParts adds the fields of records, and the entries that maps have for the subjects.
func withParts(terms []term, subjects []subject) []term {
	for i := 0; i < len(terms); i++ { //nolint:intrange // parts have parts
		whole := terms[i]
		switch {
		case whole.of.Kind == ir.RecordType:
			for _, field := range whole.of.Record.Fields {
				terms = append(terms, whole.then(".%s", field.Type, field.Name))
			}
		case whole.of.Kind == ir.MapType && whole.of.Key.Kind == ir.NodeType:
			for _, node := range subjects {
				entry := whole.then("[%s]", whole.of.Elem, node.text)
				entry.uses |= node.uses
				terms = append(terms, entry)
			}
		}
	}
	return terms
}

// tests lists what can be asked of one term.
func tests(t term) (atoms []atom) {
	if t.of.Kind == ir.OptionalType {
		atoms = append(atoms, related(t, "!=", "==", word("none")))
	}
	switch plain := t.plain(); plain.Kind {
	case ir.BoolType:
		if t.of == plain {
			return []atom{{t.text, "not " + t.text, t.uses, 0}}
		}
		atoms = append(atoms, equals(t, word("true")), equals(t, word("false")))
	case ir.EnumType:
		for _, name := range plain.Enum.Values {
			atoms = append(atoms, equals(t, word(name)))
		}
	case ir.IntType:
		for _, n := range smallValues(plain) {
			atoms = append(atoms, equals(t, word(fmt.Sprint(n))))
		}
	case ir.SetType:
		atoms = append(atoms, related(t, "!=", "==", word("{}")))
	case ir.SeqType:
		atoms = append(atoms, related(t, "!=", "==", word("[]")))
	default:
	}
	return atoms
}

// smallValues lists a range so short that its numbers are likely to be phases, or else just 0.
func smallValues(of *ir.Type) (values []int64) {
	const mostPhases = 6
	isLiteral := func(e *ir.Expr) bool { return e != nil && e.Op == ir.OpLiteral }
	if !isLiteral(of.Lo) || !isLiteral(of.Hi) || of.Hi.Int >= mostPhases || of.Lo.Int < 0 {
		return []int64{0}
	}
	for n := of.Lo.Int; n <= of.Hi.Int; n++ {
		values = append(values, n)
	}
	return values
}

// comparisons lists what can be asked of two terms. It is called for each pair once.
func (v *vocabulary) comparisons(a, b term) (atoms []atom) {
	for _, pair := range [][2]term{{a, b}, {b, a}} {
		element, collection := pair[0], pair[1]
		if kind := collection.of.Kind; (kind == ir.SetType || kind == ir.SeqType) && collection.of.Elem.Same(element.plain()) {
			atoms = append(atoms, related(element, "in", "not in", collection))
		}
	}
	kind := a.plain().Kind
	if !a.plain().Same(b.plain()) || kind == ir.BoolType || kind == ir.MapType {
		return atoms
	}
	atoms = append(atoms, equals(a, b))
	if a.of.Same(b.of) && (a.of.Kind == ir.IntType || a.of.Kind == ir.NodeType && v.ordered) {
		atoms = append(atoms, related(a, "<=", ">", b), related(a, ">=", "<", b))
	}
	return atoms
}

// adjacencies lists how a node can lie next to a subject.
func (v *vocabulary) adjacencies(t term, node subject) []atom {
	if t.plain().Kind != ir.NodeType || t.text == node.text {
		return nil
	}
	switch v.spec.Topology {
	case ir.Tree:
		return []atom{related(t, "in", "not in", node.then(".neighbors", nil))}
	case ir.Ring:
		return []atom{equals(t, node.then(".succ", nil))}
	case ir.Complete:
	}
	return nil
}

// stateAtoms lists what a scope can ask of the variables and the fields that it names.
func (v *vocabulary) stateAtoms(s scope) (atoms []atom) {
	terms, subjects := v.termsOf(s)
	for _, t := range terms {
		atoms = append(atoms, tests(t)...)
	}
	for i, t := range terms {
		for _, other := range terms[i+1:] {
			atoms = append(atoms, v.comparisons(t, other)...)
		}
	}
	for _, t := range terms {
		for _, node := range subjects {
			atoms = append(atoms, v.adjacencies(t, node)...)
		}
	}
	return atoms
}

// atoms adds to stateAtoms what is in transit, and the spec's own defs.
func (v *vocabulary) atoms(s scope) []atom {
	atoms := v.stateAtoms(s)
	_, subjects := v.termsOf(s)
	test := func(surcharge int, uses uint, format string, args ...any) {
		text := fmt.Sprintf(format, args...)
		atoms = append(atoms, atom{text, "not " + text, uses, surcharge})
	}
	for _, b := range v.messageBinders("x") {
		atoms = append(atoms, related(word("size("+b.domain+")"), ">", "==", word("0")))
		for _, item := range v.nodeItems(b) {
			for _, node := range subjects {
				test(costOfExists, node.uses, "(exists %s in %s: %s == %s)", b.name, b.domain, item.text, node.text)
			}
		}
	}
	for _, def := range v.spec.Defs {
		switch result := def.Body.Type.Kind; {
		case result == ir.GraphType && len(def.Params) == 0:
			for _, function := range []string{"acyclic", "in_tree", "spanning_tree"} {
				test(costOfDef, 0, "%s(%s)", function, def.Name)
			}
		case result == ir.BoolType && len(def.Params) == 0:
			test(costOfDef, 0, "%s", def.Name)
		case result == ir.BoolType && len(def.Params) == 1:
			for _, node := range subjects {
				test(costOfDef, node.uses, "%s(%s)", def.Name, node.text)
			}
		}
	}
	return atoms
}

func (v *vocabulary) nodeItems(b binder) []term {
	return slices.DeleteFunc(v.items(b, 0), func(item term) bool { return item.plain().Kind != ir.NodeType })
}
