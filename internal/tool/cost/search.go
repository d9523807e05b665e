package cost

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"runtime/metrics"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// vertex is a quiet state. With a weighted network it includes who asked last, since the best directory's cost
// depends on that.
type vertex struct {
	state  *value.State
	holder int
}

// origin is an initial vertex.
type origin struct {
	vertex
	root int
}

// search builds the graph of an instance's serial executions, breadth-first.
type search struct {
	Options
	graph
	ctx      context.Context
	runner   *machine.Runner
	metric   *metric // or nil
	stateKey func(*value.State) []byte

	found    graphs.BreadthFirst[string, vertex]
	priceIDs map[string]int32
	origins  []origin // the first vertices
	parents  []hop    // how each of the others was first reached
	work     int64
	status   invariants.Progress

	delay     int
	cut       *ir.Bound // that ended some execution
	ungranted *hop
}

// spend counts one step, and now and then looks at the budgets.
func (s *search) spend() error {
	const stepsBetweenLooks = 1024
	s.work++
	if s.work%stepsBetweenLooks != 1 {
		return nil
	}
	if s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(heap)
	used := int64(heap[0].Value.Uint64())
	// The other half is for slices that grow, and for the figures' own tables.
	if used > s.MaxMemory/2 {
		return fmt.Errorf("the memory limit of %s was reached", humanize.IBytes(uint64(s.MaxMemory)))
	}
	if len(s.edges) > math.MaxInt32/2 {
		return fmt.Errorf("the limit of %s was reached", text.Count(math.MaxInt32/2, "transition"))
	}
	if s.Progress != nil {
		status := s.status
		status.States = int64(s.found.Len())
		status.Depth = s.found.Depth()
		status.Memory = used
		status.RunStates += status.States
		s.Progress(status)
	}
	return nil
}

func (s *search) build() error {
	s.found.Forget = true
	s.priceIDs = map[string]int32{}
	s.first = []int32{0}
	for _, root := range s.runner.Config.Roots {
		if err := s.addOrigins(root); err != nil {
			return err
		}
	}
	for _, from := range s.found.Visit() {
		for requester := range s.runner.Size {
			if err := s.addEdges(from, requester); err != nil {
				return err
			}
		}
		s.first = append(s.first, int32(len(s.edges)))
	}
	return nil
}

func (s *search) addOrigins(root int) error {
	start, err := s.runner.Start(root)
	if err != nil {
		return s.startError(err)
	}
	for state, err := range start.States() {
		if err != nil {
			return s.startError(err)
		}
		ends, err := s.settle(state)
		if err != nil {
			return err
		}
		for _, end := range ends {
			// The root counts as the first holder. Only the finite ratio depends on that.
			v := s.vertexOf(end, root)
			if _, fresh, err := s.number(v); err != nil {
				return err
			} else if fresh {
				s.origins = append(s.origins, origin{v, root})
			}
		}
	}
	return nil
}

func (s *search) addEdges(from vertex, requester int) error {
	ends, err := s.serve(from.state, requester)
	if err != nil {
		return &requestError{err, hop{s.size(), edge{requester: uint8(requester)}}}
	}
	listed := map[edge]bool{}
	for _, end := range ends {
		if err := s.spend(); err != nil {
			return err
		}
		h, _, fresh, err := s.hopTo(s.size(), from, requester, end)
		if err != nil {
			return err
		}
		if fresh {
			s.parents = append(s.parents, h)
		}
		if !listed[h.edge] {
			listed[h.edge] = true
			s.edges = append(s.edges, h.edge)
		}
		s.delay = max(s.delay, end.delay)
		if end.delay == notGranted && s.ungranted == nil {
			s.ungranted = &h
		}
	}
	return nil
}

func (s *search) vertexOf(end point, holder int) vertex {
	if s.metric == nil {
		holder = nobody
	}
	return vertex{end.state, holder}
}

// hopTo describes one end of a request as an edge from the vertex with the given number.
func (s *search) hopTo(number int32, from vertex, requester int, end point) (h hop, to vertex, fresh bool, err error) {
	to = s.vertexOf(end, requester)
	paid := price{messages: end.messages, distance: end.distance, direct: new(big.Int)}
	if s.metric != nil {
		oneWay := s.metric.shortest[from.holder][requester]
		paid.direct.Add(oneWay, oneWay)
	}
	key := fmt.Sprint(paid.messages, paid.distance, paid.direct)
	if _, known := s.priceIDs[key]; !known {
		s.priceIDs[key] = int32(len(s.prices))
		s.prices = append(s.prices, paid)
	}
	h = hop{number, edge{price: s.priceIDs[key], requester: uint8(requester)}}
	h.to, fresh, err = s.number(to)
	return h, to, fresh, err
}

// number returns a vertex's number, which is the same for all its renamings. A fresh vertex joins the queue.
func (s *search) number(v vertex) (number int32, fresh bool, err error) {
	key := string(append(s.stateKey(v.state), byte(v.holder)))
	if known, found := s.found.Number(key); found {
		return int32(known), false, nil
	}
	if int64(s.found.Len()) >= s.MaxStates {
		return 0, false, fmt.Errorf("the limit of %s was reached", text.Count(s.MaxStates, "state"))
	}
	added, _ := s.found.Add(key, v)
	return int32(added), true, nil
}

// specError is a mistake in the spec that shows before any step.
type specError struct{ error }

// startError blames the spec for an error in an initial state, unless the end of the context caused it.
func (s *search) startError(err error) error {
	return cmp.Or[error](context.Cause(s.ctx), specError{err})
}

// requestError says during which request the search had to stop.
type requestError struct {
	error
	during hop
}

func (e *requestError) Unwrap() error { return e.error }

// noFigure says why a figure has no meaning, or is out of reach. Unlike the end of a budget, it lets the run go on.
type noFigure string

func (e noFigure) Error() string { return string(e) }
