package cost

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
)

// chain is a Markov chain in which each of the nodes is as likely to ask next.
type chain struct {
	nodes    int
	next     []int32 // next[v*nodes+i] follows v if node i asks
	messages []int   // by state, summed over the nodes
}

// newChain lets a node that cannot request pay nothing. If a request has outcomes that differ, there is no chain,
// and it returns one of them.
func newChain(g *graph, nodes int) (*chain, *hop) {
	c := &chain{nodes: nodes, messages: make([]int, g.size())}
	for v := range g.size() {
		c.next = append(c.next, slices.Repeat([]int32{v}, nodes)...)
		edges := g.from(v)
		for i, e := range edges {
			messages := g.prices[e.price].messages
			if i == 0 || edges[i-1].requester != e.requester {
				c.after(v)[e.requester] = e.to
				c.messages[v] += messages
			} else if edges[i-1].to != e.to || g.prices[edges[i-1].price].messages != messages {
				return nil, &hop{v, e}
			}
		}
	}
	return c, nil
}

func (c *chain) size() int32 { return int32(len(c.messages)) }

func (c *chain) after(v int32) []int32 { return c.next[int(v)*c.nodes:][:c.nodes] }

// restricted returns the chain of the given states, with each successor renumbered.
func (c *chain) restricted(states []int32, number func(int32) int32) *chain {
	part := &chain{nodes: c.nodes}
	for _, v := range states {
		part.messages = append(part.messages, c.messages[v])
		for _, to := range c.after(v) {
			part.next = append(part.next, number(to))
		}
	}
	return part
}

// lumped merges the states whose futures cost the same, which keeps the equations few where symmetry did not.
func (c *chain) lumped(ctx context.Context) (*chain, error) {
	class := make([]int32, c.size())
	classes := 1
	successors := make([]int32, c.nodes)
	var signature []byte
	for ctx.Err() == nil {
		refined := make([]int32, c.size())
		numbers := map[string]int32{}
		var members []int32
		for v := range c.size() {
			for i, to := range c.after(v) {
				successors[i] = class[to]
			}
			slices.Sort(successors)
			signature = binary.AppendUvarint(signature[:0], uint64(c.messages[v]))
			for _, to := range successors {
				signature = binary.AppendUvarint(signature, uint64(to))
			}
			number, known := numbers[string(signature)]
			if !known {
				number = int32(len(members))
				numbers[string(signature)] = number
				members = append(members, v)
			}
			refined[v] = number
		}
		if len(members) == classes {
			return c.restricted(members, func(v int32) int32 { return refined[v] }), nil
		}
		class = refined
		classes = len(members)
	}
	return nil, context.Cause(ctx)
}

// closedParts returns the strongly connected parts that no step leaves. Every long run ends up in one of them.
func (c *chain) closedParts() []*chain {
	var parts []*chain
	for _, states := range graphs.Components(int(c.size()), c.after) {
		slices.Sort(states)
		closed := true
		part := c.restricted(states, func(v int32) int32 {
			number, inside := slices.BinarySearch(states, v)
			closed = closed && inside
			return int32(number)
		})
		if closed {
			parts = append(parts, part)
		}
	}
	return parts
}

// commonMean returns the mean of the closed parts, unless they disagree.
func (c *chain) commonMean(ctx context.Context) (*Figure, error) {
	c, err := c.lumped(ctx)
	if err != nil {
		return nil, err
	}
	var means []*Figure
	for _, part := range c.closedParts() {
		mean, err := part.mean(ctx)
		if err != nil {
			return nil, err
		}
		means = append(means, mean)
	}
	slices.SortFunc(means, (*Figure).compare)
	least := means[0]
	most := means[len(means)-1]
	if least.compare(most) != 0 {
		return nil, noFigure(fmt.Sprintf("it depends on how the run begins, and lies between %s and %s", least, most))
	}
	return most, nil
}

// maxEquations is the most states for which the mean is found as a fraction, since that takes more than cubic time.
const maxEquations = 300

// mean returns the long-run messages per step of a strongly connected chain.
func (c *chain) mean(ctx context.Context) (*Figure, error) {
	if c.size() > maxEquations {
		return c.iteratedMean(ctx)
	}
	return c.solvedMean(ctx)
}

// solvedMean solves mean + bias(v) = the average over the nodes of (messages + bias(next)), where the last state's
// bias is 0 and the mean takes its column. Elimination is free of fractions (Bareiss, 1968), and needs no pivoting
// because the other columns are those of a nonsingular M-matrix.
func (c *chain) solvedMean(ctx context.Context) (*Figure, error) {
	last := c.size() - 1
	rows := make([][]big.Int, c.size())
	for v := range c.size() {
		row := make([]int64, last+2)
		row[v] = int64(c.nodes)
		for _, to := range c.after(v) {
			row[to]--
		}
		row[last] = int64(c.nodes)
		row[last+1] = int64(c.messages[v])
		rows[v] = make([]big.Int, len(row))
		for column, entry := range row {
			rows[v][column].SetInt64(entry)
		}
	}
	var kept, removed, remainder big.Int
	previous := big.NewInt(1)
	for k := range last {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		pivot := rows[k]
		for _, row := range rows[k+1:] {
			for column := k + 1; column <= last+1; column++ {
				kept.Sub(kept.Mul(&row[column], &pivot[k]), removed.Mul(&row[k], &pivot[column]))
				row[column].QuoRem(&kept, previous, &remainder)
			}
		}
		previous = &pivot[k]
	}
	return exact(new(big.Rat).SetFrac(&rows[last][last+1], &rows[last][last])), nil
}

const (
	tolerance = 1e-9 // how far an iterated mean may be from the true one
	maxRounds = 1_000_000
)

// iteratedMean improves the biases until the mean, which lies between the least and the greatest of their changes,
// is known within the tolerance. Half steps keep a periodic chain from swinging for ever.
func (c *chain) iteratedMean(ctx context.Context) (*Figure, error) {
	bias := make([]float64, c.size())
	change := make([]float64, c.size())
	for range maxRounds {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		for v := range c.size() {
			sum := float64(c.messages[v])
			for _, to := range c.after(v) {
				sum += bias[to] - bias[v]
			}
			change[v] = sum / float64(c.nodes)
		}
		if least, most := slices.Min(change), slices.Max(change); most-least < tolerance {
			const grain = tolerance / 10 // further digits would be noise
			return &Figure{Value: math.Round((least+most)/2/grain) / (1 / grain)}, nil
		}
		for v := range bias {
			bias[v] += (change[v] - change[0]) / 2
		}
	}
	return nil, noFigure("the average over so many states did not settle within the limit of a million rounds")
}
