package invariants

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/model"
)

// Options direct a run. The zero value checks every property at the spec's own sizes, on all cores.
type Options struct {
	model.Scope

	// Properties names those to decide; none means all. well_formed is always decided.
	Properties []string

	NoSymmetry bool // search every state, and not one for each orbit
	KeepGoing  bool // go on after a violation, until every property of every instance has a verdict
	Strict     bool // a warning, an empty shard or an unproved given makes the verdict unknown

	// Stats gives each instance of Check its [Stats], which otherwise only a search that a budget ended has.
	Stats bool

	Workers   int   // changes nothing but time; 0 for all cores
	MaxStates int64 // for each search; 0 for no limit
	MaxMemory int64 // in bytes; 0 for most of what the machine allows

	Shard Shard

	// WorkDir, if set, is where Check saves its progress, and goes on from that of an earlier run. A search for safety
	// also goes on there once it outgrows MaxMemory. Notify, if set, is told what becomes of a checkpoint.
	WorkDir string
	Notify  func(message string)

	// Progress, if set, is called now and then during the run, never concurrently.
	Progress func(Progress)
}

// Progress says how far a run has come.
type Progress struct {
	Instance, Instances int // the current one, from 1, and how many there are
	Spec, Tree          string
	Nodes               int
	States              int64 // of the current instance
	Depth               int
	RunStates           int64 // of all instances so far
	Memory              int64 // bytes of the budget in use
}

func (o *Options) validate() error {
	if o.Workers < 0 || o.MaxStates < 0 || o.MaxMemory < 0 {
		return errors.New("workers and budgets cannot be negative")
	}
	if o.Shard != (Shard{}) && (o.Shard.Index < 1 || o.Shard.Index > o.Shard.Count) {
		return fmt.Errorf("there is no shard %d of %d; shards count from 1", o.Shard.Index, o.Shard.Count)
	}
	return nil
}

// maxWorkers keeps a slip of the finger from costing memory.
const maxWorkers = 1024

func (o *Options) workers() int { return min(cmp.Or(o.Workers, runtime.GOMAXPROCS(0)), maxWorkers) }

func (o *Options) budget() *memory.Budget {
	if o.MaxMemory != 0 {
		return memory.ForProcess(o.MaxMemory)
	}
	return memory.ForProcess(memory.Default())
}

// newReport starts the report of a run with these options.
func (o *Options) newReport(command string) *Report {
	return &Report{
		Format:    reportFormat,
		Command:   command,
		Verdict:   Unknown,
		Settings:  Settings{Symmetry: !o.NoSymmetry, KeepGoing: o.KeepGoing, Strict: o.Strict, MaxStates: o.MaxStates},
		Shard:     o.Shard,
		Instances: []InstanceResult{},
	}
}

// takes reports whether the n-th piece of work, from 0, falls to the shard. Neighbours are alike in size,
// so they are dealt out in turn.
func (s Shard) takes(n int64) bool { return s.Count == 0 || n%int64(s.Count) == int64(s.Index-1) }

// knownProperties checks that some spec has each of the names.
func knownProperties(names []string, specs ...*ir.Spec) error {
	known := []string{ir.WellFormed}
	for _, spec := range specs {
		for _, property := range spec.Properties {
			known = append(known, property.Name)
		}
	}
	for _, name := range names {
		if slices.Contains(known, name) {
			continue
		}
		if near := text.Nearest(name, known); near != "" {
			return fmt.Errorf("unknown property %q; did you mean %s?", name, near)
		}
		return fmt.Errorf("unknown property %q; there are %s", name, strings.Join(known, ", "))
	}
	return nil
}

// selectProperties returns the spec's properties among the names, in the spec's order. No names means all
// but proofs.
func selectProperties(spec *ir.Spec, names []string) ([]*ir.Property, error) {
	var selected []*ir.Property
	for _, property := range spec.Properties {
		named := slices.Contains(names, property.Name)
		switch {
		case property.Kind == ir.Proof && named:
			return nil, fmt.Errorf("%s is a proof; use arrowcheck prove %s --property %[1]s", property.Name, specName(spec))
		case property.Kind != ir.Proof && (named || len(names) == 0):
			selected = append(selected, property)
		}
	}
	return selected, nil
}
