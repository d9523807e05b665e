package smt

import "slices"

// Forall binds variables in a formula.
func (b *Builder) Forall(vars []*Term, body *Term) *Term { return b.quantify(OpForall, vars, body) }

// Exists binds variables in a formula.
func (b *Builder) Exists(vars []*Term, body *Term) *Term { return b.quantify(OpExists, vars, body) }

// quantify keeps the quantifier's scope small, and drops each variable that an equation decides.
func (b *Builder) quantify(op Op, vars []*Term, body *Term) *Term {
	vars = slices.DeleteFunc(slices.Clone(vars), func(v *Term) bool { return !body.Mentions(v) })
	if len(vars) == 0 {
		return body
	}
	spreadsOver, condition := OpOr, body
	if op == OpForall {
		spreadsOver = OpAnd
		condition = b.Not(body)
	}
	if parts := b.operands(spreadsOver, body); len(parts) > 1 {
		var bound []*Term
		for _, part := range parts {
			bound = append(bound, b.quantify(op, vars, part))
		}
		return b.junction(spreadsOver, bound)
	}
	if v, value := b.Decided(vars, condition); v != nil {
		return b.quantify(op, vars, b.Substitute(body, v, value))
	}
	var inside, outside []*Term
	for _, part := range b.operands(dual(spreadsOver), body) {
		if part.Mentions(vars...) {
			inside = append(inside, part)
		} else {
			outside = append(outside, part)
		}
	}
	if len(outside) > 0 {
		inner := b.quantify(op, vars, b.junction(dual(spreadsOver), inside))
		return b.junction(dual(spreadsOver), append(outside, inner))
	}
	for _, v := range slices.Backward(vars) {
		// A variable is named after the depth of the quantifiers inside, so that formulas that differ only in their
		// variables are one term, and no inner quantifier captures it.
		named := b.canonicalVar(canonicalKey{v.Sort, body.height + 1, true})
		body = b.rebuild(&Term{Op: op}, []*Term{named, b.Substitute(body, v, named)})
	}
	return body
}

// Decided finds one of the variables that has only one value where p is true. It returns nil if there is none.
func (b *Builder) Decided(vars []*Term, p *Term) (v, value *Term) {
	for _, part := range b.Conjuncts(p) {
		for _, v := range vars {
			if value := EquatedWith(v, part); value != nil {
				return v, value
			}
		}
	}
	return nil, nil
}

// EquatedWith returns t if p is "v = t" for a t without v, and else nil.
func EquatedWith(v, p *Term) *Term {
	if p.Op != OpEq {
		return nil
	}
	for side, arg := range p.Args {
		other := p.Args[1-side]
		if arg == v && !other.Mentions(v) && !other.underQuantifier() {
			return other
		}
	}
	return nil
}

// underQuantifier reports whether the term has a meaning only inside the quantifier where it stands.
func (t *Term) underQuantifier() bool {
	return slices.ContainsFunc(t.free, func(v *Term) bool { return v.Symbol.bound })
}

// Substitute puts one term for another, wherever it occurs in t.
func (b *Builder) Substitute(t, old, replacement *Term) *Term {
	return b.Substitution([]*Term{old}, []*Term{replacement})(t)
}

// Substitution returns a function that puts each replacement for its old term, all at once.
func (b *Builder) Substitution(old, replacements []*Term) func(*Term) *Term {
	done := map[*Term]*Term{}
	var vars []*Term // a term that has none of these is left alone, unless an old term is closed
	for i, t := range old {
		done[t] = replacements[i]
		vars = append(vars, t.free...)
	}
	anywhere := slices.ContainsFunc(old, (*Term).Closed)
	var substitute func(*Term) *Term
	substitute = func(t *Term) *Term {
		if known := done[t]; known != nil {
			return known
		}
		if len(t.Args) == 0 || !anywhere && !t.Mentions(vars...) {
			return t
		}
		args := make([]*Term, len(t.Args))
		for i, arg := range t.Args {
			args[i] = substitute(arg)
		}
		done[t] = b.rebuild(t, args)
		return done[t]
	}
	return substitute
}

// rebuild returns a term of the same form with other parts.
func (b *Builder) rebuild(t *Term, args []*Term) *Term {
	switch t.Op {
	case OpApply:
		return b.Apply(t.Symbol, args...)
	case OpNot:
		return b.Not(args[0])
	case OpAnd, OpOr:
		return b.junction(t.Op, args)
	case OpIte:
		return b.Ite(args[0], args[1], args[2])
	case OpEq:
		return b.Eq(args[0], args[1])
	case OpLe:
		return b.Le(args[0], args[1])
	case OpAdd:
		return b.Add(args[0], args[1])
	case OpSub:
		return b.Sub(args[0], args[1])
	case OpMul:
		return b.Mul(args[0], args[1])
	case OpDiv:
		return b.Div(args[0], args[1])
	case OpMod:
		return b.Mod(args[0], args[1])
	case OpForall, OpExists:
		if !args[1].Mentions(args[0]) {
			return args[1]
		}
		return b.make(t.Op, Bool, args...)
	case opTuple:
		return b.make(opTuple, Bool, args...)
	case OpLiteral, OpVar:
	}
	return t
}

// Template is some terms as a function of parameters and of variables of their own. Templates that are written alike
// are equal, so one can be the key for a symbol that stands for something about those terms.
type Template struct {
	tuple  *Term // the slots, and the terms
	params int   // how many of the slots are parameters; the rest are its own variables
}

// Abstract makes a template of terms. Each largest part that has free variables, but none of own, becomes a
// parameter, and is returned as its argument.
func (b *Builder) Abstract(own []*Term, terms ...*Term) (template Template, args []*Term) {
	return b.abstract(own, terms, (*Term).Closed)
}

// AbstractAll is Abstract, but makes parameters of constants and numbers too.
// What is said of self and of any node then has one template.
func (b *Builder) AbstractAll(own []*Term, terms ...*Term) (template Template, args []*Term) {
	return b.abstract(own, terms, func(t *Term) bool { return t.IsLiteral() && t.Sort != Int })
}

func (b *Builder) abstract(own, terms []*Term, stays func(*Term) bool) (template Template, args []*Term) {
	Walk(func(t *Term) bool {
		outer := !stays(t) && !t.Mentions(own...) && !t.underQuantifier()
		if outer && (t.Sort != Bool || t.Op == OpVar) {
			args = append(args, t)
			return false
		}
		return !stays(t)
	}, terms...)
	old := slices.Concat(args, own)
	slots := make([]*Term, len(old))
	for i, t := range old {
		slots[i] = b.canonicalVar(canonicalKey{t.Sort, i, false})
	}
	body := b.Substitution(old, slots)(b.make(opTuple, Bool, terms...))
	return Template{b.make(opTuple, Bool, b.make(opTuple, Bool, slots...), body), len(args)}, args
}

// Fill returns a template's terms for some arguments, and for values of its own variables.
func (b *Builder) Fill(template Template, args, own []*Term) []*Term {
	slots, body := template.tuple.Args[0], template.tuple.Args[1]
	return b.Substitution(slots.Args, slices.Concat(args, own))(body).Args
}

// Cases returns formulas, at most about limit, of which one can be true just if p can. Each existential quantifier
// that it meets on the outside of p becomes a new constant, so that the solver sees one case at a time.
func (b *Builder) Cases(p *Term, limit int) []*Term {
	if opened := b.open(p); opened != nil {
		return b.Cases(opened, limit)
	}
	if parts := b.operands(OpOr, p); len(parts) > 1 && len(parts) <= limit {
		var cases []*Term
		for _, part := range parts {
			cases = append(cases, b.Cases(part, limit/len(parts))...)
		}
		return cases
	}
	parts := slices.Clone(b.Conjuncts(p))
	if len(parts) == 1 {
		return parts
	}
	// In the negation of "guard implies claim", the claim comes last.
	last := len(parts) - 1
	for i, part := range parts[:last] {
		parts[i] = b.Cases(part, 1)[0]
	}
	var cases []*Term
	for _, ending := range b.Cases(parts[last], limit) {
		cases = append(cases, b.And(b.And(parts[:last]...), ending))
	}
	return cases
}

// open returns what p says of a new constant, if p says that something exists, and else nil.
func (b *Builder) open(p *Term) *Term {
	quantifier := p
	if p.Op == OpNot && p.Args[0].Op == OpForall {
		quantifier = p.Args[0]
	} else if p.Op != OpExists {
		return nil
	}
	v := quantifier.Args[0]
	body := b.instantiate(quantifier.Args[1], v, b.Constant("witness", v.Sort), map[*Term]*Term{})
	if quantifier != p {
		return b.Not(body)
	}
	return body
}

// instantiate puts a term for a quantifier's variable. It stays out of inner quantifiers that use the same name.
func (b *Builder) instantiate(t, v, value *Term, done map[*Term]*Term) *Term {
	switch {
	case t == v:
		return value
	case !t.Mentions(v):
		return t
	case done[t] == nil:
		args := make([]*Term, len(t.Args))
		for i, arg := range t.Args {
			args[i] = b.instantiate(arg, v, value, done)
		}
		done[t] = b.rebuild(t, args)
	}
	return done[t]
}
