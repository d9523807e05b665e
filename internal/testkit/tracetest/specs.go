package tracetest

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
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
