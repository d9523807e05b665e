package server

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/replay"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/traces"
)

// draft is an execution as the page shows it.
type draft struct {
	*execution.Execution
	film     *page.Film
	fittedTo *ir.Spec // the version of the user's spec for which it was made
	opened   bool     // its instance comes from a trace file, and not from the command line
	foreign  bool     // it runs on the spec inside that file, which is another protocol
	notice   string
	left     int // the state in which the user left it

	// The rest is set only until the user takes a step of their own.

	// script holds the steps that were asked for, those that the spec does not allow too. A later edit may allow them.
	script   *script
	verbatim bool         // the execution is just what the script's file says
	property *ir.Property // what the execution violates or is a witness of, or nil
	ending   *page.Ending
}

// script is an execution apart from any version of the spec. A tab keeps one as its backup.
type script struct {
	Trace    *tracefile.Trace
	File     bool // Trace is a whole trace file
	Opened   bool // as in a draft
	Anywhere bool // its first state need not be an initial one
}

func scriptOfFile(t *tracefile.Trace) *script {
	return &script{Trace: t, File: true, Opened: true, Anywhere: t.Kind == tracefile.Induction}
}

func (d *draft) asScript() *script {
	if d.script != nil {
		return d.script
	}
	return &script{
		Trace:    trace.Encode(d.Execution, tracefile.Execution),
		Opened:   d.opened,
		Anywhere: claim.CheckStart(d.Execution) != nil,
	}
}

// asTrace returns the trace to save.
func (d *draft) asTrace() (*traces.Trace, error) {
	switch {
	case d.verbatim:
		return traced.Public(d.script.Trace), nil
	case d.property != nil:
		return traced.Certify(d.Execution, d.property)
	case claim.CheckStart(d.Execution) != nil:
		return nil, errors.New("these steps cannot be saved, because they do not start in an initial state")
	}
	return traced.Record(d.Execution, traces.Execution)
}

func (s *Session) newDraft(e *execution.Execution) draft {
	return draft{Execution: e, film: page.NewFilm(e), fittedTo: s.spec}
}

// refit moves a draft to the spec as it is now. If not even its first state is left, the session begins anew.
func (s *Session) refit(ctx context.Context, old draft) (draft, error) {
	wanted := old.asScript()
	if len(wanted.Trace.Steps) == 0 && !wanted.Opened && !s.hasNodesOf(wanted.Trace) {
		return s.begin()
	}
	return s.fit(ctx, wanted)
}

// fit takes as many of a script's steps on the user's spec as it allows. Only a trace of another protocol, which the
// spec cannot follow to its end, runs on the spec that it holds.
func (s *Session) fit(ctx context.Context, wanted *script) (draft, error) {
	if err := trace.CheckShape(wanted.Trace); err != nil {
		return draft{}, err
	}
	own, err := codec.Spec(wanted.Trace)
	if err != nil {
		return draft{}, err
	}
	d, unfit := s.follow(ctx, wanted, s.spec, sameFiles(own.Files, s.spec.Files))
	fits := unfit == nil && len(d.Steps) == len(wanted.Trace.Steps) && len(d.Steps) > 0
	if !fits && wanted.Opened && !isVersionOf(own, s.spec) {
		d, err = s.follow(ctx, wanted, own, true)
		d.foreign = true
		return d, err
	}
	if unfit == nil {
		return d, nil
	}
	if sameFiles(own.Files, s.spec.Files) && wanted.File {
		return draft{}, unfit // the file contradicts itself
	}
	d, err = s.begin()
	d.script = wanted
	d.notice = fmt.Sprintf("No step was kept, because %v.", unfit)
	return d, err
}

// isVersionOf reports whether two specs have the same protocol or the same file.
func isVersionOf(a, b *ir.Spec) bool {
	return a.Name == b.Name || filepath.Base(a.Files[0].Name) == filepath.Base(b.Files[0].Name)
}

// follow takes a script's steps on a spec, and judges them again. The flag says that they were made on this very text.
func (s *Session) follow(ctx context.Context, wanted *script, spec *ir.Spec, unchanged bool) (draft, error) {
	t := wanted.Trace
	config, err := replay.Config(spec, t)
	if err != nil {
		return draft{}, err
	}
	var notice string
	asRecorded := wanted.File && unchanged
	switch asked, err := s.instance(); {
	case err != nil && !wanted.Opened:
		return draft{}, err
	case err != nil || spec != s.spec:
	case wanted.Opened:
		widened := allowFaultsOf(asked, &config)
		asRecorded = asRecorded && !widened
	case s.hasNodesOf(t):
		config = asked
	default:
		notice = "These steps keep the nodes that they were taken on. Restart goes to the new instance."
	}
	if asRecorded {
		return s.verbatim(wanted)
	}
	followed, err := replay.FollowOn(ctx, config, t, wanted.Anywhere)
	if err != nil {
		return draft{}, err
	}
	d := s.newDraft(followed.Execution)
	d.opened = wanted.Opened
	d.script = wanted
	if followed.Stopped != "" {
		kept := fmt.Sprintf("It allows %d of the %s.", len(d.Steps), text.Count(len(t.Steps), "step"))
		notice = lines(notice, kept, followed.Stopped)
	}
	if wanted.File && !unchanged {
		notice = lines(fmt.Sprintf("The trace was made from another spec. These are its steps on %s.", spec.Files[0].Name), notice)
	}
	d.notice = lines(notice, d.judgeAgain(t))
	return d, nil
}

// allowFaultsOf raises the budgets of a trace's instance to those that the command line gave, and reports whether any rose.
func allowFaultsOf(asked machine.Config, config *machine.Config) (widened bool) {
	wanted, err := machine.New(asked)
	if err != nil {
		return false
	}
	recorded, err := machine.New(*config)
	if err != nil {
		return false
	}
	config.Budgets = recorded.Budgets()
	for kind, budget := range wanted.Budgets() {
		if budget > config.Budgets[kind] {
			config.Budgets[kind] = budget
			widened = true
		}
	}
	return widened
}

// verbatim runs a trace file just as it is, on the text that it holds.
func (s *Session) verbatim(wanted *script) (draft, error) {
	e, property, err := trace.Run(wanted.Trace)
	if err != nil {
		return draft{}, err
	}
	d := s.newDraft(e)
	d.opened = true
	d.script = wanted
	d.verbatim = true
	d.ending, err = page.EndingOf(traces.Kind(wanted.Trace.Kind), e, property)
	return d, err
}

// judgeAgain gives the draft the verdict that its own spec has on a trace's property. If there is none, it says so.
func (d *draft) judgeAgain(t *tracefile.Trace) (notice string) {
	if t.Property == nil {
		return ""
	}
	property, err := trace.PropertyIn(t.Property, d.Machine.Spec)
	if err != nil {
		return fmt.Sprintf("They have no verdict: %v.", err)
	}
	whole := len(d.Steps) == len(t.Steps)
	if t.Loop != nil && whole && d.Last().Equal(d.State(*t.Loop)) {
		d.Loop = *t.Loop
	}
	d.ending, err = page.EndingOf(traces.Kind(t.Kind), d.Execution, property)
	if err == nil {
		d.property = property
		return ""
	}
	d.Loop = execution.NoLoop
	if errors.Is(err, page.ErrShowsNothing) {
		return fmt.Sprintf("As they stand, they show nothing about %s.", t.Property.Name)
	}
	return fmt.Sprintf("They have no verdict: %v.", err)
}

// instance returns what the command line asks for, of the spec as it is now.
func (s *Session) instance() (machine.Config, error) {
	if s.subject.Trace != nil {
		if config, err := replay.Config(s.spec, traced.File(s.subject.Trace)); err == nil {
			return config, nil
		}
	}
	return s.subject.Instance(s.spec)
}

// hasNodesOf reports whether the instance of the command line has the nodes, the edges and the root of a trace.
func (s *Session) hasNodesOf(t *tracefile.Trace) bool {
	asked, err := s.instance()
	if err != nil {
		return false
	}
	recorded, err := replay.Config(s.spec, t)
	return err == nil && asked.Roots[0] == recorded.Roots[0] &&
		slices.Equal(asked.Graph.Names, recorded.Graph.Names) && slices.Equal(asked.Graph.Edges(), recorded.Graph.Edges())
}

// lines joins those of the texts that are not empty.
func lines(texts ...string) string {
	return strings.Join(slices.DeleteFunc(texts, func(line string) bool { return line == "" }), "\n")
}

// newMachine prepares an instance whose states hold every ghost, so that the page can judge every invariant.
func newMachine(config machine.Config) (*machine.Machine, error) {
	config.AllGhosts = true
	return machine.New(config)
}
