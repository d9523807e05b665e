// Package conform decides whether the log of an implementation is an execution of a spec.
//
// An explanation of a log is an execution whose steps agree with all that the log's lines say. One log is followed
// line by line, with every state that it can have led to. Several logs have no common clock, and are interleaved by a
// depth-first search that tries only one order of steps that commute. docs/conform.md describes the format.
package conform

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/model"
)

// Options direct a run. What the scope leaves open is worked out from the logs, or searched.
type Options struct {
	model.Scope
	Names      []string // of the nodes, in the order of their numbers
	Properties []string // none means every invariant and step property
	Strict     bool     // a warning makes the verdict unknown

	MaxStates int64 // for the whole run; 0 for no limit
	MaxMemory int64 // in bytes; 0 for most of what the machine allows

	Progress func(nodes, matched int, states int64) // if set, it is called now and then
}

// run is one call of Check.
type run struct {
	Options
	spec       *ir.Spec
	logs       []Log
	properties []*ir.Property
	budget     *budget
	survey     *survey
	instances  int // how many there are to try
}

// attempt is what came of one instance.
type attempt struct {
	*finding
	matcher *matcher
	decoder *decoder
	err     error // in the logs, or a stopped
}

// Check decides whether the logs, of which there is at least one, are an execution of the spec. An error is a fault
// in the input: a search that a budget or the context ends gives a report.
func Check(ctx context.Context, spec *ir.Spec, logs []Log, options Options) (*Report, error) {
	r := &run{Options: options, spec: spec, logs: logs, budget: newBudget(ctx, options)}
	best := r.search()
	if _, ended := errors.AsType[stopped](best.err); best.err != nil && !ended {
		return nil, best.err
	}
	return r.report(best)
}

// search returns the first attempt that conforms or is stopped or, failing that, the one that came furthest.
func (r *run) search() attempt {
	bySize, err := r.plan()
	if err != nil {
		return attempt{finding: &finding{}, err: err}
	}
	var best, limited attempt
	for _, configs := range bySize {
		var shared reading
		for _, config := range configs {
			a := r.try(config, &shared)
			if _, ended := errors.AsType[stopped](a.err); ended || a.outcome == Conforms {
				return a
			}
			if a.err == nil && a.matcher.limit != nil {
				limited, limited.err = a, stopped(a.matcher.limit.Error())
			}
			if best.finding == nil || a.reach() > best.reach() {
				best = a
			}
			if a.err != nil && a.trail == nil {
				break // no instance of this size can read the logs
			}
		}
	}
	if limited.finding != nil && best.err == nil {
		return limited
	}
	return best
}

// reach orders failed attempts. A line that one size of instance cannot read may be fine for another.
func (a attempt) reach() int {
	if a.err != nil {
		return 2*a.matched() - 1
	}
	return 2 * a.matched()
}

func (r *run) plan() (bySize [][]machine.Config, err error) {
	if r.properties, err = selectProperties(r.spec, r.Properties); err != nil {
		return nil, err
	}
	if r.survey, err = surveyLogs(r.spec, r.logs, r.openSize(), r.budget); err != nil {
		return nil, err
	}
	bySize, err = r.Options.instances(r.spec, r.survey.nodes)
	for _, configs := range bySize {
		r.instances += len(configs)
	}
	return bySize, err
}

// reading is the part of the logs that is held in memory. It serves all instances of one size.
type reading struct {
	decoder  *decoder
	initials []*entry
	logs     [][]*entry // if there are several
}

func (r *run) try(config machine.Config, read *reading) (a attempt) {
	a.finding = &finding{}
	if a.matcher, a.err = r.newMatcher(config); a.err != nil {
		return a
	}
	if read.decoder == nil {
		if *read, a.err = r.read(a.matcher.Machine); a.err != nil {
			return a
		}
	}
	a.decoder = read.decoder
	var contradicted *entry
	switch contradicted, a.err = a.matcher.begin(read.initials); {
	case a.err != nil:
	case contradicted != nil:
		a.finding = &finding{outcome: Mismatch, stuck: []*entry{contradicted}}
	case len(r.logs) > 1:
		a.finding, a.err = newInterleaver(a.matcher, read.logs).decide()
	default:
		a.finding, a.err = a.matcher.decideOrdered(func(yield func(*entry, error) bool) {
			a.decoder.skipped = 0
			a.decoder.entries(r.logs[0], r.budget)(yield)
		})
	}
	return a
}

// newMatcher leaves the bounds out of the machine: they keep a search finite, and a real system owes them nothing.
func (r *run) newMatcher(config machine.Config) (*matcher, error) {
	unbounded := *r.spec
	unbounded.Bounds = nil
	config.Spec, config.Properties = &unbounded, slices.Clone(r.properties)
	for _, bound := range r.spec.Bounds {
		config.Properties = append(config.Properties, &ir.Property{Kind: ir.Invariant, Cond: bound.Cond}) // for its ghosts
	}
	m, err := machine.New(config)
	if err != nil {
		return nil, err
	}
	return &matcher{Runner: m.NewRunner(), budget: r.budget, properties: r.properties, bounds: r.spec.Bounds}, nil
}

func (r *run) read(m *machine.Machine) (reading, error) {
	read := reading{decoder: newDecoder(m)}
	for _, l := range r.survey.initials {
		e, err := read.decoder.decode(l)
		if err != nil {
			return read, err
		}
		read.initials = append(read.initials, e)
	}
	if len(r.logs) == 1 {
		return read, nil
	}
	type owner struct {
		log   int
		first Place
	}
	owners := map[int]owner{}
	for i, log := range r.logs {
		var steps []*entry
		for e, err := range read.decoder.entries(log, r.budget) {
			if err != nil {
				return read, err
			}
			if e.rule == nil {
				continue
			}
			if other, known := owners[e.node]; !known {
				owners[e.node] = owner{i, e.Place}
			} else if other.log != i {
				return read, fmt.Errorf("%s: node %s also has a step at %s; put all of a node's steps in one file, in their order",
					e.Place, m.Graph.Names[e.node], other.first)
			}
			steps = append(steps, e)
		}
		if len(steps) > 0 {
			read.logs = append(read.logs, steps)
		}
	}
	return read, nil
}

// begin works out the initial values that the log allows. It returns the first entry that leaves none.
func (m *matcher) begin(initials []*entry) (contradicted *entry, err error) {
	start, err := m.Start(m.Config.Roots[0])
	if err != nil {
		return nil, err
	}
	m.start = make([][][]value.Value, m.Size)
	for node := range m.Size {
		for _, v := range m.Spec.Vars {
			options := start.Options(node, v.Index)
			if len(options) == 0 {
				return nil, fmt.Errorf("%s: %s has no initial value", v.Span, v.Name)
			}
			m.start[node] = append(m.start[node], options)
		}
	}
	for _, e := range initials {
		for _, g := range e.vars {
			if !slices.ContainsFunc(m.start[e.node][g.index], g.is) {
				return e, nil
			}
			m.start[e.node][g.index] = []value.Value{g.value}
		}
	}
	return nil, nil
}

func (g given) is(v value.Value) bool { return value.Equal(g.value, v) }
