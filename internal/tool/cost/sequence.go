package cost

import (
	"errors"
	"slices"
	"strings"
)

// walk is a real execution that follows edges of the graph. Under symmetry an edge's requester is only right up to
// a renaming, so each request is found again by running it.
type walk struct {
	*search
	at       vertex
	requests []Request
}

// pathTo returns the fewest requests that lead to a vertex. The search kept the state that they end in, and no
// renaming of it, so they are a real execution, which the vertex's own edges continue.
func (s *search) pathTo(v int32) (origin, []hop) {
	var path []hop
	for ; int(v) >= len(s.origins); v = path[len(path)-1].from {
		path = append(path, s.parents[int(v)-len(s.origins)])
	}
	slices.Reverse(path)
	return s.origins[v], path
}

func (w *walk) take(path []hop) error {
	for _, h := range path {
		if err := w.takeLike(h); err != nil {
			return err
		}
	}
	return nil
}

func (w *walk) takeLike(wanted hop) error {
	for i := range w.runner.Size {
		requester := (int(wanted.requester) + i) % w.runner.Size
		ends, err := w.serve(w.at.state, requester)
		if err != nil {
			return err
		}
		for _, end := range ends {
			h, to, _, err := w.hopTo(wanted.from, w.at, requester, end)
			if err != nil {
				return err
			}
			if h.to == wanted.to && h.price == wanted.price {
				w.at = to
				w.requests = append(w.requests, Request{w.name(requester), end.messages})
				return nil
			}
		}
	}
	return errors.New("a request of the graph cannot be run again, which is a fault in the checker")
}

func (s *search) name(node int) string { return s.runner.Graph.Names[node] }

// sequence turns a cycle into requests. It goes round until the very state comes back, and not just a renaming of it.
func (s *search) sequence(cycle []hop) (*Sequence, error) {
	earliest := slices.Index(cycle, slices.MinFunc(cycle, func(a, b hop) int { return int(a.from - b.from) }))
	cycle = slices.Concat(cycle[earliest:], cycle[:earliest])
	start, path := s.pathTo(cycle[0].from)
	w := &walk{search: s, at: start.vertex}
	err := w.take(path)
	for seenAfter := map[string]int{}; err == nil; err = w.take(cycle) {
		key := string(w.at.state.AppendKey(nil))
		if lead, seen := seenAfter[key]; seen {
			return &Sequence{Root: s.name(start.root), Lead: append([]Request{}, w.requests[:lead]...), Cycle: w.requests[lead:]}, nil
		}
		seenAfter[key] = len(w.requests)
	}
	return nil, err
}

// when describes how to get to a vertex, as in "after requests by 1, 2".
func (s *search) when(v int32) string {
	start, path := s.pathTo(v)
	var names []string
	for _, h := range path {
		names = append(names, s.name(int(h.requester)))
	}
	const shown = 12
	phrase := "at the start"
	if len(names) > shown {
		names = append(names[:shown], "...")
	}
	if len(names) == 1 {
		phrase = "after a request by " + names[0]
	} else if len(names) > 1 {
		phrase = "after requests by " + strings.Join(names, ", ")
	}
	if len(s.runner.Config.Roots) > 1 {
		phrase += " with root " + s.name(start.root)
	}
	return phrase
}

// request describes a request, as in "node 1's request at the start".
func (s *search) request(h hop) string {
	return "node " + s.name(int(h.requester)) + "'s request " + s.when(h.from)
}
