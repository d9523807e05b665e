package theory

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
)

// count is a function that gives the number of nodes or messages that meet a condition with parameters.
type count struct {
	symbol    *smt.Symbol
	condition smt.Template
	over      []*smt.Sort
}

// Messages declares a finite sort of messages, and the functions that give their senders and receivers.
func (w *World) Messages(name string) (sort *smt.Sort, from, to *smt.Symbol) {
	sort = w.Sort(name)
	from = w.Function(name+".from", w.Node, sort)
	to = w.Function(name+".to", w.Node, sort)
	w.ends[sort] = []*smt.Symbol{from, to}
	return sort, from, to
}

// Finite reports whether the variables range over nodes and messages alone, as that of Sum must.
func (w *World) Finite(vars []Term) bool {
	return !slices.ContainsFunc(vars, func(v Term) bool { return v.Sort != w.Node && w.ends[v.Sort] == nil })
}

// Size returns the number of members of a family, which must be finite whatever the terms in its guard stand for.
//
// A step changes a condition at a few values, as in "v is self, or v was waiting". Those are counted one by one, and
// the count of the rest is then the same term before and after the step.
func (w *World) Size(f Family) Term {
	f = w.Reduced(f)
	if len(f.Vars) == 0 || f.Guard == w.False {
		return w.OneIf(f.Guard)
	}
	if len(f.Vars) > 1 {
		return w.counted(f)
	}
	v := f.Vars[0]
	if equation, value := exception(v, f.Guard); equation != nil {
		usual := w.Substitute(f.Guard, equation, w.False)
		correction := w.Sub(w.OneIf(w.Substitute(f.Guard, v, value)), w.OneIf(w.Substitute(usual, v, value)))
		return w.Add(w.Size(Family{f.Vars, usual}), correction)
	}
	if test := outerTest(v, f.Guard); test != nil {
		where := func(truth Term) Term { return w.Size(Family{f.Vars, w.Substitute(f.Guard, test, truth)}) }
		return w.Ite(test, where(w.True), where(w.False))
	}
	for _, g := range w.groups {
		if v.Sort == w.Node && g.has(v) == f.Guard {
			return g.size
		}
	}
	return w.counted(f)
}

// outerTest finds a test that does not depend on v, and that a guard is made of with "and", "or" and "if", or nil.
func outerTest(v, guard Term) (test Term) {
	smt.Walk(func(part Term) bool {
		if test == nil && !part.Mentions(v) && !part.IsLiteral() {
			test = part
		}
		return test == nil && slices.Contains([]smt.Op{smt.OpNot, smt.OpAnd, smt.OpOr, smt.OpIte}, part.Op)
	}, guard)
	return test
}

func (w *World) counted(f Family) Term {
	condition, args := w.AbstractAll(f.Vars, f.Guard)
	c := w.counts[condition]
	if c == nil {
		c = &count{w.Function("count", smt.Int, smt.SortsOf(args)...), condition, smt.SortsOf(f.Vars)}
		c.symbol.Magnitude = 1
		for range f.Vars {
			c.symbol.Magnitude *= Huge
		}
		w.costly[c.symbol] = true
		w.counts[condition] = c
		w.countList = append(w.countList, c)
		w.describeCount(c)
	}
	return w.Apply(c.symbol, args...)
}

// IsCount reports whether a symbol is one that Size made.
func (w *World) IsCount(symbol *smt.Symbol) bool {
	return slices.ContainsFunc(w.countList, func(c *count) bool { return c.symbol == symbol })
}

// instance is a count for any parameters.
type instance struct {
	params []Term
	size   Term
	has    func(member ...Term) Term
}

func (w *World) instanceOf(c *count) instance {
	params := w.Vars(c.symbol.Params...)
	has := func(member ...Term) Term { return w.Fill(c.condition, params, member)[0] }
	return instance{params, w.Apply(c.symbol, params...), has}
}

func (w *World) describeCount(c *count) {
	w.axiomOn(Sizes, "a count is 0, 1 or more as its members are", func() Term {
		p, member := w.instanceOf(c), w.Vars(c.over...)
		return w.Forall(p.params, w.agrees(p.size, Family{member, p.has(member...)}))
	}, c.symbol)
	for _, other := range w.countList {
		if slices.Equal(other.over, c.over) {
			w.relateCounts(c, other)
		}
	}
	if len(c.over) > 1 {
		return
	}
	if c.over[0] == w.Node {
		w.axiomOn(Sizes, "a count of nodes is at most the size of a group that has them all, and equal if it has no other", func() Term {
			return w.withinGroups(w.instanceOf(c))
		}, c.symbol)
	}
	for _, end := range w.ends[c.over[0]] {
		w.fullAxiom("messages are as many as the nodes at one of their ends, unless two share a node", func() Term {
			return w.sameAsEnds(c, end)
		}, c.symbol)
	}
}

func (w *World) withinGroups(p instance) Term {
	var facts []Term
	for _, g := range w.groups {
		inside := w.All(func(a Term) Term { return w.Implies(p.has(a), g.has(a)) })
		covers := w.All(func(a Term) Term { return w.Implies(g.has(a), p.has(a)) })
		facts = append(facts, w.Implies(inside, w.Le(p.size, g.size)), w.Implies(inside, w.Eq(covers, w.Eq(p.size, g.size))))
	}
	return w.Forall(p.params, w.And(facts...))
}

func (w *World) sameAsEnds(c *count, end *smt.Symbol) Term {
	p := w.instanceOf(c)
	m, other, node := w.Var(c.over[0]), w.Var(c.over[0]), w.Var(w.Node)
	nodes := w.counted(Family{[]Term{node}, w.Exists([]Term{m}, w.And(p.has(m), w.Eq(w.Apply(end, m), node)))})
	shared := w.Exists([]Term{m, other}, w.And(p.has(m), p.has(other), w.Ne(m, other), w.Eq(w.Apply(end, m), w.Apply(end, other))))
	return w.Forall(p.params, w.And(w.Le(nodes, p.size), w.Or(shared, w.Eq(nodes, p.size))))
}

func (w *World) relateCounts(c, other *count) {
	if c != other || len(c.symbol.Params) > 0 {
		w.axiomOn(Parts, "a part is no larger than the whole", func() Term {
			p, q, member := w.instanceOf(c), w.instanceOf(other), w.Vars(c.over...)
			part := func(p, q instance) Term {
				return w.Implies(w.Forall(member, w.Implies(p.has(member...), q.has(member...))), w.Le(p.size, q.size))
			}
			return w.Forall(slices.Concat(p.params, q.params), w.And(part(p, q), part(q, p)))
		}, c.symbol, other.symbol)
	}
	if !slices.Equal(c.over, []*smt.Sort{w.Node}) {
		return
	}
	w.axiomOn(Majorities, "two sets meet if they are larger together than a group that has both", func() Term {
		p, q := w.instanceOf(c), w.instanceOf(other)
		meet := w.Some(func(a Term) Term { return w.And(p.has(a), q.has(a)) })
		var fit []Term
		for _, g := range w.groups {
			inside := w.All(func(a Term) Term { return w.Implies(w.Or(p.has(a), q.has(a)), g.has(a)) })
			covered := w.All(func(a Term) Term { return w.Implies(g.has(a), w.Or(p.has(a), q.has(a))) })
			together := w.Add(p.size, q.size)
			fit = append(fit, w.Implies(inside, w.And(w.Le(together, g.size), w.Or(covered, w.Lt(together, g.size)))))
		}
		return w.Forall(slices.Concat(p.params, q.params), w.Or(meet, w.And(fit...)))
	}, c.symbol, other.symbol)
}

// Sum adds up a term over all values of a variable. Like Size, it takes the exceptions one by one.
// No absolute value of the term is above magnitude.
func (w *World) Sum(v, summand Term, magnitude float64) Term {
	if summand == w.Number(0) {
		return summand
	}
	if equation, value := exception(v, summand); equation != nil {
		usual := w.Substitute(summand, equation, w.False)
		correction := w.Sub(w.Substitute(summand, v, value), w.Substitute(usual, v, value))
		return w.Add(w.Sum(v, usual, magnitude), correction)
	}
	template, args := w.AbstractAll([]Term{v}, summand)
	key := functionKey{"sum", template}
	if w.functions[key] == nil {
		sum := w.Function(key.name, smt.Int, smt.SortsOf(args)...)
		w.functions[key] = sum
		w.Axiom("a sum of numbers that are not negative is at least each, and is 0 if all are", func() Term {
			params, x, zero := w.Vars(sum.Params...), w.Vars(v.Sort), w.Number(0)
			total, each := w.Apply(sum, params...), w.Fill(template, params, x)[0]
			return w.Forall(params, w.And(
				w.Implies(w.Forall(x, w.Le(zero, each)), w.Forall(x, w.Le(each, total))),
				w.Implies(w.Forall(x, w.Le(each, zero)), w.Le(total, zero))))
		}, sum)
	}
	sum := w.functions[key]
	sum.Magnitude = max(sum.Magnitude, magnitude*Huge)
	return w.Apply(sum, args...)
}
