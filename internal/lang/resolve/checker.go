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
	maxServices   = 16
	maxChain      = 100       // declarations that each rest on the next
	maxExpanded   = 1_000_000 // operations in a declaration, with its defs written out
	maxInlined    = 200_000   // operations and statements in all the copies of procs
	maxTypeParts  = 1_000     // of a type, or a list of fields or parameters, with records written out
	maxComplaints = 200       // errors, with those that repeat or follow from another
)

// checker builds one spec. Once that has loaded without errors, nothing changes the checker again.
type checker struct {
	spec   *ir.Spec
	files  []*syntax.File // as the first of spec.Files, up to those of services
	errors syntax.Errors
	open   opener

	isService bool // its own implements properties and expect lines are left out

	// firstLanguage says that the spec has no declaration that the first version of the language lacked. Such a spec
	// may leave a name to its variant that has since become a word of the language.
	firstLanguage bool

	symbols     []*symbol // in the order of the spec
	names       [namespaces]map[string]*symbol
	directives  map[string]*syntax.Decl
	discards    map[string][]*symbol // by role and kind of message
	dropped     map[string]ir.Span
	recordParts map[*ir.Record]int
	uses        map[ir.Feature]ir.Span
	mentions    *[]Mention // nil unless an editor asks
	nodeNames   []string   // by number; only an expression about one instance may use them
	candidates  []Candidate

	*frame
	role       *ir.Role  // whose names are in scope
	pending    []*symbol // the declarations that are being resolved, outermost first
	inlined    int
	complaints int
}

func newChecker(open opener) *checker {
	c := &checker{
		spec:        &ir.Spec{MinNodes: 2, MaxNodes: 4, Channels: []*ir.Channel{{Name: ir.NetworkName}}},
		open:        open,
		directives:  map[string]*syntax.Decl{},
		discards:    map[string][]*symbol{},
		dropped:     map[string]ir.Span{},
		recordParts: map[*ir.Record]int{},
		uses:        map[ir.Feature]ir.Span{},
		frame:       newFrame(inConstant),
	}
	for space := range c.names {
		c.names[space] = map[string]*symbol{}
	}
	return c
}

// stopped unwinds the checker when going on would only take long or repeat an error.
type stopped struct{}

func (c *checker) untilStopped(work func()) {
	defer func() {
		if cause := recover(); cause != nil && cause != (stopped{}) {
			panic(cause)
		}
	}()
	work()
}

func (c *checker) check() {
	c.merge()
	c.applyDirectives()
	c.declareRoles()
	for _, s := range c.symbols {
		c.declare(s)
	}
	c.checkMemberNames()
	for _, s := range c.symbols {
		c.need(s, s.name.Span)
		if s.variable != nil {
			c.initialValue(s)
		}
	}
	c.spec.Init, _ = c.joinBlocks("init")
	c.environment()
	c.sizeByRoles()
	if d := c.directives["cost"]; d != nil {
		c.cost(d)
	}
	for _, d := range c.files[0].Decls {
		if d.Keyword == "expect" && !c.isService {
			c.expectation(d)
		}
	}
	for _, feature := range ir.Features() {
		if at, used := c.uses[feature]; used {
			c.spec.Uses = append(c.spec.Uses, ir.Use{Feature: feature, Span: at})
		}
	}
}

// use notes the first declaration that uses a feature.
func (c *checker) use(feature ir.Feature, at ir.Span) {
	if _, used := c.uses[feature]; !used {
		c.uses[feature] = at
	}
}

func (c *checker) report(at ir.Span, format string, args ...any) {
	c.errors.Add(at, format, args...)
	c.complain()
}

// complain counts a fault, reported or not, and stops when there are too many.
func (c *checker) complain() {
	c.complaints++
	if c.errors.Full() || c.complaints > maxComplaints {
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
	c.offer(what, name, candidates)
	if c.skipped(name.Text) || c.errors.Has(name.Span) {
		c.complain()
		return
	}
	if members := c.members(name.Text); len(members) > 0 && c.names[values][name.Text] == nil {
		c.report(name.Span, "`%s` belongs to %s, and can be named bare only there%s", name.Text, ownersOf(members), memberHint(members[0]))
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
	s := c.lookUp(space, name.Text)
	c.mention(name, s)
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

// lookUp finds a declaration of the role that is in scope, or else one outside any role. It may give nil.
func (c *checker) lookUp(space namespace, name string) *symbol {
	if c.role != nil {
		if s := c.names[space][qualified(c.role.Name, name)]; s != nil {
			return s
		}
	}
	return c.names[space][name]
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
	if !s.resolved {
		if !c.visit(s, at, func() { c.resolve(s) }) {
			return false
		}
		s.resolved = true
	}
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
