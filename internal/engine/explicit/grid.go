package explicit

import (
	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
)

// gridding is what a space has while its keys lie on a packed.Grid. A safety search starts with lists, which cost
// nothing to set up, goes over to a grid once it is large, and goes back for good if the grid's tables grow too large.
type gridding struct {
	grid        *packed.Grid       // or nil
	gridLayout  *packed.GridLayout // nil until the states so far are admitted
	gridLearner *packed.GridWorker

	triedGrid bool
	leftGrid  bool // hints are then given up, because those of lists and those of a grid do not mix
}

// Enlarge implements statespace.Enlarger.
func (s *safety) Enlarge() bool {
	if s.triedGrid {
		return false
	}
	s.triedGrid = true
	judgesSteps := len(claim.DecidedBy(s.properties, claim.OnSteps)) > 0
	if judgesSteps || s.narrow.Suits() {
		return false
	}
	s.grid = s.NewGrid()
	if s.grid == nil {
		return false
	}
	s.gridLearner = s.grid.NewLearner()
	return true
}

// learnOnGrid is Learn for a space that has a grid.
func (s *safety) learnOnGrid(key []uint64) {
	if s.gridLayout == nil {
		s.layout.Unpack(key, &s.learning.current)
		s.gridLearner.Admits(&s.learning.current)
		return
	}
	if s.gridLearner.Learn(s.gridLayout, key) != packed.Expanded {
		s.learnSteps(key)
		s.gridLearner.Learn(s.gridLayout, key)
	}
}

// relayoutGrid is relayout for a space that has a grid.
func (s *space) relayoutGrid() func(old, widened []uint64) {
	s.grid.Update()
	earlier := s.gridLayout
	switch {
	case !s.grid.Serves() || s.grid.MostItems() > engine.MaxInTransit:
		return s.leaveGrid()
	case earlier == nil:
		s.gridLayout = s.grid.Layout()
		return s.changeLayout(s.gridLayout)
	case earlier.Fits():
		return nil
	}
	later := s.grid.Layout()
	s.gridLayout = later
	s.layout = later
	return func(old, widened []uint64) { later.Convert(earlier, old, widened) }
}

func (s *space) leaveGrid() func(old, widened []uint64) {
	wasOnIt := s.gridLayout != nil
	if wasOnIt {
		s.mostItems = max(s.mostItems, s.grid.MostItems())
	}
	s.gridding = gridding{triedGrid: true, leftGrid: wasOnIt}
	if !wasOnIt {
		return s.relayout()
	}
	s.lists = s.Layout(s.Size, s.mostItems)
	return s.changeLayout(s.lists)
}

// recover readies a space for a new search, whatever an earlier one was cut short in.
func (s *space) recover() {
	if s.gridLayout == nil {
		s.grid = nil
	}
	s.relayout()
}

// watchLinks tells the watchlist which links of the grid, if there is one, its clauses read.
func (s *safety) watchLinks() {
	if s.grid != nil {
		s.watchlist.links = s.grid.LinksWith(s.watchlist.kinds)
	}
}

// gridWorker returns the stepper's access to the grid, which its space must have.
func (st *stepper) gridWorker() *packed.GridWorker {
	if st.Worker == st.space.learner {
		return st.space.gridLearner
	}
	if st.onGrid == nil {
		st.onGrid = st.space.grid.NewWorker()
	}
	return st.onGrid
}

// expandOnGrid is takeAll for a key on a grid.
func (x *safetyExpander) expandOnGrid(state int, key []uint64, hint uint32, out *statespace.Successors) bool {
	worker := x.gridWorker()
	worker.KeepEdges = x.search.keepEdges
	keys := len(out.Keys)
	labels := len(out.Labels)
	hints := len(out.Hints)
	switch worker.Expand(x.space.gridLayout, key, hint, out) {
	case packed.Expanded:
		x.expanded = worker.State(x.watcher.list.links)
		return true
	case packed.NotOnAGrid:
		out.Keys = out.Keys[:keys]
		out.Labels = out.Labels[:labels]
		out.Hints = out.Hints[:hints]
		return x.takeAll(state, key, 0, out)
	case packed.NewBox, packed.NewLesson:
	}
	return false
}
