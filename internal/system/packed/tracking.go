package packed

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// cellSet is a set of cells that knows the order in which they were added.
type cellSet struct {
	cells []uint32
	has   []bool
}

func newCellSet(cells int) cellSet { return cellSet{has: make([]bool, cells)} }

// add reports whether the cell is new to the set.
func (s *cellSet) add(cell uint32) bool {
	if s.has[cell] {
		return false
	}
	s.has[cell] = true
	s.cells = append(s.cells, cell)
	return true
}

func (s *cellSet) addRun(first, count int) {
	for cell := first; cell < first+count; cell++ {
		s.add(uint32(cell))
	}
}

func (s *cellSet) clear() {
	for _, cell := range s.cells {
		s.has[cell] = false
	}
	s.cells = s.cells[:0]
}

// Tracks implements eval.Tracker.
func (t *teacher) Tracks(v *ir.Var) bool { return t.divided[v] != nil }

// Read implements eval.Tracker.
func (t *teacher) Read(v *ir.Var, path []int) {
	first, count, _ := t.find(v, path)
	t.read.addRun(first, count)
}

// Write implements eval.Tracker. What is left in a cell that is written only in part depends on what was there.
func (t *teacher) Write(v *ir.Var, path []int) {
	first, count, whole := t.find(v, path)
	t.written.addRun(first, count)
	if !whole {
		t.read.addRun(first, count)
	}
}

// find is outline.find among all cells, for a variable of the teacher's node or a global one.
func (t *teacher) find(v *ir.Var, path []int) (first, count int, whole bool) {
	d := t.divided[v]
	if !t.Plays(t.node, v.Role) {
		return 0, 0, true
	}
	first, count, whole = d.find(path)
	if !v.Global {
		first += (t.node - t.NodesOf(v.Role).Lowest()) * d.cells
	}
	return d.first + first, count, whole
}
