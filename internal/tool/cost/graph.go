package cost

import "math/big"

// graph is the graph of serial executions: a vertex is a quiet state, and an edge is one way to serve one request.
type graph struct {
	first  []int32 // the edges from v are edges[first[v]:first[v+1]], in the order of their requesters
	edges  []edge
	prices []price // few edges differ in price, so they share these
}

type edge struct {
	to, price int32
	requester uint8
}

// price is what one request costs. The distances are zero without a weighted network.
type price struct {
	messages int
	distance *big.Int // that the messages travel
	direct   *big.Int // that the request and the object would travel by shortest paths
}

// hop is an edge with its start.
type hop struct {
	from int32
	edge
}

func (g *graph) size() int32 { return int32(len(g.first) - 1) }

func (g *graph) from(v int32) []edge { return g.edges[g.first[v]:g.first[v+1]] }
