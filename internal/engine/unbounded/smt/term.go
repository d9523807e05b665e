// Package smt builds formulas of first-order logic with integers, writes them as SMT-LIB, and runs solvers on them.
// It knows no spec.
package smt

import (
	"encoding/binary"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Sort is a set of values that is not empty. One that is not built in and lists no values is uninterpreted.
type Sort struct {
	Name   string
	Values []*Term // of an enumeration
}

// The sorts that SMT-LIB has built in.
var (
	Bool = &Sort{Name: "Bool"}
	Int  = &Sort{Name: "Int"}
)

// Symbol is a function, a constant, a variable or a value of an enumeration.
type Symbol struct {
	Name   string // unique in its Builder, and safe to write without quotes
	Params []*Sort
	Result *Sort

	// Magnitude is for the caller: no absolute value of the symbol is larger, or it is 0 if that is not known.
	Magnitude float64

	id    int
	bound bool // a variable that only quantifiers bind; callers never hold one
}

// Op is the outermost form of a term. Its value is its name in SMT-LIB, if it has one.
type Op string

// The forms of a term.
const (
	OpLiteral Op = "literal" // Value: an integer, 0 or 1 for a Bool, or a position in an enumeration
	OpVar     Op = "variable"
	OpApply   Op = "application"
	OpNot     Op = "not"
	OpAnd     Op = "and"
	OpOr      Op = "or"
	OpIte     Op = "ite"
	OpEq      Op = "="
	OpLe      Op = "<="
	OpAdd     Op = "+"
	OpSub     Op = "-"
	OpMul     Op = "*"
	OpDiv     Op = "div"
	OpMod     Op = "mod"
	OpForall  Op = "forall" // Args are the variable and the body
	OpExists  Op = "exists"
	opTuple   Op = "tuple" // several terms of a Template
)

// Term is an expression, which never changes. Terms of one Builder that are written alike are one pointer.
type Term struct {
	Op     Op
	Sort   *Sort
	Args   []*Term
	Symbol *Symbol
	Value  int64

	id     int
	free   []*Term // its free variables, by id
	height int     // the highest level of a variable that is bound inside it
}

// Mentions reports whether any of the variables is free in the term.
func (t *Term) Mentions(vars ...*Term) bool {
	return slices.ContainsFunc(vars, func(v *Term) bool { return slices.Contains(t.free, v) })
}

// Closed reports whether the term has no free variable.
func (t *Term) Closed() bool { return len(t.free) == 0 }

// Quantified reports whether the term has a quantifier in it.
func (t *Term) Quantified() bool { return t.height > 0 }

// IsLiteral reports whether the term is a number, a truth value or a value of an enumeration.
func (t *Term) IsLiteral() bool { return t.Op == OpLiteral }

func (t *Term) isQuantifier() bool { return t.Op == OpForall || t.Op == OpExists }

// Abort is what a Builder panics with when it has done too much work, or has been stopped.
type Abort struct{ Cause error }

// ErrTooLarge is the cause of an Abort after too much work.
var ErrTooLarge = errors.New("the formula is too large")

// workBetweenPolls is how many terms a Builder makes before it asks again whether to stop.
const workBetweenPolls = 1 << 12

// maxWork limits the terms that one Builder is asked for, to a few seconds and a few hundred megabytes.
const maxWork = 3_000_000

// Builder makes terms, and simplifies them as it does. It is not safe for concurrent use.
type Builder struct {
	True, False *Term

	// Stopped, if set, is asked now and then for a reason to give up.
	Stopped func() error

	terms     map[termKey]*Term
	names     map[string]bool
	canonical map[canonicalKey]*Term
	symbols   int
	work      int
}

type termKey struct {
	op     Op
	sort   *Sort
	symbol *Symbol
	value  int64
	args   string
}

// canonicalKey names a variable that is the same each time that it is asked for.
type canonicalKey struct {
	sort  *Sort
	index int
	bound bool
}

// NewBuilder returns a Builder that has no symbols.
func NewBuilder() *Builder {
	b := &Builder{terms: map[termKey]*Term{}, names: map[string]bool{}, canonical: map[canonicalKey]*Term{}}
	b.False = b.intern(Term{Op: OpLiteral, Sort: Bool})
	b.True = b.intern(Term{Op: OpLiteral, Sort: Bool, Value: 1})
	return b
}

func (b *Builder) intern(t Term) *Term {
	b.work++
	if b.work > maxWork {
		panic(Abort{ErrTooLarge})
	}
	if b.work%workBetweenPolls == 0 && b.Stopped != nil {
		if err := b.Stopped(); err != nil {
			panic(Abort{err})
		}
	}
	var args []byte
	for _, arg := range t.Args {
		args = binary.AppendUvarint(args, uint64(arg.id))
	}
	key := termKey{t.Op, t.Sort, t.Symbol, t.Value, string(args)}
	if known := b.terms[key]; known != nil {
		return known
	}
	made := new(t)
	made.id = len(b.terms)
	made.summarize()
	b.terms[key] = made
	return made
}

// summarize works out the free variables and the height.
func (t *Term) summarize() {
	if t.Op == OpVar {
		t.free = []*Term{t}
	}
	for _, arg := range t.Args {
		t.free = append(t.free, arg.free...)
		t.height = max(t.height, arg.height)
	}
	slices.SortFunc(t.free, func(a, b *Term) int { return a.id - b.id })
	t.free = slices.Compact(t.free)
	if t.isQuantifier() {
		t.free = slices.DeleteFunc(t.free, func(v *Term) bool { return v == t.Args[0] })
		t.height = max(t.height, int(t.Args[0].Value))
	}
}

func (b *Builder) make(op Op, sort *Sort, args ...*Term) *Term {
	return b.intern(Term{Op: op, Sort: sort, Args: args})
}

// name turns any text into an unused symbol. The "$" keeps it apart from every word that a solver defines.
func (b *Builder) name(wish string) string {
	base := "$" + strings.Map(func(r rune) rune {
		if r == '.' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, wish)
	name := base
	for n := 2; b.names[name]; n++ {
		name = base + "~" + strconv.Itoa(n)
	}
	b.names[name] = true
	return name
}

func (b *Builder) symbol(name string, result *Sort, params []*Sort) *Symbol {
	b.symbols++
	return &Symbol{Name: name, Params: params, Result: result, id: b.symbols}
}

// Sort declares an uninterpreted sort or, if it is given values, an enumeration.
func (b *Builder) Sort(name string, values ...string) *Sort {
	sort := &Sort{Name: b.name(name)}
	for i, value := range values {
		symbol := b.symbol(b.name(value), sort, nil)
		sort.Values = append(sort.Values, b.intern(Term{Op: OpLiteral, Sort: sort, Symbol: symbol, Value: int64(i)}))
	}
	return sort
}

// Function declares an uninterpreted function.
func (b *Builder) Function(name string, result *Sort, params ...*Sort) *Symbol {
	return b.symbol(b.name(name), result, params)
}

// Constant declares an uninterpreted constant.
func (b *Builder) Constant(name string, sort *Sort) *Term { return b.Apply(b.Function(name, sort)) }

// Apply applies a function.
func (b *Builder) Apply(f *Symbol, args ...*Term) *Term {
	return b.intern(Term{Op: OpApply, Sort: f.Result, Symbol: f, Args: slices.Clone(args)})
}

// Var returns a variable that no term has yet.
func (b *Builder) Var(sort *Sort) *Term {
	return b.intern(Term{Op: OpVar, Sort: sort, Symbol: b.symbol("v"+strconv.Itoa(b.symbols), sort, nil)})
}

// Vars returns a new variable for each sort.
func (b *Builder) Vars(sorts ...*Sort) []*Term {
	vars := make([]*Term, len(sorts))
	for i, sort := range sorts {
		vars[i] = b.Var(sort)
	}
	return vars
}

// Like returns a new variable for each of the given ones.
func (b *Builder) Like(vars []*Term) []*Term {
	copies := b.Vars(SortsOf(vars)...)
	for i, v := range vars {
		copies[i].Symbol.Magnitude = v.Symbol.Magnitude
	}
	return copies
}

// SortsOf lists the sorts of terms.
func SortsOf(terms []*Term) []*Sort {
	sorts := make([]*Sort, len(terms))
	for i, t := range terms {
		sorts[i] = t.Sort
	}
	return sorts
}

func (b *Builder) canonicalVar(key canonicalKey) *Term {
	if b.canonical[key] == nil {
		symbol := b.symbol(strings.TrimPrefix(key.sort.Name, "$")+"!"+strconv.Itoa(key.index), key.sort, nil)
		symbol.Name = "?" + symbol.Name
		symbol.bound = key.bound
		b.canonical[key] = b.intern(Term{Op: OpVar, Sort: key.sort, Symbol: symbol, Value: int64(key.index)})
	}
	return b.canonical[key]
}

// Walk visits each distinct part of the terms once, a term before its parts, and skips the parts where visit says false.
func Walk(visit func(*Term) bool, terms ...*Term) {
	seen := map[*Term]bool{}
	var walk func([]*Term)
	walk = func(terms []*Term) {
		for _, t := range terms {
			if seen[t] {
				continue
			}
			seen[t] = true
			if visit(t) {
				walk(t.Args)
			}
		}
	}
	walk(terms)
}
