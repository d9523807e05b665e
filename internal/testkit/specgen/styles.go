package specgen

import "fmt"

// Each style keeps the state space finite and small in a way of its own.

// begin declares what any rule of the style may use. The number of nodes must be final.
func (g *generator) begin(style string) {
	g.Style = style
	g.declareEnum("Phase", "idle", "busy", "over")
	g.declareEnum("Side", "near", "far")
	if g.language < Structure {
		return
	}
	g.declareConstantCollections()
	if g.hasDirectory || g.chance(35) {
		g.castRoles()
	}
	if g.chance(45) {
		g.declareGlobals()
	}
	if g.chance(45) {
		g.declareEvents()
	}
}

func (g *generator) anyKind() string { return pick(g, "action", "action", "input") }

// localRules declares rules that send nothing.
func (g *generator) localRules(count int) {
	for range count {
		g.own(g.anyKind(), g.fresh("turn"), g.params(55, 12)...).maybeGuarded(45).improvise(1, 1, 2).finish()
	}
}

// wheels has no messages, and few values for each node.
func (g *generator) wheels() {
	g.begin("wheels")
	g.freeVars(3000)
	g.helpers()
	g.own(g.anyKind(), "stir").maybeGuarded(20).maybeStirred(100).finish()
	g.localRules(1 + g.IntN(3))
	if g.chance(15) {
		g.claimBound()
	}
}

// claimBound cuts off some states. It is true as long as nobody has taken the step that lets it bite.
func (g *generator) claimBound() {
	g.reserve("fenced", boolType, "false")
	g.own(g.anyKind(), "fence").when("not fenced", "self == origin").do("fenced = true").finish()
	g.reserve("origin", g.nodeType(), "root")
	s := g.claimScope()
	s.risk = g.ruleRisk
	g.declare("bound fence: (exists v in nodes: v.fenced) implies %s or %s", s.claim(), s.claim())
}

// tokens passes one or two tokens around, and sends nothing else.
func (g *generator) tokens() {
	g.begin("tokens")
	count := 1
	if g.Nodes < 4 {
		count = pick(g, 1, 2)
	}
	g.reserve("held", rangeType("0", "1", "2"), fmt.Sprintf("if self == root then %d else 0", count))
	g.freeVars(300 / float64(count*count))
	for range pick(g, 1, 1, 2) {
		g.declareMessage(g.fresh("token"), 12/float64(count*count))
	}
	g.helpers()
	for _, m := range g.messages {
		pass := g.own(g.anyKind(), g.fresh("pass"), g.params(25, 4)...).when("held > 0").maybeGuarded(10).maybeStirred(30).improvise(0, 1)
		pass.do("held = held - 1", pass.sendOne(m)).finish()
		for range pick(g, 1, 1, 2) {
			take := g.receive(g.fresh("take"), m).maybeGuarded(25).improvise(0, 1, 1)
			keep := "held = min(held + 1, 2)"
			if g.chance(35) {
				keep = fmt.Sprintf("if %s { %s } else { %s }", take.cond(), take.sendOne(pick(g, g.messages...)), keep)
			}
			take.do(keep).finish()
		}
	}
	g.localRules(pick(g, 0, 1))
}

// burst takes few steps, so its types can be large: a message only ever causes one of a later kind.
func (g *generator) burst() {
	g.begin("burst")
	everyone := g.Nodes < 3 || g.Nodes == 3 && g.chance(50)
	armed := "self == root"
	if everyone {
		armed = "true"
	}
	g.reserve("armed", boolType, armed)
	g.freeVars(1e15)
	kinds := pick(g, 1, 2, 2)
	if everyone && g.Nodes == 3 {
		kinds = 1
	}
	for range kinds {
		g.declareMessage(g.fresh("wave"), 1e6)
	}
	g.helpers()
	start := g.own(g.anyKind(), "start", g.params(60, 6)...).when("armed").do("armed = false").maybeStirred(60).improvise(1, 2)
	first := g.messages[0]
	switch {
	case everyone && g.Nodes == 3:
		start.do(start.sendOne(first))
	case g.chance(65):
		start.do(start.broadcast(first))
	default:
		start.do(start.sendOne(first), start.sendOne(pick(g, g.messages...)))
	}
	start.finish()
	for i, m := range g.messages {
		for j := range pick(g, 1, 1, 2) {
			hear := g.receive(g.fresh("hear"), m).maybeGuarded(10+70*j).improvise(1, 2)
			if i+1 < len(g.messages) {
				hear.do(hear.send(g.messages[i+1], pick(g, "sender", hear.deeper().node())))
			}
			hear.finish()
		}
	}
}

// bounded sends without end, and leaves the rest to a bound.
func (g *generator) bounded() {
	g.begin("bounded")
	g.freeVars(20)
	m := g.declareMessage("ping", float64(5-g.Nodes))
	g.helpers()
	emit := g.own(g.anyKind(), "emit").maybeGuarded(25).maybeStirred(40).improvise(0, 1)
	emit.do(emit.sendOne(m)).finish()
	for range pick(g, 1, 2) {
		absorb := g.receive(g.fresh("absorb"), m).maybeGuarded(30).improvise(0, 1, 1)
		if g.chance(30) {
			absorb.do(absorb.send(m, "sender"))
		}
		absorb.finish()
	}
	g.declare("bound few: size(ping) <= %d", map[int]int{1: 3, 2: 2, 3: pick(g, 1, 1, 2), 4: 1, 5: 1}[g.Nodes])
}
