package mutate

import (
	"cmp"
	"context"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// Unless the user gives the sizes, they end before the first at which the spec has more than quickStates, counted
// without symmetry, since that is what a test for equivalence walks through. Many bugs need three nodes, so that size
// is always kept.
const (
	quickStates = 200_000
	keptNodes   = 3
)

// baseline is what is known of the spec itself. It does not change once it is measured.
type baseline struct {
	spec    *ir.Spec
	check   invariants.Options // has the sizes to try, and the properties that hold of the spec there
	configs []machine.Config   // the spec's instances of those sizes
	states  map[int]int64      // by size, the most that one search of the spec took

	properties []Property
	warnings   []invariants.Warning
	notes      []string
	stopped    string // why the spec itself could not be checked
}

// measure checks the spec itself, and chooses the sizes and the properties by which to judge its mutants.
func measure(ctx context.Context, spec *model.Spec, check invariants.Options) (*baseline, error) {
	b := &baseline{spec: ir.Unseal(spec), check: check, states: map[int]int64{}}
	b.check.KeepGoing = true
	b.check.Progress = nil
	if err := b.chooseSizes(ctx, spec); err != nil {
		return nil, err
	}
	run, err := invariants.Check(ctx, spec, b.check)
	if err != nil {
		return nil, err
	}
	b.warnings = run.Warnings
	for _, instance := range run.Instances {
		b.states[instance.Nodes] = max(b.states[instance.Nodes], instance.States, instance.SerialStates, instance.ServiceStates)
	}
	switch wellFormed := run.Property(ir.WellFormed); {
	case wellFormed.Verdict == invariants.Violated:
		return nil, fmt.Errorf("%s violates %s before any bug is planted; run check, and mend that first", run.Specs[0].Name, ir.WellFormed)
	case wellFormed.Verdict != invariants.Holds || run.Stopped != "":
		b.stopped = "the spec itself was not decided: " + cmp.Or(run.Stopped, wellFormed.Reason)
		return b, nil
	}
	b.configs, _, err = plan.Instances(b.check.Scope, b.spec, b.chooseProperties(run))
	return b, err
}

// chooseSizes fixes the sizes of the scope.
func (b *baseline) chooseSizes(ctx context.Context, spec *model.Spec) error {
	sizes, _, err := plan.Sampler(b.check.Scope, b.spec, nil)
	if err != nil {
		return err
	}
	if b.check.MinNodes != 0 || b.check.MaxNodes != 0 || len(sizes) == 1 {
		return nil
	}
	b.check.MinNodes = sizes[0]
	b.check.MaxNodes = sizes[0]
	for _, size := range sizes[1:] {
		if size > keptNodes && !b.isQuick(ctx, spec, size) {
			b.notes = append(b.notes, fmt.Sprintf("sizes above %d are left out to save time; --nodes chooses others", b.check.MaxNodes))
			break
		}
		b.check.MaxNodes = size
	}
	return nil
}

func (b *baseline) isQuick(ctx context.Context, spec *model.Spec, size int) bool {
	probe := b.check
	probe.MinNodes = size
	probe.MaxNodes = size
	probe.MaxStates = min(quickStates, cmp.Or(b.check.MaxStates, quickStates))
	probe.Properties = []string{ir.WellFormed}
	run, err := invariants.Check(ctx, spec, probe)
	if err != nil {
		return false // such as too many trees
	}
	states := new(big.Int)
	for _, instance := range run.Instances {
		states.Add(states, new(big.Int).Mul(big.NewInt(instance.States), instance.Symmetry))
	}
	return run.Verdict != invariants.Unknown && states.Cmp(big.NewInt(quickStates)) <= 0
}

// chooseProperties keeps those that hold: one that the spec itself fails would catch every mutant.
func (b *baseline) chooseProperties(run *invariants.Report) []*ir.Property {
	var kept []*ir.Property
	var left []string
	b.check.Properties = nil
	for _, result := range run.Specs[0].Properties {
		if result.Verdict != invariants.Holds {
			left = append(left, fmt.Sprintf("%s (%s)", result.Name, whyLeftOut(result)))
			continue
		}
		b.check.Properties = append(b.check.Properties, result.Name)
		if result.Name != ir.WellFormed {
			kept = append(kept, b.spec.Property(result.Name))
			b.properties = append(b.properties, Property{Name: result.Name, Kind: result.Kind, Place: result.Place})
		}
	}
	if len(left) > 0 {
		b.notes = append(b.notes, "left out, as not holding of the spec itself at these sizes: "+strings.Join(text.Abridged(left), ", "))
	}
	return kept
}

// whyLeftOut gives the cause of an unknown verdict, since a larger budget may then bring the property back.
func whyLeftOut(result invariants.PropertyResult) string {
	if result.Verdict == invariants.Unknown {
		return "unknown: " + result.Reason
	}
	return string(result.Verdict)
}

// sizes returns the smallest and the largest.
func (b *baseline) sizes() (least, most int) {
	return b.configs[0].Graph.Size(), b.configs[len(b.configs)-1].Graph.Size()
}

func (b *baseline) describe(report *Report) {
	report.MinNodes, report.MaxNodes = b.sizes()
	report.Properties = append(report.Properties, b.properties...)
	report.Notes = slices.Clone(b.notes)
}
