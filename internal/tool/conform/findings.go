package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim/judge"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// reporter puts an attempt into words.
type reporter struct {
	*Report
	run *run
	m   *matcher
}

func (r *run) report(a attempt) (*Report, error) {
	rep := reporter{run: r, m: a.matcher, Report: &Report{
		Format: reportFormat, Command: "conform", Spec: r.spec.Files[0].Name, Properties: []string{ir.WellFormed},
		Outcome: a.outcome, Verdict: invariants.Violated, Matched: a.matched(), States: r.budget.states,
	}}
	for _, log := range r.logs {
		rep.Logs = append(rep.Logs, log.Name)
	}
	for _, property := range r.properties {
		rep.Properties = append(rep.Properties, property.Name)
	}
	if a.decoder != nil {
		rep.Skipped, rep.Warnings, rep.Instance = a.decoder.skipped, a.decoder.warnings, r.describeInstance(a.matcher.Machine)
	}
	if a.err != nil {
		rep.Outcome, rep.Verdict, rep.Reason = Undecided, invariants.Unknown, a.err.Error()
	}
	if a.decoder == nil {
		return rep.Report, nil
	}
	rep.noteInstance()
	err := rep.explain(a.finding)
	if rep.Outcome == Conforms {
		rep.Verdict = invariants.Holds
		if r.Strict && len(rep.Warnings) > 0 {
			rep.Verdict, rep.Reason = invariants.Unknown, "there is a warning, and --strict is set"
		}
	}
	return rep.Report, err
}

func (r *run) describeInstance(m *machine.Machine) *Instance {
	config := m.Config
	in := &Instance{
		Nodes: m.Size, Root: m.Graph.Names[config.Roots[0]], Network: "unordered", Constants: r.Set,
		Lose: config.Lose, Duplicate: config.Duplicate,
	}
	if config.Fifo {
		in.Network = "fifo"
	}
	if r.spec.Topology == ir.Tree {
		in.Tree = m.Graph.String()
	}
	return in
}

func (r reporter) notef(format string, args ...any) {
	r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
}

func (r reporter) warnf(format string, args ...any) {
	r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...))
}

func (r reporter) noteInstance() {
	var missing []string
	if r.run.openTree(r.run.spec) {
		missing = append(missing, "--tree")
	}
	if r.run.openSize() {
		missing = append(missing, "--nodes")
	}
	flags := strings.Join(missing, " and ")
	switch {
	case r.Outcome == Conforms && flags != "":
		r.notef("this is the first instance that fits; to check against the one that ran, give %s", flags)
	case r.Outcome == Undecided:
	case r.Outcome != Conforms && flags != "":
		r.notef("of %s tried, this one fits best; if the system was another, give %s", text.Count(r.run.instances, "instance"), flags)
	case r.Outcome != Conforms && r.run.instances > 1:
		r.notef("of %s tried, this one fits best", text.Count(r.run.instances, "instance"))
	}
}

func (r reporter) explain(f *finding) error {
	if r.Outcome == Mismatch {
		return r.explainMismatch(f)
	}
	if r.Outcome == Conforms {
		r.noteExcursion(f.trail)
		if s := f.trail.state; s.Lost+s.Duplicated > 0 {
			r.notef("the explanation has the network lose %d and duplicate %d", s.Lost, s.Duplicated)
		}
	}
	if f.broken == nil {
		return nil
	}
	if err := r.explainViolation(f.broken); err != nil {
		return err
	}
	switch at := f.broken.at.lastEntry(); {
	case r.Outcome == Conforms:
		r.warnf("%s on another explanation of the log; the log does not say which one happened", r.Violation.Headline())
	case r.Outcome == Undecided:
		r.warnf("%s on the explanation that was found; the search for one without a violation did not end", r.Violation.Headline())
	case len(r.Logs) > 1:
		r.notef("every other order of the steps that explains the logs violates a property too")
	case f.until != nil && (at == nil || at.Place != f.until.Place):
		r.notef("an explanation without a violation lasts until %s, but none gets past that line", f.until.Place)
	}
	return nil
}

func (r reporter) noteExcursion(t *trail) {
	if t.beyond == nil {
		return
	}
	where := "from the start"
	if t.beyond.at != nil {
		where = "at " + t.beyond.at.String()
	}
	r.notef("the execution is outside the bound %s %s, and so beyond what check explores", t.beyond.bound.Name, where)
}

func (r reporter) explainMismatch(f *finding) error {
	if f.trail == nil {
		r.Mismatches = []Miss{r.describeMiss(r.m.diagnose(nil, f.stuck[0], nil))}
		return nil
	}
	for _, t := range slices.Concat([]*trail{f.trail}, f.others) {
		for _, e := range f.stuck {
			if broken := r.m.faulting(t, e); broken != nil {
				r.Outcome = Violation
				if len(r.run.spec.Consts) > 0 {
					r.notef("if the system has only outgrown a range that a constant sets, raise that with --set")
				}
				return r.explainViolation(broken)
			}
		}
	}
	misses := r.m.misses(f)
	for _, miss := range misses {
		r.Mismatches = append(r.Mismatches, r.describeMiss(miss))
	}
	if len(f.others) > 0 {
		r.notef("the lines before have %d explanations; this one comes closest", len(f.others)+1)
	}
	r.Recent = r.recent(misses[0].trail)
	return r.record(misses[0].trail, func(e *execution.Execution) (*traces.Trace, error) { return traced.Record(e, traces.Execution) })
}

func (r reporter) describeMiss(miss miss) Miss {
	m, e := r.m, miss.entry
	described := Miss{Place: e.Place, Node: m.Graph.Names[e.node], Says: m.describeEntry(e), Reason: miss.reason, Allowed: []string{}}
	if miss.trail != nil {
		described.State = execution.Values(m.Machine, miss.trail.state.Nodes[e.node])
		described.Allowed = append(described.Allowed, m.allowed(miss.trail.state, e.node)...)
	}
	return described
}

func (r reporter) explainViolation(v *violation) error {
	// One step shows any of these violations, however much of the past is forgotten.
	last := r.execution(v.at.last(1))
	found, err := judge.Decide(last, v.property)
	if err != nil || found == nil {
		return fmt.Errorf("a violation that the search found could not be confirmed: %v", err) //nolint:errorlint // it may be nil
	}
	r.Violation = &Failure{Property: ir.WellFormed, Reason: judge.Explain(last, v.property, found).Lines}
	if v.property != nil {
		r.Violation.Property, r.Violation.Text = v.property.Name, v.property.Text
	}
	if e := v.at.lastEntry(); e != nil {
		r.Violation.Place = e.Place
	}
	if r.Outcome == Violation {
		r.noteExcursion(v.at)
	}
	r.Recent = r.recent(v.at)
	return r.record(v.at, func(e *execution.Execution) (*traces.Trace, error) { return traced.Certify(e, v.property) })
}

func (r reporter) recent(t *trail) (steps []Step) {
	for _, link := range t.last(recentSteps)[1:] {
		step := Step{Node: r.m.Graph.Names[link.step.Node], Text: r.m.describeStep(link.prev.state, link.step)}
		if link.entry != nil {
			step.Place = link.entry.Place
		}
		steps = append(steps, step)
	}
	return steps
}

func (r reporter) execution(prefixes []*trail) *execution.Execution {
	e := &execution.Execution{Machine: r.m.Machine, Root: r.m.Config.Roots[0], Initial: prefixes[0].state, Loop: execution.NoLoop}
	for _, link := range prefixes[1:] {
		e.Steps = append(e.Steps, link.step)
	}
	return e
}

// record makes the report's trace, if the trail is not too long for one.
func (r reporter) record(t *trail, encode func(*execution.Execution) (*traces.Trace, error)) (err error) {
	if t = t.shortened(maxTrail(r.m.Size) + 1); t.partial {
		r.notef("there is no trace, because the execution is too long to keep: it has %s", text.Count(t.length+t.omitted, "step"))
		return nil
	}
	if t.omitted > 0 {
		r.notef("the trace leaves out %s that only led back to an earlier state", text.Count(t.omitted, "step"))
	}
	prefixes := t.last(t.length)
	e := r.execution(prefixes)
	if r.leavesBound(prefixes) {
		if e.Machine, err = r.unboundedOnPaper(); err != nil {
			return err
		}
		r.notef("the trace leaves a bound, so it holds the spec with its bounds lifted")
	}
	r.Trace, err = encode(e)
	return err
}

func (r reporter) leavesBound(prefixes []*trail) bool {
	return slices.ContainsFunc(r.m.bounds, func(bound *ir.Bound) bool {
		return slices.ContainsFunc(prefixes, func(t *trail) bool {
			inside, _ := r.m.Test(bound.Cond, t.state)
			return !inside
		})
	})
}

// unboundedOnPaper returns the machine with one more spec file, which lifts the bounds. A trace holds its spec's text,
// and must be an execution of that.
func (r reporter) unboundedOnPaper() (*machine.Machine, error) {
	spec := *r.m.Spec
	source := "extends \"bounded.ioa\"\n"
	for _, bound := range r.m.bounds {
		source += "bound " + bound.Name + ": true\n"
	}
	name := strings.TrimSuffix(spec.Files[0].Name, ".ioa") + "-unbounded.ioa"
	spec.Files = slices.Concat([]*ir.File{{Name: name, Text: source}}, spec.Files)
	if _, err := resolve.FromFiles(spec.Files); err != nil {
		return nil, fmt.Errorf("the bounds cannot be lifted for the trace: %w", err)
	}
	config := r.m.Config
	config.Spec = &spec
	return machine.New(config)
}
