// Package judge gives each kind of property its plain meaning on one execution, and explains a violation.
// It uses no tables and no symmetry, so it is a check on the searches that do.
//
// An error from this package means that a limit or an unclear serial execution left the question open.
package judge

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Finding is what an execution shows about a property: a violation, unless Witness is set.
type Finding struct {
	Steps     int  // the length of the shortest prefix that shows it
	Witness   bool // a reachable property is satisfied
	Induction bool // a proof is broken by a step from a state that need not be reachable
	Lasso     bool // it rests on what follows the last step, which Loop says

	cond    *ir.Expr      // the deciding condition, or nil if the last step faults
	scene   machine.Scene // where cond is evaluated
	claim   *ir.Property  // of a proof: the invariant that fails
	since   int           // of a lasso: the state from which the goal is awaited
	tracker *Tracker
}

// Decide returns what the execution shows about the property, or nil if it shows nothing. A nil property is
// well_formed. The steps must be true ones, as Rerun gives them.
func Decide(e *execution.Execution, property *ir.Property) (*Finding, error) {
	if property == nil {
		return lastFault(e)
	}
	j := &judge{Execution: e, runner: e.NewRunner()}
	var finding *Finding
	switch property.Kind {
	case ir.Invariant:
		finding = j.invariants(property)
	case ir.Reachable:
		finding = j.reachable(property.Cond)
	case ir.Step:
		finding = j.step(property)
	case ir.Liveness:
		finding = j.liveness(property)
	case ir.Proof:
		finding = j.proof(property)
	case ir.Serializable:
		return serializable(e, property)
	}
	if j.limit != nil {
		return nil, j.limit
	}
	return finding, nil
}

type judge struct {
	*execution.Execution
	runner *machine.Runner
	limit  *eval.Fault // the first limit that was met, which voids any finding
}

// holds evaluates a condition in the runner's scene.
func (j *judge) holds(cond *ir.Expr) (holds, faults bool) {
	holds, fault := j.runner.Holds(cond)
	j.note(fault)
	return holds, fault != nil
}

func (j *judge) note(fault *eval.Fault) {
	if fault != nil && fault.Limit && j.limit == nil {
		j.limit = fault
	}
}

func lastFault(e *execution.Execution) (*Finding, error) {
	n := len(e.Steps)
	if n == 0 || e.Steps[n-1].Fault == nil {
		return nil, nil
	}
	if fault := e.Steps[n-1].Fault; fault.Limit {
		return nil, fault
	}
	return &Finding{Steps: n}, nil
}

// broken returns the first of the invariants that is false in state k.
func (j *judge) broken(k int, invariants []*ir.Property) *Finding {
	scene := machine.Scene{State: j.State(k)}
	j.runner.Look(scene)
	for _, invariant := range invariants {
		if holds, _ := j.holds(invariant.Cond); !holds {
			return &Finding{Steps: k, cond: invariant.Cond, scene: scene, claim: invariant}
		}
	}
	return nil
}

func (j *judge) invariants(invariants ...*ir.Property) *Finding {
	for k := range len(j.Steps) + 1 {
		if finding := j.broken(k, invariants); finding != nil {
			return finding
		}
	}
	return nil
}

// reachable prefers a fault, which violates the property, to an earlier witness.
func (j *judge) reachable(cond *ir.Expr) (witness *Finding) {
	for k := range len(j.Steps) + 1 {
		scene := machine.Scene{State: j.State(k)}
		j.runner.Look(scene)
		if holds, faults := j.holds(cond); faults {
			return &Finding{Steps: k, cond: cond, scene: scene}
		} else if holds && witness == nil {
			witness = &Finding{Steps: k, Witness: true, cond: cond, scene: scene}
		}
	}
	return witness
}

func (j *judge) step(property *ir.Property) *Finding {
	for k, step := range j.Steps {
		if !machine.Sees(property, step) {
			continue
		}
		scene := machine.Scene{State: j.State(k), Next: step.Next}
		if property.On != nil {
			scene.Move, scene.Self = &step.Move, step.Node
		}
		j.runner.Look(scene)
		if holds, _ := j.holds(property.Cond); !holds {
			return &Finding{Steps: k + 1, cond: property.Cond, scene: scene}
		}
	}
	return nil
}

func (j *judge) proof(proof *ir.Property) *Finding {
	if len(j.Steps) == 1 && j.unmet(proof) == "" {
		finding := &Finding{Steps: 1}
		if j.Steps[0].Fault == nil {
			finding = j.broken(1, proof.Claims)
		}
		j.note(j.Steps[0].Fault)
		if finding != nil {
			finding.Induction = true
		}
		return finding
	}
	if CheckStart(j.Execution) != nil {
		return nil
	}
	return j.invariants(proof.Claims...)
}

// Unmet says which of a proof's hypotheses is false in the first state, or returns "" if all hold.
func Unmet(e *execution.Execution, proof *ir.Property) (string, error) {
	j := &judge{Execution: e, runner: e.NewRunner()}
	if unmet := j.unmet(proof); j.limit == nil {
		return unmet, nil
	}
	return "", j.limit
}

func (j *judge) unmet(proof *ir.Property) string {
	bound, fault := j.runner.Outside(j.Initial)
	j.note(fault)
	switch {
	case fault != nil:
		return "a bound faults there"
	case bound != nil:
		return "it is outside the bound " + bound.Name
	}
	if finding := j.broken(0, slices.Concat(proof.Claims, Givens(proof))); finding != nil {
		return finding.claim.Name + " is false there"
	}
	return ""
}

// Givens lists the invariants that a proof assumes besides its claims, through other proofs too.
func Givens(proof *ir.Property) []*ir.Property {
	var givens []*ir.Property
	seen := map[*ir.Property]bool{}
	var visit func([]*ir.Property)
	visit = func(properties []*ir.Property) {
		for _, p := range properties {
			if seen[p] {
				continue
			}
			seen[p] = true
			if p.Kind == ir.Invariant && !slices.Contains(proof.Claims, p) {
				givens = append(givens, p)
			}
			visit(p.Claims)
			visit(p.Given)
		}
	}
	visit(proof.Given)
	return givens
}

// CheckStart fails unless the execution's first state is an initial one.
func CheckStart(e *execution.Execution) error {
	r := e.NewRunner()
	start, err := r.Start(e.Root)
	if err != nil {
		return err
	}
	if bound, fault := r.Outside(e.Initial); !start.Includes(e.Initial) || bound != nil || fault != nil {
		return fmt.Errorf("the first state is not an initial state of %s", e.Machine.Spec.Name)
	}
	return nil
}

// bindings lists each way to give nodes to the leading foralls of a liveness property.
func (j *judge) bindings(property *ir.Property) func(func(map[*ir.Local]value.Value) bool) {
	nodes := value.Nodes(j.Machine.AllNodes())
	return func(yield func(map[*ir.Local]value.Value) bool) {
		for tuple := range value.Product(slices.Repeat([][]value.Value{nodes}, len(property.Nodes))) {
			locals := map[*ir.Local]value.Value{}
			for i, local := range property.Nodes {
				locals[local] = tuple[i]
			}
			if !yield(locals) {
				return
			}
		}
	}
}
