package explore

import (
	"context"
	"math"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// noVertex is the end of an edge that a view leaves out.
const noVertex = math.MaxUint32

// view is a graph derived from the kept one. It has the same edges at each of several vertices for a state.
type view interface {
	edgesOf(vertex uint32) (first, end int)
	follow(vertex uint32, edge int) uint32
}

// components finds strongly connected components, with one word for each vertex (Pearce, 2016).
type components struct {
	view view
	pool *memory.Pool

	// marks is 0 for a vertex not yet seen. On the stack it is the lowest index known to be reachable, counted
	// up from 1. In a finished component it is the component's number, counted down from the top.
	marks     []uint32
	index     uint32
	component uint32
	calls     []call
	stack     []uint32
	counted   int
}

type call struct {
	edge, end int
	vertex    uint32
	index     uint32
}

func newComponents(v view, vertices int, pool *memory.Pool) (*components, error) {
	if vertices >= noVertex-1 {
		return nil, ErrTooManyStates
	}
	marks, err := memory.Make[uint32](pool, vertices)
	return &components{view: v, pool: pool, marks: marks, index: 1, component: noVertex}, err
}

// from passes each component that start reaches, and that is not done yet, to found, after all that it leads to.
// The first member is the one that was entered first. It stops for good when found returns true.
func (c *components) from(ctx context.Context, start uint32, found func(members []uint32) (bool, error)) (bool, error) {
	if c.marks[start] != 0 {
		return false, nil
	}
	c.enter(start)
	for len(c.calls) > 0 {
		top := &c.calls[len(c.calls)-1]
		if unseen := c.scan(top); unseen != noVertex {
			c.enter(unseen)
			if err := c.account(ctx); err != nil {
				return false, err
			}
			continue
		}
		vertex, index := top.vertex, top.index
		c.calls = c.calls[:len(c.calls)-1]
		if c.marks[vertex] == index {
			if stop, err := found(c.finish(vertex)); stop || err != nil {
				return stop, err
			}
		} else {
			caller := c.calls[len(c.calls)-1].vertex
			c.marks[caller] = min(c.marks[caller], c.marks[vertex])
		}
	}
	return false, nil
}

func (c *components) enter(vertex uint32) {
	first, end := c.view.edgesOf(vertex)
	c.calls, c.stack = append(c.calls, call{first, end, vertex, c.index}), append(c.stack, vertex)
	c.marks[vertex] = c.index
	c.index++
}

// scan goes through a vertex's edges up to the next unseen target.
func (c *components) scan(top *call) uint32 {
	for top.edge < top.end {
		target := c.view.follow(top.vertex, top.edge)
		top.edge++
		if target == noVertex {
			continue
		}
		if c.marks[target] == 0 {
			return target
		}
		c.marks[top.vertex] = min(c.marks[top.vertex], c.marks[target])
	}
	return noVertex
}

// finish takes a component off the stack. An index is a place on the stack, so its members' are free again.
func (c *components) finish(root uint32) []uint32 {
	c.index = c.marks[root]
	members := c.stack[c.index-1:]
	c.stack = c.stack[:c.index-1]
	c.component--
	for _, member := range members {
		c.marks[member] = c.component
	}
	return members
}

// leaveOut says, before the search, whether to treat a vertex as missing.
func (c *components) leaveOut(vertex int, missing bool) {
	var mark uint32
	if missing {
		mark = noVertex
	}
	c.marks[vertex] = mark
}

// includes reports whether a vertex, which may be noVertex, is part of the search.
func (c *components) includes(vertex uint32) bool {
	return vertex != noVertex && c.marks[vertex] != noVertex
}

// inLatest reports whether a vertex, which may be noVertex, is in the component that was found last.
func (c *components) inLatest(vertex uint32) bool {
	return vertex != noVertex && c.marks[vertex] == c.component
}

func (c *components) account(ctx context.Context) error {
	// The stacks are on Go's heap, where their outgrown copies linger.
	if bytes := 3 * (24*cap(c.calls) + 4*cap(c.stack)); bytes > c.counted {
		grown := bytes - c.counted
		c.counted = bytes
		return c.pool.Count(int64(grown))
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return nil
}

// whole is the view of a graph as it is.
type whole struct{ *Graph }

func (w whole) edgesOf(vertex uint32) (first, end int) { return w.edges(int(vertex)) }
func (w whole) follow(_ uint32, edge int) uint32       { return uint32(w.target(edge)) }

// AlwaysReaches reports whether some goal can be reached from every state. The graph is complete and has its edges.
func (g *Graph) AlwaysReaches(ctx context.Context, goal func(state int) bool) (bool, error) {
	pool := g.budget.NewPool()
	defer pool.Close()
	c, err := newComponents(whole{g}, g.states, pool)
	deadEnd := func(members []uint32) (bool, error) {
		for _, member := range members {
			for edge, end := g.edges(int(member)); edge < end; edge++ {
				if !c.inLatest(uint32(g.target(edge))) {
					return false, nil
				}
			}
			if goal(int(member)) {
				return false, nil
			}
		}
		return true, nil
	}
	stuck := false
	for state := 0; state < g.initial && err == nil && !stuck; state++ {
		stuck, err = c.from(ctx, uint32(state), deadEnd)
	}
	return !stuck && err == nil, err
}
