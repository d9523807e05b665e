package page

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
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
	Values []string `json:"values,omitempty"`
	Source string   `json:"source"`

	variable  *ir.Var
	def       *ir.Def
	readsSelf bool
	tooCostly bool // it met the evaluator's limit once, and is not tried again
}

// cell is a layer's value at one node.
type cell struct {
	Text string `json:"text"`
	To   []int  `json:"to,omitempty"`
}

var noValue = cell{Text: "–"}

func layersOf(m *machine.Machine) []layer {
	layers := []layer{}
	add := func(l layer, t *ir.Type, span ir.Span) {
		l.Form, l.Source = formOf(t), sourceOf(l.Name, span).Text
		if l.def != nil && len(l.def.Params) == 2 {
			l.Form = "other"
		} else if t.Kind == ir.EnumType {
			l.Values = t.Enum.Values
		}
		layers = append(layers, l)
	}
	for _, v := range m.Spec.Vars {
		if m.Ghosts.HoldsVar(v) {
			add(layer{Name: v.Name, Origin: map[bool]string{false: "var", true: "ghost"}[v.Ghost], variable: v}, v.Type, v.Span)
		}
	}
	for _, def := range m.Spec.Defs {
		if l, ok := defLayer(m, def); ok {
			add(l, def.Body.Type, def.Span)
		}
	}
	return layers
}

// defLayer accepts a def that is a function of the state and of up to two nodes.
func defLayer(m *machine.Machine, def *ir.Def) (layer, bool) {
	l := layer{Name: def.Name, Origin: "def", def: def, readsSelf: eval.ReadsOf(def.Body).Self}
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
	l.Global = len(params) == 0 && !l.readsSelf
	switch {
	case !holdsGhostsOf(m, def.Body):
		return l, false
	case def.Body.Type.Kind == ir.GraphType:
		return l, l.Global
	case l.readsSelf:
		return l, len(params) == 0
	}
	return l, len(params) < 2 || len(params) == 2 && m.Size <= maxNodesForPairs
}

// holdsGhostsOf reports whether the states hold every ghost that the expression reads.
func holdsGhostsOf(m *machine.Machine, e *ir.Expr) bool {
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

// values returns, for each layer, the number of its row of cells.
func (f *Film) values(s *value.State) []int {
	f.runner.Look(machine.Scene{State: s})
	rows := make([]int, len(f.document.Layers))
	for i := range rows {
		rows[i] = f.internRow(f.row(&f.document.Layers[i], s))
	}
	return rows
}

func (f *Film) row(l *layer, s *value.State) []cell {
	r := f.runner
	cells := slices.Repeat([]cell{noValue}, r.Size)
	if l.Form == "graph" {
		return f.edges(l, cells)
	}
	if l.Global {
		cells = cells[:1]
	}
	for node := range cells {
		switch {
		case l.variable != nil:
			cells[node] = f.cellOf(r.VarTypes[l.variable.Index], s.Nodes[node][l.variable.Index])
			continue
		case l.readsSelf:
			r.Look(machine.Scene{State: s, Self: node})
		case !l.Global:
			r.Bind(l.def.Params[0], value.Word(node))
		}
		if len(l.def.Params) == 2 {
			cells[node] = f.pairs(l)
		} else {
			cells[node] = f.evaluate(l)
		}
	}
	return cells
}

func (f *Film) edges(l *layer, cells []cell) []cell {
	if l.tooCostly {
		return cells
	}
	graph, fault := f.runner.GraphOf(l.def.Body)
	if fault != nil {
		l.tooCostly = fault.Limit
		return cells
	}
	for node, out := range graph.Out {
		cells[node] = cell{To: members(out)}
	}
	return cells
}

func (f *Film) evaluate(l *layer) cell {
	if l.tooCostly {
		return noValue
	}
	v, fault := f.runner.Value(l.def.Body)
	if fault != nil {
		l.tooCostly = fault.Limit
		return noValue
	}
	return f.cellOf(f.runner.Type(l.def.Body.Type), v)
}

// pairs runs over a def's second node, and lists those where it is not false, 0 or none.
func (f *Film) pairs(l *layer) cell {
	var parts []string
	for other, name := range f.document.Nodes {
		f.runner.Bind(l.def.Params[1], value.Word(other))
		switch shown := f.evaluate(l).Text; {
		case shown == "true":
			parts = append(parts, name)
		case shown != "false" && shown != "none" && (shown != "0" || formOf(l.def.Body.Type) != "int"):
			parts = append(parts, name+": "+shown)
		}
	}
	return cell{Text: "{" + strings.Join(parts, ", ") + "}"}
}

func (f *Film) cellOf(t *value.Type, v value.Value) cell {
	c := cell{Text: t.Format(v, f.document.Nodes)}
	if t.Kind == ir.OptionalType {
		t = t.Elem
	}
	switch {
	case v.IsNone() || v.IsUndefined():
	case t.Kind == ir.NodeType:
		c.To = []int{int(v.N)}
	case t.IsNodeSet():
		c.To = members(uint64(v.N))
	}
	return c
}

func members(set uint64) []int {
	var nodes []int
	for _, node := range value.Nodes(set) {
		nodes = append(nodes, int(node.N))
	}
	return nodes
}

func formatWord(m *machine.Machine, t *ir.Type, n int64) string {
	return m.Type(t).Format(value.Word(n), m.Graph.Names)
}

func (f *Film) internRow(cells []cell) int {
	row := make([]int, len(cells))
	for i, c := range cells {
		c.Text = text.Printable(c.Text)
		row[i] = intern(f.cells, &f.document.Cells, c.Text+"\x00"+keyOf(c.To), c)
	}
	return intern(f.rows, &f.document.Rows, keyOf(row), row)
}

func intern[T any](known map[string]int, list *[]T, key string, item T) int {
	id, found := known[key]
	if !found {
		id = len(*list)
		known[key], *list = id, append(*list, item)
	}
	return id
}

func keyOf(numbers []int) string {
	var key []byte
	for _, n := range numbers {
		key = binary.AppendUvarint(key, uint64(n))
	}
	return string(key)
}
