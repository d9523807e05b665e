package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// KeepsWhole reports whether the tables hold the values of a variable, and not just those of its parts.
func (t *Tables) KeepsWhole(v *ir.Var) bool { return t.divided[v] == nil || t.divided[v].parts == nil }

// Values counts the distinct values that the tables hold of a variable that they keep whole, at any node.
// It stops counting at most.
func (t *Tables) Values(v *ir.Var, most int) int {
	distinct := map[string]bool{}
	var key []byte
	note := func(held value.Value) {
		if !held.IsUndefined() && len(distinct) < most {
			key = value.AppendKey(key[:0], held)
			distinct[string(key)] = true
		}
	}
	for i := range t.cells {
		if c := &t.cells[i]; c.variable == v {
			for _, held := range c.values[1:] {
				note(held)
			}
		}
	}
	for i := 0; i < len(t.locals) && t.divided[v] == nil && len(distinct) < most; i++ {
		if vars := t.locals[i].vars; vars != nil {
			note(vars[v.Index])
		}
	}
	return len(distinct)
}
