package invariants

import (
	"math/big"

	"github.com/arrowcheck/arrowcheck/traces"
)

// reportFormat is the version of the JSON report.
const reportFormat = 1

// The searches that make a Report.
const (
	commandCheck    = "check"
	commandSimulate = "simulate"
	commandProve    = "prove"
)

// Report is the outcome of a run. Its JSON form is described by schemas/report.schema.json. It holds nothing that
// varies between equal runs or with the number of workers.
type Report struct {
	Format    int              `json:"format"`
	Command   string           `json:"command"` // check, simulate or prove
	Verdict   Verdict          `json:"verdict"`
	Reason    string           `json:"reason,omitempty"` // why the verdict is unknown
	Settings  Settings         `json:"settings"`
	Shard     Shard            `json:"shard,omitzero"`
	Specs     []SpecResult     `json:"specs"`
	Instances []InstanceResult `json:"instances"` // those that ran, in the order of the run
	Warnings  []Warning        `json:"warnings,omitempty"`

	// Stopped says why the run left work undone, such as a signal or a missing shard.
	Stopped string `json:"stopped,omitempty"`
}

// Settings are the options that decide a run's results, apart from those that its instances show.
// Reports can be merged only if theirs are equal.
type Settings struct {
	Symmetry  bool  `json:"symmetry"`
	KeepGoing bool  `json:"keep_going"`
	Strict    bool  `json:"strict"`
	MaxStates int64 `json:"max_states,omitempty"`

	Seed  uint64 `json:"seed,omitempty"`  // of a simulation
	Walks int64  `json:"walks,omitempty"` // that a simulation is to do on each instance, over all shards
	Steps int64  `json:"steps,omitempty"` // the most in one walk
}

// Shard is the Index-th of Count parts of a run, counted from 1. The zero value is the whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// SpecResult sums up one spec over all its instances.
type SpecResult struct {
	Name        string `json:"name"` // a bundled name, or the path as it was given
	Bundled     bool   `json:"bundled,omitempty"`
	Text        string `json:"text,omitempty"`
	Digest      string `json:"digest"`       // of the spec's text and of those that it extends
	ScopeDigest string `json:"scope_digest"` // of the instances and properties of the whole run
	Total       int    `json:"total"`        // how many instances the whole run has
	Planned     int    `json:"planned"`      // how many of them this shard was to cover

	Properties []PropertyResult `json:"properties"` // judged over all instances, without traces
	Parts      []Part           `json:"parts,omitempty"`
	Notes      []string         `json:"notes,omitempty"`

	Inference *Inference `json:"inference,omitempty"`
}

// InstanceResult is the outcome for one spec on one topology.
type InstanceResult struct {
	Spec      string            `json:"spec"`
	Index     int               `json:"index"` // its place among the spec's instances in the whole run, from 0
	Nodes     int               `json:"nodes"`
	AllSizes  bool              `json:"all_sizes,omitempty"` // it stands for every tree and root on Nodes or more
	Tree      string            `json:"tree,omitempty"`
	Roots     []string          `json:"roots,omitempty"` // each gives its own initial states
	Network   string            `json:"network"`
	Constants map[string]string `json:"constants,omitempty"` // those that the run overrides
	Lose      int               `json:"lose,omitempty"`
	Duplicate int               `json:"duplicate,omitempty"`
	Crash     int               `json:"crash,omitempty"` // the most crashes in an execution

	Symmetry    *big.Int     `json:"symmetry"` // the size of the group; above 1, States counts orbits
	SymmetryCut *SymmetryCut `json:"symmetry_cut,omitempty"`

	States        int64    `json:"states"`
	Transitions   int64    `json:"transitions"`
	SerialStates  int64    `json:"serial_states,omitempty"`  // of the searches for serializability
	ServiceStates int64    `json:"service_states,omitempty"` // of the searches for implements properties
	Walks         int64    `json:"walks,omitempty"`          // that a simulation did
	Complete      bool     `json:"complete"`                 // every reachable state was expanded
	Depth         int      `json:"depth"`                    // every state within this many steps was checked
	Bounds        []string `json:"bounds,omitempty"`         // those that cut a step, or that a proof assumes

	// FullChannels names those that turned a send away. A capacity is part of the system, so it weakens no verdict.
	FullChannels []string `json:"full_channels,omitempty"`

	// MaxMessages is the most in transit in the states that a proof covers. Under Prove, States counts the partial
	// states that were ruled out as dead ends, and Complete says that no budget or limit left anything open.
	MaxMessages int `json:"max_messages,omitempty"`

	Properties []PropertyResult `json:"properties"`
	Coverage   *Coverage        `json:"coverage,omitempty"`
	Stats      *Stats           `json:"stats,omitempty"`
	Notes      []string         `json:"notes,omitempty"`

	Sample *traces.Trace `json:"-"` // the walk that SimulateOptions.KeepWalk asks for
}

// SymmetryCut names what in a spec makes the group smaller than the topology's.
type SymmetryCut struct {
	Place
	Reason string `json:"reason"`
}

// Place is a line of a spec. It is empty for what is built in.
type Place struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Bundled bool   `json:"bundled,omitempty"` // File is a bundled spec's name, and no path
}

// PropertyResult is the verdict on one property.
type PropertyResult struct {
	Name string `json:"name"`
	Kind string `json:"kind"` // the keyword that declares it; "builtin" for well_formed
	Text string `json:"text,omitempty"`
	Place
	Verdict Verdict `json:"verdict"`
	Reason  string  `json:"reason,omitempty"`

	// Trace is the counterexample, or the witness of a reachable property.
	Trace *traces.Trace `json:"trace,omitempty"`

	// TraceLeftOut says that there is such a trace, but that it would have passed a budget. Reason says which.
	TraceLeftOut bool `json:"trace_left_out,omitempty"`

	// Unreached marks a reachable property with no witness in this instance, whose search was complete and uncut.
	Unreached bool `json:"unreached,omitempty"`

	Proof *ProofResult `json:"proof,omitempty"`

	// In a simulation: the number of the walk that settled the verdict, the command that takes that walk alone, and
	// how often the walks compared an execution with its serial one.
	Walk        int64  `json:"walk,omitempty"`
	Reproduce   string `json:"reproduce,omitempty"`
	Comparisons int64  `json:"comparisons,omitempty"`
}

// Property returns the verdict on a property over all the instances of the first spec that has it, or nil.
func (r *Report) Property(name string) *PropertyResult {
	for i := range r.Specs {
		if result := findProperty(r.Specs[i].Properties, name); result != nil {
			return result
		}
	}
	return nil
}

// Property returns the instance's verdict on a property, or nil.
func (i *InstanceResult) Property(name string) *PropertyResult {
	return findProperty(i.Properties, name)
}

// propertyAt is Property, and is quick if the property has that place in the list.
func (i *InstanceResult) propertyAt(place int, name string) *PropertyResult {
	if place < len(i.Properties) && i.Properties[place].Name == name {
		return &i.Properties[place]
	}
	return i.Property(name)
}

func findProperty(results []PropertyResult, name string) *PropertyResult {
	for i := range results {
		if results[i].Name == name {
			return &results[i]
		}
	}
	return nil
}

// instancesOf lists the instances of a spec that ran.
func (r *Report) instancesOf(spec *SpecResult) []*InstanceResult {
	var instances []*InstanceResult
	for i := range r.Instances {
		if r.Instances[i].Spec == spec.Name {
			instances = append(instances, &r.Instances[i])
		}
	}
	return instances
}
