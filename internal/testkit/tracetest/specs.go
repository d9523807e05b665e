package tracetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// postSpec has every kind of value and of step.
const postSpec = `protocol post "Letters between neighbours"
topology tree
network fifo
const ROOM = 1

enum Ink { red, green }
record Page { by: node?, ink: Ink }
message letter(page: Page, ghost serial: 0..1)

var inbox: seq[ROOM] of Page = []
var friends: set of node = {}
var used: map Ink to bool = {i: false for i in Ink}
var stamp: 0..9007199254740993 = 9007199254740993
var last: node? = none
ghost var written: 0..1 = 0

input write(ink: Ink) {
  choose v in neighbors
  used[ink] = true
  send letter(Page(self, ink), written) to v
  written = written + 1
}

receive read: letter(page, serial) from u {
  inbox = inbox + [page]
  friends = friends + {u}
  last = u
}

action tidy when inbox != [] { inbox = tail(inbox) }

invariant numbered: forall m in letter: m.serial <= m.from.written
reachable delivered "Somebody has a letter": exists v in nodes: v.inbox != []
step unread "Nobody throws a letter away" on tidy: after(inbox) == inbox
`

// PostScript takes a step of each kind.
const PostScript = "a write(red) v = b; b lose; a write(green) v = b; b duplicate; b read; b tidy"

func post(t testing.TB, property, script string) *traces.Trace {
	scope := model.Scope{Tree: "a-b,a-c", Root: "a", Set: map[string]string{"ROOM": "2"}, Lose: 1, Duplicate: 1}
	return Scripted(t, executiontest.Spec(t, postSpec), scope, property, script)
}

// ShopSpec has every kind of channel option, fault, role and event.
const ShopSpec = `protocol shop "Orders over a bad line"
network fifo lossy duplicating capacity 1
channel receipts unordered capacity 1: receipt
crashes 1 of {till}
const ITEMS = {1}

message order(item: 1..3)
message receipt
event ordered(item: 1..3)
event sold

global var stock: 0..3 = 3
ghost global var sales: 0..3 = 0

role till {
  volatile var busy: bool = false
  var closed: bool = false
  receive sell: order(item) from buyer when stock > 0 {
    busy = true
    stock = stock - 1
    sales = sales + 1
    send receipt to buyer
    emit sold
  }
  restart { closed = true }
  discard order when closed
}

role buyer[2] {
  var busy: 0..1 = 0
  var wish: 1..3 = 1
  init { choose item in ITEMS; wish = item }
  input buy { busy = 1; send order(wish) to till; emit ordered(wish) }
  receive file: receipt { busy = 0 }
}

invariant open "The till does not close after a sale": not (till.closed and sales > 0)
temporal calm "In the end no buyer waits": eventually always forall b in buyer: b.busy == 0
`

// shop ends with a restart that discards two orders, after a send to a full channel, a drop, a twin and a crash.
func shop(t testing.TB) *traces.Trace {
	e := start(t, executiontest.Spec(t, ShopSpec), model.Scope{Set: map[string]string{"ITEMS": "{2, 3}"}})
	e = executiontest.Then(t, e, "buyer1 buy; buyer1 buy; buyer2 buy; till drop order(2) from buyer2; buyer2 buy")
	e = executiontest.Then(t, e, "till sell order(2) from buyer1 (stays); till crash; till restart")
	return untold(t, e, "open")
}

// history ends with a second node acquiring a lock.
func history(t testing.TB) *traces.Trace {
	spec := executiontest.Spec(t, `
		event requested
		event acquired
		event released
		var stage: 0..2 = 0
		input ask when stage == 0 { stage = 1; emit requested }
		action enter when stage == 1 { stage = 2; emit acquired }
		action leave when stage == 2 { stage = 0; emit released }
		implements is_lock: "services/lock"`)
	e := executiontest.Then(t, start(t, spec, model.Scope{MinNodes: 2}), "0 ask; 1 ask; 0 enter; 1 enter")
	return untold(t, e, "is_lock")
}

// starving is a loop that passes over a message and one value of an action, each while the gate is shut.
func starving(t testing.TB) *traces.Trace {
	spec := executiontest.Spec(t, `
		message knock
		var open: bool = true
		var served: set of 1..2 = {}
		init { send knock to self }
		action swing { open = not open }
		action serve(n: 1..2) when open and n not in served { served = served + {n} }
		receive admit: knock when open {}
		fairness serve: weak for each n
		temporal all_served: eventually size(root.served) == 2`)
	e := executiontest.Then(t, start(t, spec, model.Scope{MinNodes: 1}), "0 serve(1); 0 swing; 0 swing")
	e.Loop = 1
	return untold(t, e, "all_served")
}

// untold is a counterexample whose steps keep the order of the script.
func untold(t testing.TB, e *execution.Execution, name string) *traces.Trace {
	property := e.Machine.Spec.Property(name)
	e, finding, err := claim.Confirm(e, property)
	require.NoError(t, err)
	return traced.Public(trace.Explained(e, property, finding))
}

// HostileText means something in one format or another. In the hostile sample it is a property's text and a comment in a rule.
const HostileText = "</script><img src=x onerror=alert(1)> \"q\" 'r' `s` %% ; #35; &lt; \\N \x1b[31m \u009b \u202e привет 你好"

// HostileNodes are that sample's nodes, in the order of their numbers.
var HostileNodes = []string{"%%{init}%%;`end`", "</script><b>&amp;", `\N{a|b}$$x$$'`, "узел 节点"}

const hostileSpec = "protocol враг\ntopology tree\nmessage end(note: node)\nvar __proto__: node? = none\n" +
	"input loop when __proto__ == none {\n  # " + HostileText + "\n  for v in neighbors { send end(self) to v }\n}\n" +
	"receive получить: end(note) { __proto__ = note }\n" +
	"invariant constructor \"</script><img src=x onerror=alert(1)> \\\"q\\\" 'r' `s` %% ; #35; &lt; \\\\N \x1b[31m \u009b \u202e привет 你好\":\n" +
	"  forall v in nodes: v.__proto__ == none\n"

func hostile(t testing.TB) *traces.Trace {
	edges := ""
	for _, leaf := range HostileNodes[1:] {
		edges += `"` + HostileNodes[0] + `" "` + leaf + "\"\n"
	}
	tree := filepath.Join(t.TempDir(), "tree.txt")
	require.NoError(t, os.WriteFile(tree, []byte(edges), 0o644))
	spec, err := model.Parse("<i>\"a\";%%\x1b[2J\u202e&.ioa", []byte(hostileSpec))
	require.NoError(t, err)
	return Found(t, spec, model.Scope{Tree: tree, Root: HostileNodes[0]}, "constructor")
}
