package specgen

// A quirk is the only place in which an otherwise symmetric spec tells its nodes apart. If the analysis of symmetry
// overlooks that kind of place, nothing else in the spec covers for it.

// quirk plants one. Most of them act in the rule "strike", which one node takes once, and show in the variable "picked".
func (g *generator) quirk() {
	quirks := []func(){g.oddStatement, g.oddDiscard, g.oddClaim, g.faultOrRefusal}
	if g.crashes {
		quirks = append(quirks, g.oddReset, g.oddReset, g.oddRestart, g.oddRestart, g.oddVictims, g.oddVictims)
	}
	if g.language >= Structure {
		quirks = append(quirks, g.shownOrder, g.shownOrder, g.shownOrder, g.shownOrder)
	}
	g.Symmetric = false
	g.Anonymous = false
	pick(g, quirks...)()
}

// oddTest is true of the node v and not of every other.
func (g *generator) oddTest(v string) string {
	return pick(g, v+" == root", v+" != root", "id("+v+") == 1", v+" == max(nodes)", "(exists w in nodes: w < "+v+")")
}

// strike declares the rule, whose body may use the parameter "other", and a claim that it bears on.
func (g *generator) strike(body string) {
	g.declare("var picked: node? = none")
	g.declare("var struck: bool = false")
	g.declare("input strike(other: node) when other != self assume forall v in nodes: not v.struck {\n  struck = true\n  %s\n}", body)
	g.declare("%s", pick(g,
		"invariant unpicked: forall v in nodes: v.picked != v",
		"reachable passed_over: exists v in nodes: v.struck and v.picked != v",
		"liveness picks: forall v in nodes: v.struck leadsto v.picked == v"))
}

func (g *generator) oddStatement() {
	test := g.oddTest("self")
	g.strike(pick(g, "assert "+test, "if "+test+" { picked = self }"))
}

func (g *generator) oddDiscard() {
	g.declare("message odd")
	g.declare("channel aside unordered: odd")
	g.declare("discard odd from sender when %s", g.oddTest(pick(g, "self", "sender")))
	g.declare("receive even: odd from sender { picked = self }")
	g.strike("send odd to other")
}

func (g *generator) oddClaim() {
	g.declare("def favoured = {v for v in nodes if %s}", g.oddTest("v"))
	g.declare("temporal favours: %s v in favoured: %s", pick(g, "forall", "exists"),
		pick(g, "always not v.struck", "(eventually v.struck) implies eventually v.picked != none"))
	g.strike("if " + g.oneOf(fixed("true"), g.ruleScope().cond) + " { picked = other }")
}

// faultOrRefusal has a loop in which one turn faults and another meets a full channel. The first of them decides.
func (g *generator) faultOrRefusal() {
	g.declare("message odd(load: 0..0)")
	g.declare("channel aside unordered capacity 1: odd")
	g.declare("action shout when struck {\n  for v in nodes { send odd(if v == self then 1 else 0) to v }\n}")
	g.strike("if self != other { send odd(0) to other }")
}

func (g *generator) oddReset() {
	g.declare("volatile var lucky: bool = %s", g.oddTest("self"))
	g.declare("reachable all_alike: forall v in nodes: v.lucky == (v in down)")
	g.declare("%s spend when lucky { lucky = false }", g.anyKind())
}

func (g *generator) oddRestart() {
	g.restarts = true
	g.declare("var lucky: bool = false")
	g.declare("restart { lucky = %s }", g.oddTest("self"))
	g.declare("liveness revives: forall v in nodes: v in down leadsto v.lucky")
}

func (g *generator) oddVictims() { g.victims = " of {v for v in nodes if " + g.oddTest("v") + "}" }

// shownOrder lets the order of the nodes show, though no two nodes are compared.
func (g *generator) shownOrder() {
	g.declare("record Badge { rank: 0..1, who: node }")
	g.declare("record Sleeve { badge: Badge, size: 0..1 }")
	g.declare("global var latest: node? = none")
	g.declare("var marks: map node to bool = {v: false for v in nodes}")
	g.declare("proc mark_first(among: set of node) { for v in among { marks[v] = true  return } }")
	g.strike(pick(g,
		"mark_first({self, other})\n  if marks[self] { picked = self }",
		"for v in {self, other} { if v == self { return }  marks[v] = true }",
		"for v in {self, other} { latest = v }\n  picked = latest",
		"picked = head([v for v in {self, other}])",
		"picked = last([v for v in {self, other} if YES])",
		"if [v == self for v in {self, other}][0..0] == [true] { picked = self }",
		"picked = min({Badge(0, self), Badge(0, other)}).who",
		"picked = max(Badge(1, self), Badge(1, other)).who",
		"if Sleeve(Badge(0, self), 1) <= Sleeve(Badge(0, other), 1) { picked = self }",
		"if (let number = id(self): number == 0) { picked = self }"))
}
