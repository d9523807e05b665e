package graphs

import (
	"math"
	"unsafe"
)

// NoVertex is the target of an edge that a View leaves out.
const NoVertex = math.MaxUint32

// MaxVertices is the most vertices that a View may have. It keeps the two meanings of a mark apart.
const MaxVertices = math.MaxUint32 - 2

// View is a graph that need not be stored. Its vertices are numbered from 0.
type View interface {
	// Edges returns the numbers of a vertex's edges: from first up to, but not including, end.
	Edges(vertex uint32) (first, end int)

	// Follow returns the target of one of a vertex's edges, or NoVertex.
	Follow(vertex uint32, edge int) uint32
}

// Found is handed the members of a component, in the order in which they were entered. They are its own until it returns.
// It ends the search for good by returning true or an error.
type Found func(members []uint32) (stop bool, err error)

// The marks that are neither a place on the stack nor the number of a component.
const (
	unseen  = 0
	leftOut = math.MaxUint32
)

// Finder finds strongly connected components, with one word for each vertex (Pearce, 2016).
type Finder struct {
	view View
	poll func(grownBytes int) error

	// The mark of a vertex on the stack is the lowest place on the stack, from 1, that it is known to reach. That of
	// a finished vertex is its component's number. These count down from the top, so they exceed every place.
	marks  []uint32
	latest uint32 // the number of the component that was finished last
	loops  bool   // its first member has an edge to itself

	// Split starts a depth-first search within a Found of another, so there is one for each level of nesting.
	searches []*depthFirst
	nesting  int
}

type depthFirst struct {
	calls   []call
	stack   []uint32 // the vertices that are entered and in no component yet
	counted int      // the bytes that poll has been told of
}

// call is a vertex whose edges are being gone through.
type call struct {
	edge, end int
	vertex    uint32
	place     uint32 // on the stack, from 1
	loops     bool   // one of the edges so far leads back to the vertex
}

// NewFinder returns a finder that keeps its marks in the given slice, which has a zero for each vertex.
// It calls poll often, with the bytes by which it has grown, and gives up if that returns an error.
func NewFinder(view View, marks []uint32, poll func(grownBytes int) error) *Finder {
	return &Finder{view: view, poll: poll, marks: marks, latest: leftOut}
}

// LeaveOut treats a vertex as missing. It is called before the search.
func (f *Finder) LeaveOut(vertex uint32) { f.marks[vertex] = leftOut }

// Includes reports whether a vertex, which may be NoVertex, is part of the graph.
func (f *Finder) Includes(vertex uint32) bool {
	return vertex != NoVertex && f.marks[vertex] != leftOut
}

// InLatest reports whether a vertex, which may be NoVertex, is in the component that was found last.
func (f *Finder) InLatest(vertex uint32) bool {
	return vertex != NoVertex && f.marks[vertex] == f.latest
}

// HasCycle reports whether the component that was found last, which has those members, has an edge inside.
func (f *Finder) HasCycle(members []uint32) bool { return len(members) > 1 || f.loops }

// Component returns a number that a finished vertex shares with the rest of the last component that it was found in.
func (f *Finder) Component(vertex uint32) uint32 { return f.marks[vertex] }

// From passes each component that start reaches, and that was not passed before, to found.
// A component comes after all those that it leads to. From reports whether found stopped it.
func (f *Finder) From(start uint32, found Found) (stopped bool, err error) {
	if f.marks[start] != unseen {
		return false, nil
	}
	if f.nesting == len(f.searches) {
		f.searches = append(f.searches, &depthFirst{})
	}
	s := f.searches[f.nesting]
	f.enter(s, start)
	for len(s.calls) > 0 {
		top := &s.calls[len(s.calls)-1]
		if next := f.nextUnseen(top); next != NoVertex {
			f.enter(s, next)
			if err := f.poll(s.growth()); err != nil {
				return false, err
			}
			continue
		}
		done := *top
		s.calls = s.calls[:len(s.calls)-1]
		if f.marks[done.vertex] < done.place {
			caller := s.calls[len(s.calls)-1].vertex
			f.marks[caller] = min(f.marks[caller], f.marks[done.vertex])
			continue
		}
		f.loops = done.loops
		if stop, err := found(f.finish(s, done.place)); stop || err != nil {
			return stop, err
		}
	}
	return false, nil
}

// Split passes to found the components of the graph that is left when a component keeps only some of its members.
// It may be called only from the Found that was handed that component, and with at least one member gone.
func (f *Finder) Split(kept []uint32, found Found) (stopped bool, err error) {
	// Every edge that leaves the component leads to a finished vertex, so this search sees none of the outer one's.
	for _, vertex := range kept {
		f.marks[vertex] = unseen
	}
	f.nesting++
	defer func() { f.nesting-- }()
	for _, vertex := range kept {
		if stop, err := f.From(vertex, found); stop || err != nil {
			return stop, err
		}
	}
	return false, nil
}

func (f *Finder) enter(s *depthFirst, vertex uint32) {
	s.stack = append(s.stack, vertex)
	place := uint32(len(s.stack))
	f.marks[vertex] = place
	first, end := f.view.Edges(vertex)
	s.calls = append(s.calls, call{edge: first, end: end, vertex: vertex, place: place})
}

// nextUnseen goes through a call's edges up to the next target that was not entered, or returns NoVertex.
func (f *Finder) nextUnseen(top *call) uint32 {
	for top.edge < top.end {
		target := f.view.Follow(top.vertex, top.edge)
		top.edge++
		if target == NoVertex {
			continue
		}
		if f.marks[target] == unseen {
			return target
		}
		if target == top.vertex {
			top.loops = true
		}
		f.marks[top.vertex] = min(f.marks[top.vertex], f.marks[target])
	}
	return NoVertex
}

// finish takes the component that begins at a place off the stack.
func (f *Finder) finish(s *depthFirst, place uint32) []uint32 {
	members := s.stack[place-1:]
	s.stack = s.stack[:place-1]
	f.latest--
	for _, member := range members {
		f.marks[member] = f.latest
	}
	return members
}

// growth returns the bytes that the search has gained since it was last asked.
func (s *depthFirst) growth() int {
	const lingering = 3 // outgrown copies stay on the heap until they are collected
	bytes := lingering * (cap(s.calls)*int(unsafe.Sizeof(call{})) + cap(s.stack)*int(unsafe.Sizeof(uint32(0))))
	grown := bytes - s.counted
	s.counted = bytes
	return grown
}

// Components returns the strongly connected components of a graph whose vertices are 0 to vertices-1.
// A component comes after all those that it leads to. Successors is called once for each edge, and once more.
func Components[V ~int | ~int32 | ~uint32](vertices int, successors func(vertex V) []V) [][]V {
	finder := NewFinder(lists[V](successors), make([]uint32, vertices), func(int) error { return nil })
	var components [][]V
	collect := func(members []uint32) (bool, error) {
		component := make([]V, len(members))
		for i, member := range members {
			component[i] = V(member)
		}
		components = append(components, component)
		return false, nil
	}
	for vertex := range vertices {
		_, _ = finder.From(uint32(vertex), collect) // neither callback fails
	}
	return components
}

// lists is the view of a graph that has a list of successors for each vertex.
type lists[V ~int | ~int32 | ~uint32] func(vertex V) []V

func (l lists[V]) Edges(vertex uint32) (first, end int)  { return 0, len(l(V(vertex))) }
func (l lists[V]) Follow(vertex uint32, edge int) uint32 { return uint32(l(V(vertex))[edge]) }
