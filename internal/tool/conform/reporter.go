package conform

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/traces"
)

// reporter puts an attempt into words.
type reporter struct {
	*Report
	run     *run
	m       *matcher
	reading *reading
}

func (r *run) report(a attempt) (*Report, error) {
	report := &Report{
		Format: reportFormat, Command: "conform", Spec: r.spec.Files[0].Name, History: r.history, Properties: []string{},
		Outcome: a.outcome, Verdict: invariants.Violated, Matched: a.matched(), States: r.budget.states,
	}
	for _, log := range r.logs {
		report.Logs = append(report.Logs, log.Name)
	}
	if !r.history {
		report.Properties = append([]string{ir.WellFormed}, claim.Names(r.properties)...)
	}
	if a.err != nil {
		report.Outcome = Undecided
		report.Verdict = invariants.Unknown
		report.Reason = a.err.Error()
	}
	if a.reading == nil {
		return report, nil
	}
	report.Skipped = a.reading.decoder.Skipped
	report.Warnings = a.reading.decoder.Warnings
	report.Instance = r.describeInstance(a.matcher.Machine)

	rep := reporter{Report: report, run: r, m: a.matcher, reading: a.reading}
	rep.m.StopWhen(nil) // what was found is described in full, even after a signal
	rep.noteInstance()
	rep.noteNames()
	rep.noteKeysToLog()
	if a.doubt != "" {
		rep.warnf("%s", a.doubt)
	}
	err := rep.explain(a.finding)
	if report.Outcome == Conforms {
		report.Verdict = invariants.Holds
		if r.Strict && len(report.Warnings) > 0 {
			report.Verdict = invariants.Unknown
			report.Reason = "there is a warning, and --strict is set"
		}
	}
	return report, err
}

func (r *run) describeInstance(m *machine.Machine) *Instance {
	in := &Instance{
		Nodes: m.Size, Root: m.Graph.Names[m.Config.Roots[0]], Network: m.Config.Order().String(), Constants: r.Set,
		Lose: m.Budget(machine.Lose), Duplicate: m.Budget(machine.Duplicate), Crash: m.Budget(machine.Crash),
	}
	if len(m.Channels) > 1 || r.spec.Channels[0].HasOptions() {
		in.Channels = execution.DescribeChannels(m.Channels)
	}
	if r.spec.Topology == ir.Tree {
		in.Tree = m.Graph.String()
	}
	return in
}

// noteNames translates the log's names where the report shows steps, since roles name the nodes their own way.
func (r reporter) noteNames() {
	logged, shown := r.run.Names, r.m.Graph.Names
	if r.Outcome != Conforms && len(logged) > 0 && len(r.run.spec.Roles) > 0 && !slices.Equal(logged, shown) {
		r.notef("the nodes %s of the log are shown as %s", strings.Join(logged, ", "), strings.Join(shown, ", "))
	}
}

func (r reporter) noteKeysToLog() {
	if len(r.Logs) == 1 {
		return
	}
	if advice := keysToLog(r.reading.logs, r.States, r.Outcome == Undecided); advice != "" {
		r.notef("%s", advice)
	}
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
	if r.run.openSize(r.run.spec) {
		missing = append(missing, "--nodes")
	}
	flags := strings.Join(missing, " and ")
	switch {
	case r.Outcome == Conforms && flags != "":
		r.notef("this is the first instance that fits; to check against the one that ran, give %s", flags)
	case r.Outcome == Undecided:
	case r.Outcome != Conforms && flags != "" && r.run.instances == 1:
		r.notef("the instance is taken from the log; if the system was another, give %s", flags)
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
		r.noteFaults(f.trail.state)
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

func (r reporter) noteFaults(s *value.State) {
	if s.Lost+s.Duplicated > 0 {
		r.notef("the explanation has the network lose %d and duplicate %d", s.Lost, s.Duplicated)
	}
	if s.Crashed > 0 {
		r.notef("the explanation has %s", text.Count(s.Crashed, "crash"))
	}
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
		r.Mismatches = []Miss{r.describeMiss(miss{entry: f.stuck[0], reason: r.m.wrongStart(f.stuck[0])})}
		return nil
	}
	if r.History {
		return r.explainHistory(f)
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
	return r.record(misses[0].trail, asExecution)
}

// recentEvents is how many events of a history a report shows.
const recentEvents = 12

func (r reporter) explainHistory(f *finding) error {
	e := f.stuck[0]
	described := r.describeMiss(miss{entry: e, reason: r.m.unshowable(e)})
	described.Allowed = append(described.Allowed, r.m.allowedEvents(slices.Concat([]*trail{f.trail}, f.others), e.Node)...)
	r.Mismatches = []Miss{described}
	for _, shown := range r.reading.logs[0][max(0, r.Matched+1-recentEvents) : r.Matched+1] {
		r.Recent = append(r.Recent, Step{Place: shown.Place, Node: r.m.Graph.Names[shown.Node], Text: r.m.describeEmit(shown.Emits[0])})
	}
	return r.record(f.trail, asExecution)
}

func asExecution(e *execution.Execution) (*traces.Trace, error) {
	return traced.Record(e, traces.Execution)
}

func (r reporter) describeMiss(miss miss) Miss {
	m := r.m
	e := miss.entry
	described := Miss{Place: e.Place, Node: m.Graph.Names[e.Node], Says: m.describeEntry(e), Reason: miss.reason, Allowed: []string{}}
	if miss.trail != nil {
		state := miss.trail.state
		described.State = append(execution.Values(m.Machine, state.Nodes[e.Node]), execution.Globals(m.Machine, state)...)
		described.Allowed = append(described.Allowed, m.allowed(state, e.Node)...)
	}
	return described
}

func (r reporter) explainViolation(v *violation) error {
	reason, err := r.whyViolated(v)
	if err != nil {
		return err
	}
	r.Violation = &Failure{Property: v.property.Name, Reason: reason}
	if v.property != claim.WellFormed {
		r.Violation.Text = v.property.Text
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

// whyViolated needs only the last step, however much of the past is forgotten.
func (r reporter) whyViolated(v *violation) ([]string, error) {
	if v.property.Kind == ir.Implements {
		return r.m.whyRefused(v)
	}
	last := r.execution(v.at.last(1))
	found, err := claim.Decide(last, v.property)
	if err != nil || found == nil {
		return nil, errors.Join(errors.New("a violation that the search found could not be confirmed"), err)
	}
	lines := claim.Explain(last, v.property, found).Lines
	if rest, numbered := strings.CutPrefix(lines[0], "Step 1 "); numbered { // it is the first only of what was judged
		lines[0] = "The last step " + rest
	}
	return lines, nil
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
