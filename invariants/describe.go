package invariants

import (
	"crypto/sha256"
	"fmt"
	"math/big"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// newSpecResult describes a spec before its run. The configs are those of the whole run, whatever the shard.
func (r *Report) newSpecResult(spec *ir.Spec, selected []*ir.Property, configs []machine.Config) SpecResult {
	result := SpecResult{
		Name:    specName(spec),
		Text:    spec.Text,
		Bundled: spec.Files[0].Bundled,
		Total:   len(configs),
		Planned: len(configs),
	}
	for _, property := range r.reported(selected) {
		result.Properties = append(result.Properties, newPropertyResult(property))
	}
	for _, part := range partsOf(spec, selected) {
		result.Parts = append(result.Parts, part.Part)
	}

	digest := sha256.New()
	for _, file := range spec.Files {
		digest.Write([]byte(strconv.Quote(file.Text)))
	}
	result.Digest = fmt.Sprintf("%x", digest.Sum(nil))

	digest.Reset()
	for _, property := range selected {
		digest.Write([]byte(property.Name + ","))
	}
	for _, config := range configs {
		i := newInstanceResult(config)
		digest.Write(fmt.Appendln(nil, i.Nodes, i.Tree, i.Roots, i.Network, i.Constants, i.Lose, i.Duplicate))
		if i.Crash > 0 { // the digest of a run without crashes is as in earlier versions
			digest.Write(fmt.Appendln(nil, i.Crash))
		}
	}
	result.ScopeDigest = fmt.Sprintf("%x", digest.Sum(nil))
	return result
}

func specName(spec *ir.Spec) string { return spec.Files[0].Name }

// newInstanceResult describes an instance before its search.
func newInstanceResult(config machine.Config) InstanceResult {
	graph := config.Graph
	result := InstanceResult{
		Spec:      specName(config.Spec),
		Nodes:     graph.Size(),
		Network:   config.Order().String(),
		Lose:      config.Budgets[machine.Lose],
		Duplicate: config.Budgets[machine.Duplicate],
		Crash:     crashesOf(config),
		Symmetry:  big.NewInt(1),
	}
	if graph.Kind == ir.Tree {
		result.Tree = graph.String()
	}
	for _, root := range config.Roots {
		result.Roots = append(result.Roots, graph.Names[root])
	}
	for constant, value := range config.Consts {
		if result.Constants == nil {
			result.Constants = map[string]string{}
		}
		result.Constants[constant.Name] = value.Span.Text()
	}
	return result
}

// crashesOf returns the most crashes in an execution. The search reports a fault in the spec's own number.
func crashesOf(config machine.Config) int {
	if crashes, overridden := config.Budgets[machine.Crash]; overridden || config.Spec.Crashes == nil {
		return crashes
	}
	m, err := machine.New(config)
	if err != nil {
		return 0
	}
	return m.Budget(machine.Crash)
}

// reported lists the properties that get a verdict. Under prove, well_formed is a part of each proof.
func (r *Report) reported(selected []*ir.Property) []*ir.Property {
	if r.Command == commandProve {
		return selected
	}
	return claim.WithWellFormed(selected)
}

// newPropertyResult describes a property whose verdict is not known yet.
func newPropertyResult(property *ir.Property) PropertyResult {
	result := PropertyResult{
		Name:    property.Name,
		Kind:    string(property.Kind),
		Text:    property.Text,
		Place:   placeOf(property.Span),
		Verdict: Unknown,
	}
	if property.Kind == ir.Proof {
		result.Proof = &ProofResult{Claims: claim.Names(property.Claims), Given: claim.Names(claim.Givens(property))}
	}
	return result
}

func placeOf(span ir.Span) Place {
	if span.File == nil {
		return Place{}
	}
	line, _ := span.Position()
	return Place{File: span.File.Name, Line: line, Bundled: span.File.Bundled}
}
