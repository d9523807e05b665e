package page

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// maxNodesForPairs is the largest instance in which a def of two nodes is evaluated for every pair.
const maxNodesForPairs = 16

// layer is a variable or a def: something that has a value at each node, or one for the whole system.
type layer struct {
	Name   string   `json:"name"`
	Origin string   `json:"origin"`
	Form   string   `json:"form"`
	Global bool     `json:"global,omitempty"`
	Role   string   `json:"role,omitempty"`
	Values []string `json:"values,omitempty"`
	Source string   `json:"source"`

	variable  *ir.Var
	def       *ir.Def
	readsSelf bool
	tooCostly bool // it met the evaluator's limit once, and is not tried again
}

func layersOf(m *machine.Machine) []layer {
	layers := []layer{}
	for _, v := range slices.Concat(m.Spec.Globals, m.Spec.Vars) {
		if m.Ghosts.HoldsVar(v) {
			layers = append(layers, variableLayer(m.Spec, v))
		}
	}
	for _, def := range m.Spec.Defs {
		if l, ok := defLayer(m, def); ok {
			layers = append(layers, l)
		}
	}
	return layers
}

func newLayer(name, origin string, t *ir.Type, span ir.Span) layer {
	l := layer{Name: name, Origin: origin, Form: formOf(t), Source: sourceOf(name, span).Text}
	if t.Kind == ir.EnumType {
		l.Values = t.Enum.Values
	}
	return l
}

// variableLayer puts its role before a variable's name only if another role has one of that name too.
func variableLayer(spec *ir.Spec, v *ir.Var) layer {
	l := newLayer(v.Name, "var", v.Type, v.Span)
	l.variable = v
	l.Global = v.Global
	if v.Ghost {
		l.Origin = "ghost"
	}
	if v.Role != nil {
		l.Role = v.Role.Name
		if slices.ContainsFunc(spec.Vars, func(other *ir.Var) bool { return other != v && other.Name == v.Name }) {
			l.Name = v.Role.Name + "." + v.Name
		}
	}
	return l
}

// defLayer accepts a def that is a function of the state and of up to two nodes.
func defLayer(m *machine.Machine, def *ir.Def) (layer, bool) {
	l := newLayer(def.Name, "def", def.Body.Type, def.Span)
	l.def = def
	l.readsSelf = eval.ReadsOf(def.Body).Self
	var params []string
	for _, param := range def.Params {
		if param.Type.Kind != ir.NodeType {
			return l, false
		}
		params = append(params, param.Name)
	}
	if len(params) > 0 {
		l.Name += "(" + strings.Join(params, ", ") + ")"
	}
	if len(params) == 2 { // a cell then lists the second nodes
		l.Form = "other"
		l.Values = nil
	}
	l.Global = len(params) == 0 && !l.readsSelf
	switch {
	case !HoldsGhostsOf(m, def.Body):
		return l, false
	case def.Body.Type.Kind == ir.GraphType:
		return l, l.Global
	case l.readsSelf:
		return l, len(params) == 0
	}
	return l, len(params) < 2 || len(params) == 2 && m.Size <= maxNodesForPairs
}

// HoldsGhostsOf reports whether the states hold every ghost that the expression reads.
func HoldsGhostsOf(m *machine.Machine, e *ir.Expr) bool {
	reads := eval.ReadsOf(e)
	for v := range reads.Vars {
		if !m.Ghosts.HoldsVar(v) {
			return false
		}
	}
	for item := range reads.Items {
		if item.Item >= value.MessageHeader && !m.Ghosts.HoldsField(item.Kind, item.Item-value.MessageHeader) {
			return false
		}
	}
	return true
}

func formOf(t *ir.Type) string {
	if t.Kind == ir.OptionalType {
		t = t.Elem
	}
	if t.IsNodeSet() {
		return "nodes"
	}
	forms := map[ir.Kind]string{ir.NodeType: "node", ir.GraphType: "graph", ir.BoolType: "bool", ir.EnumType: "enum", ir.IntType: "int"}
	if form, known := forms[t.Kind]; known {
		return form
	}
	return "other"
}
