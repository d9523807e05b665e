package model

// Scope chooses the instances of a spec. A field's zero value means the spec's default.
type Scope struct {
	// The sizes, from 1 to 64. If only one of the two is set, it is the only size.
	MinNodes, MaxNodes int

	// Tree is "all" (the default), "path", "star", "binary", edges such as "0-1,1-2", or a file with one edge a line.
	// A simulation also takes "random", which is its default.
	Tree string
	// Root is the name of the distinguished node. It cannot go with all trees, which have every root.
	Root string

	Set     map[string]string // new values for constants, written as in a spec: "3", "true", "{1, 2}"
	Network string            // "fifo", "unordered" or "set"

	// How many messages the network may lose, and how many it may duplicate.
	Lose, Duplicate int

	// Crash is how many crashes may happen. It is a pointer because 0 overrides the spec's own number, and nil keeps it.
	Crash *int
}
