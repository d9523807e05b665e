package packed

import (
	"cmp"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// A node whose types allow more than maxWholeStates states is wide. Its largest variables are then divided into cells,
// until the rest allow 1/shrinkFactor of that.
const (
	maxWholeStates = 1 << 16
	shrinkFactor   = 1 << 6
	neverDivide    = -1
)

// maxCells keeps keys to a workable length. A variable that would pass it is one cell.
const maxCells = 1 << 14

// division says which variables are kept in cells: all global ones that the state holds, and the largest of wide nodes.
//
// A variable's cells are a run: node by node, and within a node by the elements of maps and the fields of records.
type division struct {
	cells     []cell
	divided   map[*ir.Var]*dividedVar
	nodeVars  []*ir.Var // those of nodes that are divided
	keptWhole []int     // the indexes of the others
}

type dividedVar struct {
	first int // the first cell of the first node that has it
	outline
}

// outline is the form of a value, down to its cells.
type outline struct {
	form  *value.Type
	cells int
	parts []*outline // nil for a cell; a map's are all one
}

// cell is a place in a state, and the values that it has had.
type cell struct {
	variable *ir.Var
	node     int   // whose variable it is, or noNode
	path     []int // the positions that lead to it within the variable
	form     *value.Type

	// Renaming moves a cell along its axes, to another of its family.
	axes   []axis
	family uint64

	values []value.Value // by code, from 1
	codes  map[string]uint32
}

// axis is a node that tells a cell from others of its family: its owner, or a key on its path.
type axis struct {
	node   int
	stride int // the distance to the cell that has the next node instead
}

func (c *cell) variablesOf(s *value.State) []value.Value {
	if c.node == noNode {
		return s.Globals
	}
	return s.Nodes[c.node]
}

// in returns where the cell is among its node's variables, or the global ones.
func (c *cell) in(variables []value.Value) *value.Value {
	place := &variables[c.variable.Index]
	for _, position := range c.path {
		place = &place.Items()[position]
	}
	return place
}

func outlineOf(form *value.Type) *outline {
	o := &outline{form: form}
	switch form.Kind {
	case ir.MapType:
		o.parts = slices.Repeat([]*outline{outlineOf(form.Elem)}, form.Key.Count(value.MaxItems))
	case ir.RecordType:
		for _, field := range form.Fields {
			o.parts = append(o.parts, outlineOf(field))
		}
	default:
	}
	for _, part := range o.parts {
		o.cells += part.cells
	}
	if len(o.parts) == 0 {
		return &outline{form: form, cells: 1}
	}
	return o
}

// blank returns a new value of the outline's form, whose cells are yet to be filled in.
func (o *outline) blank() value.Value {
	items := make([]value.Value, len(o.parts))
	for i, part := range o.parts {
		items[i] = part.blank()
	}
	if o.form.Kind == ir.MapType {
		return value.Map(o.form.Key.Lo, items)
	}
	return value.Compound(0, items)
}

// find returns the cells that a path touches, as a run within the outline. Whole is false if the path selects less
// than all of them.
func (o *outline) find(path []int) (first, count int, whole bool) {
	for _, position := range path {
		if o.parts == nil || position == eval.NoPosition {
			return first, o.cells, false
		}
		if o.form.Kind == ir.MapType {
			first += position * o.parts[0].cells
		} else {
			for _, earlier := range o.parts[:position] {
				first += earlier.cells
			}
		}
		o = o.parts[position]
	}
	return first, o.cells, true
}

// divide decides which variables are kept in cells, and lays those out.
func (t *Tables) divide(wholeStates int) {
	t.divided = map[*ir.Var]*dividedVar{}
	for _, v := range t.Spec.Globals {
		if t.Ghosts.HoldsVar(v) {
			t.addCells(v)
		}
	}
	wide := t.wideVariables(wholeStates)
	for _, v := range t.Spec.Vars {
		if wide[v] {
			t.nodeVars = append(t.nodeVars, v)
			t.addCells(v)
		} else {
			t.keptWhole = append(t.keptWhole, v.Index)
		}
	}
}

func (t *Tables) wideVariables(wholeStates int) map[*ir.Var]bool {
	wide := map[*ir.Var]bool{}
	if wholeStates == neverDivide {
		return wide
	}
	valuesOf := func(v *ir.Var) int { return t.TypeOf(v).Count(wholeStates) }
	for node := range t.nodes {
		own := slices.DeleteFunc(slices.Clone(t.Spec.Vars), func(v *ir.Var) bool {
			return !t.Plays(node, v.Role) || !t.Ghosts.HoldsVar(v)
		})
		slices.SortStableFunc(own, func(a, b *ir.Var) int { return cmp.Compare(valuesOf(a), valuesOf(b)) })
		states := 1
		small := 0
		for _, v := range own {
			states = min(states*valuesOf(v), wholeStates+1)
			if states <= wholeStates/shrinkFactor {
				small++
			}
		}
		for _, v := range own[small:] {
			wide[v] = wide[v] || states > wholeStates
		}
	}
	return wide
}

func (t *Tables) addCells(v *ir.Var) {
	d := &dividedVar{first: len(t.cells), outline: *outlineOf(t.TypeOf(v))}
	owners := 1
	if !v.Global {
		owners = t.NodesOf(v.Role).Size()
	}
	if v.Ghost || len(t.cells)+owners*d.cells > maxCells { // a ghost can become undefined as a whole
		d.outline = outline{form: d.form, cells: 1}
	}
	t.divided[v] = d
	if v.Global {
		t.addCellsOf(&d.outline, cell{variable: v, node: noNode})
		return
	}
	for node := range t.NodesOf(v.Role).All() {
		t.addCellsOf(&d.outline, cell{variable: v, node: node, axes: []axis{{node, d.cells}}})
	}
}

// addCellsOf adds the cells of an outline that lies at some place.
func (t *Tables) addCellsOf(o *outline, place cell) {
	if o.parts == nil {
		place.form = o.form
		place.values = make([]value.Value, 1)
		place.family = t.familyOfCell(&place)
		t.cells = append(t.cells, place)
		t.owed += 2 * entryBytes
		return
	}
	for position, part := range o.parts {
		inner := place
		inner.path = append(slices.Clip(place.path), position)
		if isMapOfNodes(o.form) {
			inner.axes = append(slices.Clip(place.axes), axis{int(o.form.Key.Lo) + position, part.cells})
		}
		t.addCellsOf(part, inner)
	}
}

// familyOfCell gives a cell that is about to be added the family of its neighbour along any axis, or a new one.
func (t *Tables) familyOfCell(c *cell) uint64 {
	for _, a := range c.axes {
		if a.node > 0 && t.RoleOf(a.node-1) == t.RoleOf(a.node) {
			return t.cells[len(t.cells)-a.stride].family
		}
	}
	return t.newFamily()
}

func (t *Tables) internCell(index int, held value.Value) uint32 {
	c := &t.cells[index]
	t.key = value.AppendKey(t.key[:0], held)
	if code, known := c.codes[string(t.key)]; known {
		return code
	}
	if c.codes == nil {
		c.codes = map[string]uint32{}
	}
	code := uint32(len(c.values))
	c.codes[string(t.key)] = code
	t.chargeEntry()
	t.highestCellCode = max(t.highestCellCode, code)
	c.values = append(c.values, held.Clone())
	t.describeCell(index, c.values[code])
	return code
}

// undivided returns those of a node's variables that belong in its local.
func (t *Tables) undivided(vars []value.Value) []value.Value {
	if len(t.nodeVars) > 0 {
		vars = slices.Clone(vars)
	}
	for _, v := range t.nodeVars {
		vars[v.Index] = value.Undefined
	}
	return vars
}

// prepareView gives a state its own room for all that is kept in cells.
func (t *Tables) prepareView(s *value.State) {
	blanks := func(declared []*ir.Var, node int) []value.Value {
		values := slices.Repeat([]value.Value{value.Undefined}, len(declared))
		for _, v := range declared {
			if d := t.divided[v]; d != nil && t.Plays(node, v.Role) {
				values[v.Index] = d.blank()
			}
		}
		return values
	}
	const padding = 4 // keeps two goroutines' views out of one cache line
	s.Nodes = make([][]value.Value, t.nodes, t.nodes+padding)
	if len(t.Spec.Globals) > 0 {
		s.Globals = blanks(t.Spec.Globals, noNode)
	}
	if len(t.nodeVars) > 0 {
		for node := range s.Nodes {
			s.Nodes[node] = blanks(t.Spec.Vars, node)
		}
	}
}

// ReadsCells reports whether any variable that is read is kept in cells.
func (t *Tables) ReadsCells(reads *eval.Reads) bool {
	for v := range reads.Vars {
		if t.divided[v] != nil {
			return true
		}
	}
	return false
}

// localCanChange reports whether anything is left in the locals.
func (t *Tables) localCanChange() bool { return len(t.keptWhole) > 0 || t.Budget(machine.Crash) > 0 }
