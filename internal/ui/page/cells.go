package page

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// cell is a layer's value at one node. It is empty where the node's role has no such variable.
type cell struct {
	Text string `json:"text"`
	To   []int  `json:"to,omitempty"`
}

// noValue stands for a def that faults.
var noValue = cell{Text: "–"}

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
			cells[node] = f.variable(l.variable, s, node)
			continue
		case l.readsSelf:
			r.Look(machine.Scene{State: s, Self: node})
		case !l.Global && !r.Plays(node, l.def.Params[0].Type.Role):
			cells[node] = cell{}
			continue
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

func (f *Film) variable(v *ir.Var, s *value.State, node int) cell {
	switch {
	case v.Global:
		return f.cellOf(f.runner.TypeOf(v), s.Globals[v.Index])
	case !f.runner.Plays(node, v.Role):
		return cell{}
	}
	return f.cellOf(f.runner.TypeOf(v), s.Nodes[node][v.Index])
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
		if !f.runner.Plays(other, l.def.Params[1].Type.Role) {
			continue
		}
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
	return slices.Collect(value.NodeSet(set).All())
}

func (f *Film) internRow(cells []cell) int {
	row := make([]int, len(cells))
	for i, c := range cells {
		c.Text = text.Printable(c.Text)
		row[i] = intern(f.cells, &f.document.Cells, c.Text+"\x00"+keyOf(c.To), c)
	}
	return intern(f.rows, &f.document.Rows, keyOf(row), row)
}

// intern returns the place of an item in a list, to which it adds the item if it is new.
func intern[T any](known map[string]int, list *[]T, key string, item T) int {
	id, found := known[key]
	if !found {
		id = len(*list)
		known[key] = id
		*list = append(*list, item)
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
