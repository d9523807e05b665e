package specgen

// directory lends one item from a boss to its crew. Its messages, variables and helpers all have the roles' types.
func (g *generator) directory() {
	g.Nodes = pick(g, 2, 3, 3, 3, 4)
	g.hasDirectory = true
	g.begin("directory")
	boss := g.roleNamed("boss")
	crew := g.roleNamed("crew")
	g.reserve("wants", boolType, "false")
	g.freeVars(3)
	g.declare("message plea(who: crew)")
	g.declare("message loan")
	g.declare("message refund")
	g.declareIn(boss, "var borrower: crew? = none")
	g.declareIn(boss, "def free = borrower == none")
	g.declareIn(boss, "proc settle(next: crew?) { borrower = next  if next == none { return }  send loan to next }")
	g.declareIn(crew, "var has: bool = false")
	g.declareIn(crew, "def free = not has and not wants")
	g.declareIn(crew, "proc settle { has = false  send refund to boss }")
	g.helpers()

	plead := g.draftIn(crew, rule{name: "plead"}, g.anyKind()+" plead").when("free")
	if g.Nodes > 3 {
		plead.when("self != origin")
		g.reserve("origin", g.nodeType(), "root")
	}
	plead.spoil().do("wants = true", "send plea(self) to boss").finish()
	lend := g.draftIn(boss, rule{name: "lend", receives: true}, "receive lend: plea(who)")
	lend.when(pick(g, "free", "free", "true")).do("settle(who)").finish()
	g.draftIn(crew, rule{name: "borrow", receives: true}, "receive borrow: loan").spoil().do("has = true", "wants = false").finish()
	g.draftIn(crew, rule{name: "repay"}, "action repay").when("has").do("settle").finish()
	g.draftIn(boss, rule{name: "reclaim", receives: true}, "receive reclaim: refund").do("settle(none)").finish()
	g.declare("invariant lent_once: forall a, b in crew: a.has and b.has implies a == b and boss.borrower == a")
	g.declare("def keeps(c: crew) = c.has")
	keepers := "crew"
	if g.chance(g.claimRisk) {
		keepers = "nodes" // the boss is no crew, which is a fault
	}
	g.declare("reachable lent: exists v in %s: keeps(v)", keepers)
	g.declare("liveness lends: forall c in crew: c.wants leadsto c.has")
}

func (g *generator) roleNamed(name string) *role {
	return filtered(g.roles, func(r *role) bool { return r.name == name })[0]
}
