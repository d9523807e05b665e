package machine

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Possible lists the values that a variable can have at a node once init has run, whatever the initial conditions say.
// For a global variable the node does not matter.
func (s *Start) Possible(node int, v *ir.Var) []value.Value {
	switch {
	case v.Global:
		return s.GlobalOptions(v.Index)
	case s.inits == nil:
		return s.Options(node, v.Index)
	}
	var values []value.Value
	for _, effect := range s.inits[node] {
		values = append(values, effect.Vars[v.Index])
	}
	slices.SortFunc(values, value.Compare)
	return slices.CompactFunc(values, value.Equal)
}

// Narrow keeps only the initial states in which a variable has a value. If that is not Possible, it changes nothing
// and returns false. Afterwards it is no error if States yields nothing.
func (s *Start) Narrow(node int, v *ir.Var, wanted value.Value) bool {
	if !slices.ContainsFunc(s.Possible(node, v), func(other value.Value) bool { return value.Equal(other, wanted) }) {
		return false
	}
	s.narrowed = true
	switch {
	case v.Global:
		s.globalOptions()[v.Index] = []value.Value{wanted}
	case s.inits == nil:
		s.nodeOptions(node)[v.Index] = []value.Value{wanted}
	default:
		s.inits[node] = slices.DeleteFunc(s.inits[node], func(effect eval.Effect) bool { return !value.Equal(effect.Vars[v.Index], wanted) })
	}
	return true
}
