package temporal

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// MaxSubjects is the most combinations of values that the leading foralls of one property may have.
const MaxSubjects = 4096

var errTooManySubjects = fmt.Errorf("its leading foralls have more than %d combinations, which is the limit", MaxSubjects)

// Name is the variable of a quantifier, with one of its values.
type Name struct {
	Local *ir.Local
	Value value.Value
}

// Names gives values to the variables of nested quantifiers, the outermost first.
type Names []Name

// Locals lists the variables.
func (n Names) Locals() []*ir.Local {
	locals := make([]*ir.Local, len(n))
	for i, name := range n {
		locals[i] = name.Local
	}
	return locals
}

// Map returns the names in the form that a scene takes.
func (n Names) Map() map[*ir.Local]value.Value {
	values := map[*ir.Local]value.Value{}
	for _, name := range n {
		values[name.Local] = name.Value
	}
	return values
}

// Binder returns a function that gives the variables their values in an evaluator.
func (n Names) Binder(ev *eval.Evaluator) func() {
	setters := make([]func(value.Value), len(n))
	for i, name := range n {
		setters[i] = ev.Binder(name.Local)
	}
	return func() {
		for i, set := range setters {
			set(n[i].Value)
		}
	}
}

// domains evaluates the constant sets of quantifiers.
type domains struct {
	ev       *eval.Evaluator
	compiled map[*ir.Expr]func() (value.Value, *eval.Fault)
}

func newDomains(ev *eval.Evaluator) domains {
	return domains{ev: ev, compiled: map[*ir.Expr]func() (value.Value, *eval.Fault){}}
}

// extend returns the outer names with each value of one more variable.
func (d domains) extend(outer Names, binding ir.Binding) ([]Names, error) {
	if d.compiled[binding.Domain] == nil {
		d.compiled[binding.Domain] = d.ev.Value(binding.Domain)
	}
	outer.Binder(d.ev)()
	set, fault := d.compiled[binding.Domain]()
	if fault != nil {
		return nil, fault
	}
	var extended []Names
	for _, element := range d.ev.Type(binding.Domain.Type).Elements(set) {
		extended = append(extended, append(slices.Clip(outer), Name{binding.Local, element}))
	}
	return extended, nil
}

// Subjects lists each way to give values to some leading foralls. The last of them varies fastest.
// The error is a limit, or a fault in one of their sets.
func Subjects(ev *eval.Evaluator, foralls []ir.Binding) ([]Names, error) {
	sets := newDomains(ev)
	subjects := []Names{nil}
	for _, binding := range foralls {
		var longer []Names
		for _, outer := range subjects {
			extended, err := sets.extend(outer, binding)
			if err != nil {
				return nil, err
			}
			longer = append(longer, extended...)
			if len(longer) > MaxSubjects {
				return nil, errTooManySubjects
			}
		}
		subjects = longer
	}
	return subjects, nil
}
