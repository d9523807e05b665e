package resolve

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// access is something that an expression reads, and that not every place may.
type access uint16

const (
	readsConstant access = 1 << iota
	readsTopology
	readsOwnVariable
	readsOtherNode
	readsNetwork
	readsSelf
	readsNextState
	readsGhost
	readsGlobal
	readsDown

	readsInstance = readsConstant | readsTopology
	readsState    = readsInstance | readsOtherNode | readsNetwork | readsGhost | readsGlobal | readsDown
	readsNode     = readsInstance | readsSelf | readsOwnVariable | readsGhost
)

// place is where an expression stands.
type place struct {
	name    string
	allowed access
	rule    string // why the rest is not allowed, and what to do
}

const (
	noSelf      = "there is no `self` here; say which node, as in `forall v in nodes: v.x`"
	ownNodeOnly = "it sees only its own node, so send a message or use a `global var`"
)

var (
	inSetting      = &place{"`with`", 0, "it may use only numbers and `N`"}
	inConstant     = &place{"a constant or a type", readsConstant, "it may use only numbers, `N` and constants"}
	inInitialValue = &place{"an initial value", readsConstant | readsTopology | readsSelf, "no variable or message exists yet"}
	inOverride     = &place{"a new value for a constant", 0, "it may use only numbers, enum values and `N`"}
	inGlobalValue  = &place{"a global's initial value", readsInstance, "it belongs to no node, and no variable or message exists yet"}
	inCrashes      = &place{"the set after `of`", readsInstance, "it must be the same in every state"}
	inInit         = &place{"`init`", readsNode, "it sees only its own node; `initially` can speak of the whole system"}
	inRule         = &place{"a rule", readsNode | readsGlobal, ownNodeOnly}
	inDiscard      = &place{"`discard`", readsNode | readsGlobal, "it sees only the message, its receiver and the global variables"}
	inInitially    = &place{"`initially`", readsState, noSelf}
	inQuery        = &place{"an expression about a state", readsState, noSelf}
	inTemporal     = &place{"a property", readsState, noSelf}
	inTemporalSet  = &place{"the set of a quantifier around a temporal operator", readsInstance,
		"it must be the same in every state, so move the quantifier inside the operator"}
	inLivenessSet = &place{"the set of a leading `forall`", readsInstance,
		"it covers both sides of `leadsto` and must be the same in every state, so put this one in parentheses"}
	inDef      = &place{"a def", readsState | readsNode, ""}
	inAssume   = &place{"`assume`", readsState | readsNode, ""}
	inBound    = &place{"a bound", readsState, noSelf}
	inProperty = &place{"a property", readsState, noSelf}
	inStep     = &place{"a `step` without `on`", readsState | readsNextState, noSelf}
	inStepOn   = &place{"a `step`", readsState | readsNode | readsNextState, ""}
)

// reading is one access, with the expression that makes it.
type reading struct {
	access access
	at     ir.Span
}

// frame is what the checker knows inside one declaration, or one copy of a proc.
type frame struct {
	place    *place
	locals   map[string]*ir.Local
	hidden   []hiddenLocal
	untyped  map[*ir.Local]func(use ir.Span) *ir.Expr // what stands for a local whose type each use settles
	renamed  map[string]ir.Span                       // names that the rule of a step property lost when it was replaced there
	readings []reading                                // the first of each kind
	size     int                                      // operations, with defs written out
	inAfter  bool

	ghost      *ir.Span // the first ghost that the present operand reads
	ghostGuard *ir.Span // the ghost that decides whether the present statement runs
	call       *ir.Span // the call that this copy of a proc is for
}

type hiddenLocal struct {
	name  string
	local *ir.Local
}

func newFrame(place *place) *frame {
	return &frame{place: place, locals: map[string]*ir.Local{}, untyped: map[*ir.Local]func(ir.Span) *ir.Expr{}}
}

func newLocal(name syntax.Word, t *ir.Type) *ir.Local {
	return &ir.Local{Name: name.Text, Span: name.Span, Type: t}
}

// enter starts a frame that sees only the given locals, and returns the function that ends it.
func (c *checker) enter(place *place, locals ...*ir.Local) (leave func()) {
	outer := c.frame
	c.frame = newFrame(place)
	for _, local := range locals {
		c.bind(local)
	}
	return func() { c.frame = outer }
}

func (c *checker) bind(local *ir.Local) {
	c.hidden = append(c.hidden, hiddenLocal{local.Name, c.locals[local.Name]})
	c.locals[local.Name] = local
	c.mentionLocal(syntax.Word{Text: local.Name, Span: local.Span}, local)
}

// scope returns a function that undoes the bindings made from now on.
func (f *frame) scope() (end func()) {
	mark := len(f.hidden)
	return func() {
		for ; len(f.hidden) > mark; f.hidden = f.hidden[:len(f.hidden)-1] {
			if last := f.hidden[len(f.hidden)-1]; last.local == nil {
				delete(f.locals, last.name)
			} else {
				f.locals[last.name] = last.local
			}
		}
	}
}

// read notes an access, and reports it if it is not allowed here.
func (c *checker) read(what access, at ir.Span) { c.readThrough(reading{what, at}, at) }

// readThrough is read for an access that may lie inside a def that is used at the given place.
func (c *checker) readThrough(r reading, at ir.Span) {
	if r.access == readsGhost {
		if c.ghost == nil {
			c.ghost = &at
		}
	} else if c.place.allowed&r.access == 0 {
		c.forbid(r, at)
	}
	for _, earlier := range c.readings {
		if earlier.access == r.access {
			return
		}
	}
	c.readings = append(c.readings, r)
}

func (c *checker) forbid(r reading, at ir.Span) {
	what := quote(r.at)
	advice := c.place.rule
	switch r.access {
	case readsOtherNode:
		what = "another node's variable, " + what
	case readsNetwork:
		what = "the network, " + what
	case readsOwnVariable:
		what = "the variable " + what
	case readsGlobal:
		what = "the global variable " + what
	case readsDown:
		if c.place == inRule {
			advice = "a node learns of a crash from a failure detector, such as `input suspect(v: node) assume v in down`"
		}
	default:
	}
	if r.at != at {
		what += fmt.Sprintf(" (through %s, at %s)", quote(at), r.at)
	}
	c.report(at, "%s cannot read %s; %s", c.place.name, what, advice)
}

// grow counts operations against the limits on size.
func (c *checker) grow(written, called int, at ir.Span) {
	c.size += written + called
	if c.size > maxExpanded {
		c.stop(at, "with its defs written out, this has more than %d operations", maxExpanded)
	}
	if c.call == nil {
		return
	}
	c.inlined += written
	if c.inlined > maxInlined {
		c.stop(*c.call, "with a copy for each call, the procs have more than %d operations", maxInlined)
	}
}

// ghostIn runs check, and returns the first ghost that it reads, or nil.
func (c *checker) ghostIn(check func()) *ir.Span {
	c.ghost = nil
	check()
	return c.ghost
}

// withoutGhosts runs check, and reports a ghost that it reads.
func (c *checker) withoutGhosts(purpose string, check func()) {
	if ghost := c.ghostIn(check); ghost != nil {
		c.report(*ghost, "%s depends on a ghost, so it cannot %s%s; ghosts flow only into ghosts", quote(*ghost), purpose, c.inCall())
	}
}

// unguarded reports a statement with a real effect if a ghost decides whether it runs.
func (c *checker) unguarded(effect string, at ir.Span) {
	if guard := c.ghostGuard; guard != nil {
		c.report(at, "%s cannot stand under an `if` on a ghost (%s, at %s); only ghosts may change there", effect, quote(*guard), *guard)
	}
}

func (f *frame) inCall() string {
	if f.call == nil {
		return ""
	}
	return fmt.Sprintf(" (in the call at %s)", *f.call)
}
