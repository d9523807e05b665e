//go:build linux

package main

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

const (
	arrowInvariants    = "mutex,lemma1,lemma2,theorem5"
	reversalInvariants = "A1,A2,A3,B2"
)

// protocol is one search without symmetry, as the arguments of check and as those of run-peer after its tool.
type protocol struct{ name, ours, twin string }

func arrowPath(nodes int, properties string) string {
	return fmt.Sprintf("arrow --tree path --symmetry off --nodes %d --property %s", nodes, properties)
}

// twins returns a protocol of bench/specs and bench/peers. Rumur's table starts with 2^bits slots or more.
func twins(name, file string, nodes, bits int, constants ...string) protocol {
	ours := fmt.Sprintf("bench/specs/%s.ioa --symmetry off --nodes %d", file, nodes)
	for _, constant := range constants {
		ours += " --set " + constant
	}
	return protocol{name, ours, fmt.Sprint(file, " ", nodes, " ", bits, " ", strings.Join(constants, " "))}
}

var (
	arrow    = protocol{"Arrow, path of 7", arrowPath(7, arrowInvariants), "arrow-path 7"}
	reversal = protocol{"path reversal, 6 nodes", "path-reversal --nodes 6 --symmetry off --property " + reversalInvariants, "pathreversal 6"}

	protocols = []protocol{
		arrow,
		reversal,
		twins("German, 5 caches", "german", 6, 23, "D=1"),
		twins("Paxos, 4 acceptors, 3 ballots", "paxos", 6, 23, "B=3"),
		twins("Raft's election, 4 nodes, 4 terms", "raft", 4, 24, "TERMS=4"),
		twins("sliding window of 5", "window", 2, 23, "W=5", "C=4"),
		twins("Ricart-Agrawala, 4 nodes", "ricart", 4, 23, "K=4"),
		twins("filter lock, 5 processes in one node", "lock", 1, 23, "P=5"),
	}
)

// against races a peer that must count the same states.
func (b *bench) against(tool string, p protocol) float64 {
	runs := b.inTurn(b.check(p.ours), b.peer(tool, p.twin))
	ours := runs[0]
	theirs := runs[1]
	b.require(theirs.states == ours.states, "%s: %d states, but %s has %d", p.name, ours.states, tool, theirs.states)
	ratio := b.race(p.name, ours, theirs)
	b.row("  peak bytes a state", ours.memory(), tool+" "+theirs.memory(), humanize.Comma(ours.states)+" states")
	return ratio
}

func (b *bench) protocols() {
	var ratios []float64
	product := 1.0
	for _, p := range protocols {
		ratio := b.against("rumur", p)
		ratios = append(ratios, ratio)
		product *= ratio
	}
	b.row("the slowest", "", "rumur", fmt.Sprintf("%.1f times as fast", slices.Min(ratios)))
	b.row("the geometric mean", "", "rumur", fmt.Sprintf("%.1f times as fast", math.Pow(product, 1/float64(len(ratios)))))
}

func (b *bench) spin() {
	b.against("spin", arrow)
	b.against("spin", reversal)
}

// memory runs only once, because it is long and its figure does not vary.
func (b *bench) memory() {
	large := b.check(arrowPath(8, arrowInvariants))()
	b.row("Arrow, path of 8", large.time(), "", "")
	b.row("  peak bytes a state", large.memory(), "", humanize.Comma(large.states)+" states")
}

func (b *bench) wide() {
	runs := b.inTurn(b.check("bench/specs/wide.ioa --symmetry off"), b.check("bench/specs/narrow.ioa --symmetry off"))
	wide := runs[0]
	narrow := runs[1]
	b.require(wide.states == narrow.states, "the wide node has %d states, and the narrow ones %d", wide.states, narrow.states)
	b.row("one wide node", wide.time(), "four narrow nodes "+narrow.time(), fmt.Sprintf("%.1f times the time, %.1f times the memory",
		wide.seconds/narrow.seconds, float64(wide.peakBytes)/float64(narrow.peakBytes)))
}

func (b *bench) walks() {
	const work, args = "walks of Arrow on 64 nodes", "simulate arrow --nodes 64 --walks 200 --seed 1"
	rate := func(m measure) float64 { return float64(m.transitions) / m.seconds }
	show := func(m measure) string { return humanize.Comma(int64(rate(m))) + " steps a second" }
	if b.baseline == "" {
		b.row(work, show(b.inTurn(b.command(b.binary, args))[0]), "", "")
		return
	}
	runs := b.inTurn(b.command(b.binary, args), b.command(b.baseline, args))
	b.row(work, show(runs[0]), "baseline "+show(runs[1]), fmt.Sprintf("%.1f times as fast", rate(runs[0])/rate(runs[1])))
}

func (b *bench) symmetry() {
	reduced := func(name string, ours, theirs measure) {
		// Rumur's reduction is a heuristic, which may keep several states of one orbit.
		b.require(theirs.states >= ours.states, "%s: %d orbits, but rumur-sym has only %d", name, ours.states, theirs.states)
		b.race(name, ours, theirs)
		b.row("  states stored", humanize.Comma(ours.states), theirs.tool+" "+humanize.Comma(theirs.states), "")
	}
	runs := b.inTurn(b.check("arrow --nodes 10 --tree star --property "+arrowInvariants), b.peer("rumur-sym", "arrow-star 10"))
	reduced("Arrow, star of 10, symmetry", runs[0], runs[1])
	runs = b.inTurn(b.check("path-reversal --nodes 7 --property "+reversalInvariants), b.peer("rumur-sym", "pathreversal 7"),
		b.check("path-reversal --nodes 7"))
	reduced("path reversal, 7, symmetry", runs[0], runs[1])
	b.race("  all properties, against its four", runs[2], runs[1])
}

func (b *bench) workers() {
	for _, p := range []protocol{arrow, reversal} {
		runs := b.inTurn(b.check(p.ours), b.check(p.ours+" --workers 1"))
		runs[1].tool = "one worker"
		b.race(p.name+", two workers", runs[0], runs[1])
	}
}

func (b *bench) liveness() {
	runs := b.inTurn(b.check(arrow.ours), b.check(arrowPath(7, "served")))
	safety := runs[0]
	served := runs[1]
	b.row("served, path of 7", served.time(), "safety "+safety.time(), fmt.Sprintf("%.1f times as long", served.seconds/safety.seconds))
}
