package resolve

import (
	"maps"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// The limits on a whole spec. With those of package syntax, they bound the depth and the size of all that is built.
const (
	maxExtends    = 32
	maxChain      = 100       // declarations that each rest on the next
	maxExpanded   = 1_000_000 // operations in a declaration, with its defs written out
	maxInlined    = 200_000   // operations and statements in all the copies of procs
	maxTypeParts  = 1_000     // of a type, or a list of fields or parameters, with records written out
	maxComplaints = 200       // errors, with those that repeat or follow from another
)

type checker struct {
	spec   *ir.Spec
	files  []*syntax.File // as spec.Files
	errors syntax.Errors

	symbols     []*symbol // in the order of the spec
	names       [namespaces]map[string]*symbol
	directives  map[string]*syntax.Decl
	dropped     map[string]ir.Span
	recordParts map[*ir.Record]int

	*frame
	pending    []*symbol // the declarations that are being resolved, outermost first
	inlined    int
	complaints int
}

func newChecker() *checker {
	c := &checker{
		spec:        &ir.Spec{MinNodes: 2, MaxNodes: 4, Channels: []*ir.Channel{{Name: ir.NetworkName}}},
		directives:  map[string]*syntax.Decl{},
		dropped:     map[string]ir.Span{},
		recordParts: map[*ir.Record]int{},
		frame:       newFrame(inConstant),
	}
	for space := range c.names {
		c.names[space] = map[string]*symbol{}
	}
	return c
}

// stopped unwinds the checker when going on would only take long or repeat an error.
type stopped struct{}

func (c *checker) check() {
	defer func() {
		if cause := recover(); cause != nil && cause != (stopped{}) {
			panic(cause)
		}
	}()
	c.merge()
	c.applyDirectives()
	for _, s := range c.symbols {
		c.declare(s)
	}
	for _, s := range c.symbols {
		c.need(s, s.name.Span)
		if s.variable != nil {
			c.initialValue(s)
		}
	}
	if d := c.directives["cost"]; d != nil {
		c.cost(d)
	}
	for _, d := range c.files[0].Decls {
		if d.Keyword == "expect" {
			c.expectation(d)
		}
	}
}

func (c *checker) report(at ir.Span, format string, args ...any) {
	c.errors.Add(at, format, args...)
	c.complain()
}

// complain counts a fault, reported or not, and stops when there are too many.
func (c *checker) complain() {
	if c.complaints++; c.errors.Full() || c.complaints > maxComplaints {
		panic(stopped{})
	}
}

func (c *checker) stop(at ir.Span, format string, args ...any) {
	c.report(at, format, args...)
	panic(stopped{})
}

// reject reports an error and gives an expression about which nothing more will be said.
func (c *checker) reject(at ir.Span, format string, args ...any) *ir.Expr {
	c.report(at, format, args...)
	return invalid(at)
}

// level is 0 for a place in the spec's own file, 1 for one in the file that it extends, and so on.
func (c *checker) level(at ir.Span) int { return slices.Index(c.spec.Files, at.File) }

// skipped reports whether a word stands in something that could not be parsed.
func (c *checker) skipped(word string) bool {
	return slices.ContainsFunc(c.files, func(file *syntax.File) bool { return file.Skipped[word] })
}

// unknown reports a name that is not declared as what it is used for.
func (c *checker) unknown(what string, name syntax.Word, candidates []string) {
	if c.skipped(name.Text) || c.errors.Has(name.Span) {
		c.complain()
		return
	}
	if at, dropped := c.dropped[name.Text]; dropped {
		c.report(name.Span, "`%s` is dropped at %s; drop or replace what uses it too", name.Text, at)
		return
	}
	c.report(name.Span, "unknown %s `%s`%s", what, name.Text, syntax.DidYouMean(name.Text, candidates))
}

// find looks up a name that must have been declared with one of the keywords. It reports any other, and gives nil.
func (c *checker) find(space namespace, what string, name syntax.Word, keywords ...string) *symbol {
	s := c.names[space][name.Text]
	switch {
	case s == nil:
		c.unknown(what, name, c.declaredAs(keywords...))
	case !slices.Contains(keywords, s.keyword):
		c.report(name.Span, "`%s` is %s, not %s", name.Text, article(s.keyword), article(what))
	case c.need(s, name.Span):
		return s
	}
	return nil
}

func (c *checker) declaredAs(keywords ...string) []string {
	var names []string
	for _, s := range c.symbols {
		if slices.Contains(keywords, s.keyword) {
			names = append(names, s.name.Text)
		}
	}
	return names
}

func keys[V any](m map[string]V) []string { return slices.Collect(maps.Keys(m)) }

// need resolves a declaration on its first use, so that their order means nothing. It is false in a cycle.
func (c *checker) need(s *symbol, at ir.Span) bool {
	if !s.resolved && !c.visit(s, at, func() { c.resolve(s) }) {
		return false
	}
	s.resolved = true
	if len(c.pending) > 0 {
		user := c.pending[len(c.pending)-1]
		user.chain = max(user.chain, s.chain+1)
		c.limitChain(user.chain, at)
	}
	return true
}

// visit runs work on behalf of a declaration, unless that is under way already.
func (c *checker) visit(s *symbol, at ir.Span, work func()) bool {
	if start := slices.Index(c.pending, s); start >= 0 {
		cycle := ""
		for _, link := range c.pending[start:] {
			cycle += link.name.Text + " -> "
		}
		c.report(at, "%s cannot depend on itself: %s%s", article(s.keyword), cycle, s.name.Text)
		return false
	}
	c.limitChain(len(c.pending), at)
	c.pending = append(c.pending, s)
	work()
	c.pending = c.pending[:len(c.pending)-1]
	return true
}

func (c *checker) limitChain(length int, at ir.Span) {
	if length > maxChain {
		c.stop(at, "more than %d declarations rest on one another here; shorten the chain", maxChain)
	}
}

// distinct reports each name that repeats an earlier one. Only _ may be repeated.
func (c *checker) distinct(names []syntax.Word) {
	seen := map[string]bool{}
	for _, name := range names {
		if seen[name.Text] && name.Text != "_" {
			c.report(name.Span, "`%s` stands twice in this list", name.Text)
		}
		seen[name.Text] = true
	}
}
