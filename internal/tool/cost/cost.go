// Package cost gives the exact costs of a spec's serial executions, in which each request runs to its end before
// the next begins. They form a graph of quiet states: the amortized cost is its greatest cycle mean, and the mean cost
// is that of a random walk on it.
package cost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// DefaultMaxStates ends the search of a spec whose quiet states have no end.
const DefaultMaxStates = 3_000_000

// meaningless lists the features under which a request has no cost of its own. With the first three, the environment
// decides how many messages it takes, or it never ends. Nodes that share a variable talk without messages.
var meaningless = []ir.Feature{ir.LossyChannel, ir.DuplicatingChannel, ir.SetChannel, ir.GlobalVariable}

// refuse is the same for what the command line can change.
func refuse(m *machine.Machine) error {
	if m.Budget(machine.Crash) > 0 {
		refusal := cmp.Or(m.Spec.Refuse("cost", ir.Crashing), errors.New("cost cannot take crashes"))
		return fmt.Errorf("%w; --crash 0 gives the costs of runs without any", refusal)
	}
	if m.Channels[0].IsSet() {
		return errors.New("cost cannot take --network set, in which a request never ends")
	}
	return nil
}

// Options say what to measure. Request and Grant are needed, and Rules finds them.
type Options struct {
	Request, Grant *ir.Rule
	Scope          model.Scope
	Network        *topology.Network // if set, it gives the one instance, and a distance to each message
	Finite         bool              // with a Network: hold each finite sequence of requests to the bound, and not just the long run
	NoSymmetry     bool

	MaxStates, MaxMemory int64 // for each instance; zero means the default
	Progress             func(invariants.Progress)
}

// Rules finds the request and the grant by name. For a name that is empty it takes the rule of the cost line, or else
// of the serializable property.
func Rules(spec *ir.Spec, requestName, grantName string) (request, grant *ir.Rule, err error) {
	type pair struct{ request, grant string }
	var pairs []pair
	for _, p := range spec.Properties {
		if p.Kind == ir.Serializable && cmp.Or(requestName, p.Request.Name) == p.Request.Name {
			pairs = append(pairs, pair{p.Request.Name, cmp.Or(grantName, p.Grant.Name)})
		}
	}
	pairs = slices.Compact(pairs)
	switch {
	case requestName != "" && grantName != "":
	case spec.Request != nil && cmp.Or(requestName, spec.Request.Name) == spec.Request.Name:
		requestName = spec.Request.Name
		grantName = cmp.Or(grantName, spec.Grant.Name)
	case len(pairs) == 1:
		requestName = pairs[0].request
		grantName = pairs[0].grant
	default:
		return nil, nil, fmt.Errorf("%s has no cost line and no one serializable property that names the rules; "+
			"give --request RULE and --grant RULE", spec.Name)
	}
	if request, err = findRule(spec, "--request", requestName); err != nil {
		return nil, nil, err
	}
	if request.Kind != ir.Input {
		return nil, nil, fmt.Errorf("--request: %s is not an input", request.Name)
	}
	grant, err = findRule(spec, "--grant", grantName)
	return request, grant, err
}

func findRule(spec *ir.Spec, flag, name string) (*ir.Rule, error) {
	if rule := spec.Rule(name); rule != nil {
		return rule, nil
	}
	var names []string
	for _, rule := range spec.Rules {
		names = append(names, rule.Name)
	}
	if near := text.Nearest(name, names); near != "" {
		return nil, fmt.Errorf("%s: %s has no rule %q; did you mean %s?", flag, spec.Name, name, near)
	}
	return nil, fmt.Errorf("%s: %s has no rule %q; its rules are %v", flag, spec.Name, name, names)
}

// Measure works out the costs of each instance. An error is a mistake in the spec or the options: the end of a budget
// gives a partial report.
func Measure(ctx context.Context, spec *ir.Spec, options Options) (*Report, error) {
	options.MaxStates = cmp.Or(options.MaxStates, DefaultMaxStates)
	options.MaxMemory = cmp.Or(options.MaxMemory, memory.Default())
	if options.Finite && options.Network == nil {
		return nil, errors.New("--finite needs --graph, whose distances give the ratio")
	}
	if err := spec.Refuse("cost", meaningless...); err != nil {
		return nil, err
	}
	configs, notes, err := options.instances(spec)
	if err != nil {
		return nil, err
	}
	report := &Report{
		Format: reportFormat, Command: "cost", Verdict: invariants.Holds,
		Request: options.Request.Name, Grant: options.Grant.Name, Notes: notes,
	}
	status := invariants.Progress{Instances: len(configs), Spec: spec.Files[0].Name}
	for _, config := range configs {
		status.Instance++
		status.Nodes = config.Graph.Size()
		s := &search{Options: options, ctx: ctx, status: status}
		result, err := s.measure(config)
		if mistake, ok := errors.AsType[specError](err); ok {
			return nil, mistake.error
		}
		report.Instances = append(report.Instances, result)
		status.RunStates += int64(result.States)
		if result.Verdict != invariants.Holds && report.Verdict != invariants.Violated {
			report.Verdict = result.Verdict
		}
		if err != nil {
			report.Stopped = err.Error()
			break
		}
	}
	return report, nil
}

// measure returns an error, with the figures so far, if the run must stop.
func (s *search) measure(config machine.Config) (*Instance, error) {
	m, err := machine.New(config)
	if err == nil {
		err = refuse(m)
	}
	if err != nil {
		return nil, specError{err}
	}
	s.runner = m.NewRunner()
	s.runner.StopWhen(func() bool { return s.ctx.Err() != nil })
	result := &Instance{
		Spec: s.status.Spec, Nodes: m.Size, Verdict: invariants.Unknown,
		Exact: map[string]string{}, Reasons: map[string]string{},
	}
	if config.Spec.Topology == ir.Tree {
		result.Tree = config.Graph.String()
	}
	if s.Network != nil {
		s.metric = newMetric(s.Network)
		result.Tree = s.metric.tree.String()
		result.Weighted = s.metric.promise()
	}
	if s.Finite {
		result.Finite = &Finite{}
	}
	s.stateKey, result.Symmetry = s.stateKeys(m)
	err = s.build()
	result.States = s.found.Len()
	result.Transitions = len(s.edges)
	result.Complete = err == nil
	if err == nil {
		err = s.fill(result)
	}
	return result, s.conclude(result, err)
}

// conclude settles a result after the error, if any, that ended its work. It returns the error if the run must stop.
func (s *search) conclude(result *Instance, err error) error {
	if err == nil {
		result.settle("")
		return nil
	}
	fault, faulted := errors.AsType[*eval.Fault](err)
	if faulted && fault.Stopped {
		err = context.Cause(s.ctx)
		faulted = false
	}
	reason := err.Error()
	if faulted && !fault.Limit {
		result.Verdict = invariants.Violated
		result.faulted = true
		reason = "a step faults: " + reason
	}
	if _, meaningless := errors.AsType[noFigure](err); meaningless || faulted {
		if request, ok := errors.AsType[*requestError](err); ok {
			reason = "in " + s.request(request.during) + ", " + reason
		}
		err = nil
	}
	result.settle(reason)
	return err
}
