package statespace

// System is a transition system whose states are keys: lists of words, the first of which is never 0.
//
// It may fill in tables as the search goes. Expanders only read them and hand back the states that they cannot
// expand yet; the search then calls Learn for those, in a fixed order, while no expander runs. That is what makes
// a search the same for any number of workers.
type System interface {
	// Width returns the number of words in a key.
	Width() int

	// Initial passes the key of each initial state to add, until that returns false.
	Initial(add func(key []uint64) bool)

	// NewExpander returns an expander for one goroutine.
	NewExpander() Expander

	// Learn makes the expanders able to expand a state, provided that Widen is called next.
	Learn(key []uint64) error

	// Widen changes the form of keys if they have outgrown it, and returns the conversion, or else nil. After a
	// change, the system must forget all that was expanded since the last Commit, because it is expanded again.
	Widen() (convert func(old, widened []uint64), err error)

	// Commit says that all expansions since the last Commit stand. Their states were at that depth.
	Commit(graph *Graph, depth int) error

	// Proceed reports whether to expand the states at a depth. All shallower ones have been committed.
	Proceed(depth int) bool
}

// Enlarger is a system that may have a better form of keys for a search that has turned out to be large.
type Enlarger interface {
	System

	// Enlarge reports whether it has. If so, Learn is given every state that was found so far, and Widen is called.
	// It is asked at the same point of every search, and perhaps more than once there.
	Enlarge() bool
}

// Expander lists the successors of states.
type Expander interface {
	// Expand appends the successors of the state with that number. It may return false, once, to ask for Learn;
	// what it appended is then dropped. The hint is the one that came with the state when it was first found.
	Expand(state int, key []uint64, hint uint32, out *Successors) bool
}

// Successors are the targets of edges, end to end, and the edges' labels if the search keeps its graph.
type Successors struct {
	Keys   []uint64
	Labels []uint8
	Hints  []uint32 // one for each key, or for none of a state's; those left out are 0
}
