package lemmas

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// stage limits the candidates of one try. Few and plain ones are quick to search, and give lemmas that read well.
type stage struct {
	// literals is the most in a clause, by its number of quantifiers.
	literals [3]int
}

var stages = []stage{{[3]int{2, 2, 0}}, {[3]int{3, 3, 2}}, {[3]int{3, 3, 3}}}

const (
	mostRows    = 12_000 // of one table
	mostColumns = 160
)

// miner finds the candidates that the samples bear out.
type miner struct {
	*vocabulary
	samples []instanceSamples

	equations []*candidate // once they have been found
}

func newMiner(spec *ir.Spec, proof *ir.Property, samples []instanceSamples) *miner {
	return &miner{vocabulary: newVocabulary(spec, proof), samples: samples}
}

// candidates returns those of a stage.
func (m *miner) candidates(ctx context.Context, stage stage) ([]*candidate, error) {
	if m.equations == nil {
		for _, s := range m.countingScopes() {
			m.equations = append(m.equations, m.equationsOf(ctx, s)...)
		}
	}
	all := slices.Clone(m.equations)
	for _, s := range m.clauseScopes() {
		if most := stage.literals[len(s)]; most > 0 {
			all = append(all, m.clausesOf(ctx, s, most)...)
		}
	}
	return all, context.Cause(ctx)
}

// countingScopes lists no node, each node, and each pair of nodes that can have to do with each other.
func (m *miner) countingScopes() []scope {
	scopes := []scope{{}}
	for _, b := range m.nodeBinders("v") {
		scopes = append(scopes, scope{b})
	}
	for _, pair := range pairs(m.nodeBinders("u"), m.nodeBinders("v")) {
		if m.spec.Topology != ir.Complete {
			pair[1].domain = pair[0].name + ".neighbors"
		} else if pair[0].domain == pair[1].domain {
			pair[1].domain += " - {" + pair[0].name + "}"
		}
		scopes = append(scopes, pair)
	}
	return scopes
}

func (m *miner) clauseScopes() []scope {
	scopes := []scope{{}}
	for _, b := range slices.Concat(m.nodeBinders("v"), m.messageBinders("m")) {
		scopes = append(scopes, scope{b})
	}
	scopes = append(scopes, pairs(m.nodeBinders("u"), m.nodeBinders("v"))...)
	for _, message := range m.messageBinders("m") {
		for _, node := range m.nodeBinders("v") {
			scopes = append(scopes, scope{message, node})
		}
	}
	return append(scopes, pairs(m.messageBinders("m"), m.messageBinders("o"))...)
}

// pairs takes two lists of the same domains, and gives each two domains once.
func pairs(first, second []binder) (scopes []scope) {
	for i, a := range first {
		for _, b := range second[i:] {
			scopes = append(scopes, scope{a, b})
		}
	}
	return scopes
}

// column is an expression's value in each row of a table. A row is a sample, with a value for each binder.
type column struct {
	index  int // among the texts that were asked for
	values []int64

	quantifiers []*ir.Expr
	body        *ir.Expr
	faulted     bool
}

// tabulate evaluates some conditions or numbers under a scope, and leaves out those that are ill-typed or fault.
func (m *miner) tabulate(ctx context.Context, s scope, texts []string) []*column {
	var columns []*column
	for i, text := range texts {
		if c := m.newColumn(s, text); c != nil && len(columns) < mostColumns {
			c.index = i
			columns = append(columns, c)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	for _, instance := range m.samples {
		rows := 0
		// The late states of a walk come last, and are as telling as the early ones.
		for _, state := range interleaved(instance.states) {
			if rows > mostRows/len(m.samples) || ctx.Err() != nil {
				break
			}
			instance.runner.Look(machine.Scene{State: state})
			rows += addRows(instance.runner, columns, 0)
		}
	}
	return slices.DeleteFunc(columns, func(c *column) bool { return c.faulted })
}

// interleaved returns the states in an order of which every beginning is spread over the whole.
func interleaved(states []*value.State) (spread []*value.State) {
	const stride = 8
	for offset := range stride {
		for i := offset; i < len(states); i += stride {
			spread = append(spread, states[i])
		}
	}
	return spread
}

// newColumn returns nil if the text means nothing in the scope.
func (m *miner) newColumn(s scope, text string) *column {
	var source string
	for _, b := range s {
		source += scope{b}.prefix()
	}
	// A quantifier needs a condition, and a comparison makes one of a number too.
	e, err := resolve.Expression(m.spec, "a term", source+"("+text+") == ("+text+")")
	if err != nil {
		return nil
	}
	c := &column{}
	for range s {
		c.quantifiers = append(c.quantifiers, e)
		e = e.Args[1]
	}
	c.body = e.Args[0]
	return c
}

// addRows adds a row for each value of the binders from one on, and returns how many that makes.
func addRows(runner *machine.Runner, columns []*column, binder int) (rows int) {
	if binder == len(columns[0].quantifiers) {
		for _, c := range columns {
			if !c.faulted {
				v, fault := runner.Value(c.body)
				c.values = append(c.values, v.N)
				c.faulted = fault != nil
			}
		}
		return 1
	}
	domain := columns[0].quantifiers[binder].Args[0]
	collection, _ := runner.Value(domain) // no domain of a scope can fault
	for _, element := range runner.Type(domain.Type).Elements(collection) {
		for _, c := range columns {
			runner.Bind(c.quantifiers[binder].Local, element)
		}
		rows += addRows(runner, columns, binder+1)
	}
	return rows
}
