package specgen

// lock is a protocol in which an input "request" leads to a rule "grant". It starts out serializable, and random
// statements, guards and fields may spoil that.
func (g *generator) lock() {
	g.Nodes = min(g.Nodes, 3)
	g.comparesSerially = true
	g.crashes = false
	g.begin("lock")
	g.reserve("waiting", boolType, "false")
	pick(g, g.pointerLock, g.pointerLock, g.serverLock, g.echoLock, g.echoLock)()
	g.declare("serializable serial: request -> grant")
	g.declare("liveness served: forall v in nodes: v.waiting leadsto not v.waiting")
	if g.chance(8) {
		g.declare("bound calm: count(v in nodes: v.waiting) <= %d", pick(g, 1, 2))
	}
}

// lockMessage is a message that only now and then carries something more.
func (g *generator) lockMessage(name string, fields ...term) *message {
	return g.declareMessage(name, pick(g, 0., 0, 3), fields...)
}

func (d *draft) spoil() *draft { return d.maybeGuarded(5).improvise(0, 1) }

func (g *generator) request() *draft {
	return g.own("input", "request").when("not waiting").spoil().do("waiting = true")
}

// pointerLock forwards a request along pointers, and turns each toward the sender or the requester.
func (g *generator) pointerLock() {
	node := g.nodeType()
	first := "root"
	turned := "asker"
	if g.topology == "tree" && g.chance(70) {
		first = "toward(root)"
		turned = "sender"
	}
	g.reserve("owner", boolType, "self == root")
	g.reserve("link", node, first)
	g.reserve("heir", optionalOf(node), "none")
	g.freeVars(8)
	ask := g.lockMessage("ask", term{text: "asker", typ: node})
	give := g.lockMessage("give")
	g.helpers()

	request := g.request().when("not owner")
	request.do(request.send(ask, "link", "self"), "link = self").finish()
	route := g.receive("route", ask).spoil()
	route.do("if link == self { heir = asker } else { "+route.send(ask, "link", "asker")+" }", "link = "+turned).finish()
	release := g.own("action", "release").when("owner", "heir != none").spoil()
	release.do(release.send(give, "heir"), "owner = false", "heir = none").finish()
	g.receive("grant", give).spoil().do("owner = true", "waiting = false").finish()
}

// serverLock has one node hand out the lock, which comes back at once.
func (g *generator) serverLock() {
	g.reserve("server", g.nodeType(), "root")
	g.reserve("lent", boolType, "false")
	g.freeVars(8)
	ask := g.lockMessage("ask")
	give := g.lockMessage("give")
	back := g.lockMessage("back")
	g.helpers()

	request := g.request()
	request.do(request.send(ask, "server")).finish()
	lend := g.receive("lend", ask).when("not lent").spoil()
	lend.do("lent = true", lend.send(give, "sender")).finish()
	grant := g.receive("grant", give).spoil()
	grant.do("waiting = false", grant.send(back, "sender")).finish()
	g.receive("restore", back).spoil().do("lent = false").finish()
}

// echoLock grants a request once some node has answered it.
func (g *generator) echoLock() {
	g.freeVars(30)
	call := g.lockMessage("call")
	echo := g.lockMessage("echo")
	g.helpers()

	request := g.request()
	request.do(request.send(call, request.deeper().node())).finish()
	answer := g.receive("answer", call).maybeGuarded(5).improvise(0, 1, 1)
	answer.do(answer.send(echo, "sender")).finish()
	g.receive("grant", echo).spoil().do("waiting = false").finish()
	if g.chance(25) {
		g.own("input", "meddle").improvise(1).finish()
	}
}
