package specgen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// environment declares channels, crashes, fairness and start-up around the rules that a style has made.
func (g *generator) environment() {
	g.channels()
	if !g.comparesSerially {
		g.discards()
	}
	if g.crashes {
		g.crashing()
	}
	if g.chance(25) {
		g.initBlocks()
	}
	if g.chance(12) {
		g.initially()
	}
	g.fairness()
}

func (g *generator) channels() {
	network := g.channelForm()
	g.declare("network %s", network)
	if g.chance(5) {
		g.Network = pick(g, "fifo", "unordered")
	}
	if network == "set" {
		g.Network = "" // the order alone keeps such a spec finite
	}
	hasOptions := strings.Contains(network, " ")
	if !hasOptions && !g.comparesSerially && g.Nodes < 3 && g.chance(5) {
		g.Network = "set"
	}
	if len(g.messages) == 0 || !g.chance(35) {
		return
	}
	kinds := mapped(shuffled(g.Rand, g.messages), func(m *message) string { return m.name })
	g.declare("channel apart %s: %s", g.channelForm(), strings.Join(kinds[:1+g.IntN(len(kinds))], ", "))
}

// channelForm writes an order with its options. Whatever can multiply messages gets a capacity.
func (g *generator) channelForm() string {
	order := pick(g, "unordered", "fifo")
	if g.comparesSerially || len(g.messages) == 0 && !g.hasDirectory {
		return order
	}
	if g.Nodes < 3 && g.chance(18) || g.Style == "gossip" {
		return "set"
	}
	var options []string
	if g.chance(35) {
		options = append(options, "lossy")
	}
	duplicating := (g.Nodes < 3 || g.Style == "burst" || g.Style == "retry") && g.chance(25)
	if duplicating {
		options = append(options, "duplicating")
	}
	if duplicating || g.Style == "retry" || g.chance(40) {
		options = append(options, "capacity "+pick(g, "1", "ONE", "1", "2"))
	}
	return strings.Join(append([]string{order}, shuffled(g.Rand, options)...), " ")
}

func (g *generator) discards() {
	for len(g.messages) > 0 && g.chance(22) {
		m := pick(g, g.messages...)
		home := g.someRole()
		s := g.ruleScope(append(slices.Clone(m.fields), term{text: "sender", typ: g.nodeType()})...).in(home)
		names := g.withTint(mapped(m.fields, func(field term) string { return field.text }), "tint")
		g.declareIn(home, "discard %s%s from sender when %s", m.name, names, g.oneOf(s.cond, func() string { return s.cond() + " and " + s.cond() }))
	}
}

func (g *generator) crashing() {
	among := g.oneOf(fixed(" "), fixed(" "), fixed(" "),
		when(g.asymmetry == usesRoot, fixed(pick(g, " of {root}", " of nodes - {root}"))),
		when(g.asymmetry == usesNumbers, fixed(" of {v for v in nodes if id(v) % 2 == 0}")),
		when(len(g.roles) > 0, func() string { return " of " + pick(g, g.roles...).set() }))
	g.declare("crashes %s%s", pick(g, "1", "ONE", "1", "2"), cmp.Or(g.victims, among))
	if g.chance(10) {
		crashes := g.IntN(3)
		g.Crash = &crashes
	}
	hasOuterRestart := g.restarts
	for _, home := range g.homes() {
		if (home != nil || !hasOuterRestart) && g.chance(55) {
			g.declareIn(home, "restart %s", g.ruleScope().in(home).shortBlock())
			g.restarts = true
		}
	}
	if g.chance(30) {
		suspect := g.own("input", "suspect", term{text: "victim", typ: g.nodeType()})
		suspect.assume = " assume victim in down"
		suspect.improvise(1).finish()
	}
}

func (g *generator) initBlocks() {
	for _, home := range g.homes() {
		if home == nil || g.chance(50) {
			g.declareIn(home, "init %s", g.ruleScope().in(home).atStart().shortBlock())
		}
	}
}

// shortBlock writes the block of an init or a restart. It may send, since it runs only a few times.
func (s scope) shortBlock() string {
	lines, after := s.deeper().statements(pick(s.generator, 0, 1, 1))
	if len(s.messages) > 0 && !s.comparesSerially && s.Nodes < 4 && s.chance(60/s.Nodes) {
		lines = append(lines, after.send(pick(s.generator, s.messages...), after.node()))
	}
	return "{ " + strings.Join(lines, " ") + " }"
}

// atStart is the scope of an init block, which may not touch a global, not even through a def or a proc.
func (s scope) atStart() scope {
	s.risk /= 10
	s.mayUseRoot = true // what happens before the first state costs no symmetry
	s.noCalls = len(s.globals) > 0
	s.noAsserts = true
	for _, v := range s.globals {
		s = s.without(v.text)
	}
	return s
}

// initially keeps some of the ways to start. It is true when every node has drawn heads, so one is always left.
func (g *generator) initially() {
	g.declare("var coin: bool in {false, true}")
	s := g.claimScope()
	s.risk = 0
	s.mayUseRoot = true
	others := s.claim()
	if len(g.roles) == 0 && g.chance(40) {
		others = "root.coin"
	}
	g.declare("initially drawn: (forall v in nodes: v.coin) or count(v in nodes: not v.coin) == 1 and %s", others)
}

func (g *generator) fairness() {
	percent := pick(g, 0, 30, 30, 70)
	if g.Style == "turns" {
		percent = 70
	}
	for _, r := range g.rules {
		if g.chance(percent) {
			g.declare("fairness %s: %s", r.name, g.fairnessOf(r))
		}
	}
	if g.restarts && g.chance(percent) {
		g.declare("fairness restart: %s", pick(g, "none", "strong"))
	}
}

func (g *generator) fairnessOf(r rule) string {
	if g.chance(15) {
		return "none"
	}
	strength := pick(g, "weak", "strong", "strong")
	if r.receives || len(r.locals) == 0 || g.chance(30) {
		return strength
	}
	names := mapped(shuffled(g.Rand, r.locals), func(param term) string { return param.text })
	return fmt.Sprintf("%s for each %s", strength, strings.Join(names[:1+g.IntN(len(names))], ", "))
}

// retry sends again and again, and leaves it to a capacity to keep the messages few.
func (g *generator) retry() {
	g.Nodes = min(g.Nodes, 3)
	g.begin("retry")
	g.reserve("peer", g.nodeType(), "root")
	g.reserve("heard", boolType, "false")
	g.freeVars(4)
	call := g.declareMessage("call", float64(6-2*g.Nodes))
	g.helpers()
	offer := g.own("action", "offer").when(pick(g, "not heard", "self != peer", "self != peer and not heard")).maybeGuarded(10)
	offer.do(offer.send(call, "peer")).finish()
	answer := g.receive("answer", call).maybeGuarded(20).improvise(0, 0, 1)
	if g.chance(50) {
		answer.do(pick(g, "heard = not heard", "heard = true")).finish()
	} else {
		echo := g.declareMessage("echo", 0)
		answer.do(answer.send(echo, "sender")).finish()
		g.receive("settle", echo).maybeGuarded(15).do("heard = true").finish()
	}
	if g.chance(30) {
		g.own(g.anyKind(), "forget").when("heard").do("heard = false").finish()
	}
	g.declare("liveness through: forall v in nodes: v != v.peer leadsto v.heard or v.peer.heard")
}

// gossip has messages that stay for ever, so that most receipts change nothing.
func (g *generator) gossip() {
	g.Nodes = min(g.Nodes, 3)
	g.begin("gossip")
	g.reserve("armed", boolType, "self == root")
	g.freeVars(8)
	rumour := g.declareMessage("rumour", float64(6-2*g.Nodes))
	reply := g.declareMessage("reply", 0)
	g.helpers()
	start := g.own(g.anyKind(), "start").when("armed").do(pick(g, "armed = false", "")).improvise(0, 1)
	start.do(start.broadcast(rumour)).finish()
	hear := g.receive("hear", rumour).maybeGuarded(20).improvise(0, 1)
	hear.do(hear.send(reply, "sender")).finish()
	g.receive("note", reply).maybeGuarded(20).improvise(1).finish()
}

// turns is a small automaton at each node, some of whose moves need a token. Fairness decides most of its claims.
func (g *generator) turns() {
	g.Nodes = min(g.Nodes, 3)
	g.begin("turns")
	places := rangeType("0", "1", "2")
	g.reserve("place", places, "0")
	g.reserve("holding", boolType, "self == root")
	if g.chance(50) {
		token := g.declareMessage("token", 0)
		pass := g.own("action", "pass", term{text: "heir", typ: g.nodeType()}).when("holding", pick(g, "true", "heir != self"))
		pass.do("holding = false", pass.send(token, "heir")).finish()
		g.receive("take", token).when(pick(g, "true", "true", "place != 1")).do("holding = true").finish()
	}
	for i := range 3 + g.IntN(3) {
		from := fmt.Sprint("place == ", i%len(places.values))
		var move *draft
		if g.chance(30) {
			move = g.own(g.anyKind(), g.fresh("move"), term{text: "goal", typ: places}).when(from, "goal != place").do("place = goal")
		} else {
			move = g.own(g.anyKind(), g.fresh("move")).when(from).do("place = " + pick(g, places.values...))
		}
		if len(g.messages) > 0 && g.chance(50) {
			move.when("holding")
		}
		move.finish()
	}
	g.declare("temporal visits: forall v in nodes: always eventually v.place == %s", pick(g, places.values...))
	g.declare("liveness leaves: forall v in nodes: v.place == %s leadsto v.place != %[1]s", pick(g, places.values...))
}
