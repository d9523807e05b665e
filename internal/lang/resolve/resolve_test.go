package resolve

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func mustResolve(t *testing.T, source string) *ir.Spec {
	t.Helper()
	spec, err := Source(source)
	require.NoError(t, err)
	requireContract(t, spec)
	return spec
}

func TestDeclarationsAreCarriedOver(t *testing.T) {
	spec := mustResolve(t, samples(t, "valid/everything.ioa")["everything.ioa/1"])
	assert.Equal(t, `Each form of the language, with a "quoted" word`, spec.Text)
	assert.Equal(t, []any{ir.Tree, ir.Fifo, 1, 3}, []any{spec.Topology, spec.Channels[0].Order, spec.MinNodes, spec.MaxNodes})
	assert.Equal(t, []string{"HALF", "LIMIT"}, []string{spec.Consts[0].Name, spec.Consts[1].Name}, "a constant follows those that it uses")
	assert.Same(t, spec.Rule("read"), spec.Property("ageing").On)
	assert.Same(t, spec.Rule("read").Sender, spec.Property("ageing").Cond.Args[0].Args[1].Args[0].Local)
	assert.Len(t, spec.Property("drains").Over, 1)
	assert.Equal(t, ir.OpForall, spec.Property("drains").Cond.Op)
	assert.Equal(t, []*ir.Property{spec.Property("base"), spec.Property("graphs")}, spec.Property("top").Given)

	expect := spec.Expects[1]
	assert.Equal(t, []string{"well_formed", "top"}, expect.Properties)
	assert.Equal(t, []any{false, "0-1,1-2", "unordered", 1, 2}, []any{expect.Holds, expect.Tree, expect.Network, expect.Lose, expect.Duplicate})
	assert.Equal(t, ir.OpNodeCount, expect.Consts[spec.Consts[0]].Op)
}

func TestLineBreaksMeanNothing(t *testing.T) {
	source := samples(t, "valid/keywords-as-names.ioa")["keywords-as-names.ioa/1"]
	words := strings.Fields(regexp.MustCompile("#.*").ReplaceAllString(source, ""))
	for perLine := 1; perLine <= len(words); perLine += 1 + perLine/8 {
		var wrapped strings.Builder
		for i, word := range words {
			wrapped.WriteString(word + map[bool]string{true: "\n", false: " "}[(i+1)%perLine == 0])
		}
		spec := mustResolve(t, wrapped.String())
		assert.Len(t, spec.Vars, 19)
		assert.Len(t, spec.Rule("input").Body, 10)
	}
}

func TestEachCallHasItsOwnGhosts(t *testing.T) {
	body := mustResolve(t, `ghost var g: bool = false
		proc keep(p: bool) { let q = p if q { g = true } }
		action a { keep(true) keep(g) if g { keep(true) } }`).Rules[0].Body
	for i, call := range []*ir.Stmt{body[0], body[1], body[2].Body[0]} {
		ghost := i > 0
		assert.Equal(t, []bool{ghost, ghost, ghost}, []bool{call.Params[0].Ghost, call.Body[0].Local.Ghost, call.Body[1].Ghost})
		assert.Same(t, call.Params[0], call.Body[0].Value.Local)
	}
}

func TestReplacementKeepsItsPlace(t *testing.T) {
	base, err := Load("arrow")
	require.NoError(t, err)
	spec := mustResolve(t, "extends \"arrow\"\naction forward { }")
	assert.Equal(t, []any{"spec", "", ir.Tree, base.MaxNodes}, []any{spec.Name, spec.Text, spec.Topology, spec.MaxNodes})
	assert.Len(t, spec.Rules, len(base.Rules))
	assert.Equal(t, ir.Action, spec.Rules[base.Rule("forward").Index].Kind)
	assert.Empty(t, spec.Expects)
}

func TestDropTakesProofsAlong(t *testing.T) {
	spec := mustResolve(t, `extends "arrow" drop on_tree`)
	for name, kept := range map[string]bool{"on_tree": false, "edges": false, "safety": false, "phases": true, "mutex": true} {
		assert.Equal(t, kept, spec.Property(name) != nil, name)
	}
}

func TestDropOfANameWithTwoMeanings(t *testing.T) {
	extend := func(source string) (*ir.Spec, error) {
		base := `message grant receive grant: grant { } invariant grant: true allow grant "why"`
		return FromFiles([]*ir.File{{Name: "a", Text: `extends "b.ioa" ` + source}, {Name: "b", Text: base}})
	}
	_, err := extend("drop grant")
	require.ErrorContains(t, err, "both a rule and a property")
	for source, want := range map[string][]int{
		"drop rule grant":                           {1, 0, 1},
		"drop property grant drop grant":            {1, 0, 0},
		"drop property grant drop grant drop grant": {0, 0, 0},
	} {
		spec, err := extend(source)
		require.NoError(t, err)
		assert.Equal(t, want, []int{len(spec.Messages), len(spec.Rules), len(spec.Properties)}, source)
	}
}

func TestHidingABuiltInNameLeavesInheritedUsesAlone(t *testing.T) {
	spec := mustResolve(t, `extends "arrow" var root: bool = false action a { root = not root }`)
	assert.Equal(t, ir.OpRoot, spec.Vars[0].Init.Args[1].Op)
	assert.Equal(t, ir.OpVar, spec.Rule("a").Body[0].Value.Args[0].Op)
}

func write(t *testing.T, path, content string) string {
	t.Helper()
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestFilesStandAlone(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "my specs")
	write(t, filepath.Join(folder, "base.ioa"), "\uFEFFextends \"arrow\"\r\nvar cafe\u0301: bool = true\r\n")
	spec, err := Load(write(t, filepath.Join(folder, "sub", "top.ioa"), "extends \"../base.ioa\"\tinvariant i: root.caf\u00e9"))
	require.NoError(t, err)
	require.Len(t, spec.Files, 3)
	require.NoError(t, os.RemoveAll(folder))

	again, err := FromFiles(spec.Files)
	require.NoError(t, err)
	assert.Equal(t, "top", again.Name)
	assert.Len(t, again.Properties, len(spec.Properties))
	_, err = FromFiles(spec.Files[:2])
	require.ErrorContains(t, err, `the text of "arrow" is missing`)
	_, err = FromFiles(nil)
	require.ErrorContains(t, err, "missing")
}

func TestExtendsMustEnd(t *testing.T) {
	folder := t.TempDir()
	link := func(from, to any) string {
		return write(t, filepath.Join(folder, fmt.Sprint(from, ".ioa")), fmt.Sprintf(`extends "%v.ioa"`, to))
	}
	link("b", "a")
	_, err := Load(link("a", "b"))
	require.ErrorContains(t, err, "a cycle of `extends`")
	_, err = Load(link("c", "absent"))
	require.ErrorContains(t, err, "absent.ioa")
	for i := range maxExtends + 2 {
		link(i, i+1)
	}
	_, err = Load(link("first", 0))
	require.ErrorContains(t, err, "more than 32 files deep")
}

func TestTheManualsSpecsAreValid(t *testing.T) {
	manual, err := os.ReadFile("../../../docs/language.md")
	require.NoError(t, err)
	blocks := regexp.MustCompile("(?s)```ioa(.*?)```").FindAllSubmatch(manual, -1)
	require.NotEmpty(t, blocks)
	for _, block := range blocks {
		mustResolve(t, string(block[1]))
	}
}

func TestLaterWordsAreNotReserved(t *testing.T) {
	spec := mustResolve(t, `var down: bool = true  var always: bool = true  var role: bool = true  var until: bool = true
		def last(b: bool) = b  def subsets = 1  const init = 1  message event
		proc assert(p: bool) { down = p }  proc return { }  proc emit { }
		action restart when last(always) { assert(role) return emit until = down }
		invariant temporal: root.down or root.always`)
	assert.False(t, spec.Rule("restart").Restart)
	for _, stmt := range spec.Rule("restart").Body[:3] {
		assert.Equal(t, ir.Call, stmt.Kind)
	}
	assert.Empty(t, spec.Uses)
}

func TestAVariantAddsToARole(t *testing.T) {
	t.Chdir(t.TempDir())
	const base = "role cache[2] { var a: bool = true  action old { } }  message m  discard m when false"
	require.NoError(t, os.WriteFile("base.ioa", []byte(base), 0o600))
	spec := mustResolve(t, `extends "base.ioa"  role cache { var b: bool = true  drop old }  discard m when true`)
	require.Len(t, spec.Roles, 1)
	assert.Equal(t, "2", spec.Roles[0].Count.Span.Text())
	assert.Len(t, spec.Vars, 2)
	assert.Empty(t, spec.Rules)
	require.Len(t, spec.Discards, 1)
	assert.Equal(t, "true", spec.Discards[0].When.Span.Text())
}

func TestExtendsFindsADecomposedName(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, os.Mkdir("re\u0301seau", 0o700))
	require.NoError(t, os.WriteFile("re\u0301seau/cafe\u0301.ioa", []byte("var x: bool = true"), 0o600))
	for _, path := range []string{"re\u0301seau/cafe\u0301.ioa", "r\u00e9seau/caf\u00e9.ioa"} {
		assert.Len(t, mustResolve(t, `extends "`+path+`"`).Vars, 1)
	}
}

func TestANamedEmptySetTakesItsTypeFromEachUse(t *testing.T) {
	mustResolve(t, `def nobody = {}  var s: set of node = nobody  var n: set of 0..1 = nobody
		input clear { let empty = {}  s = empty  n = empty }`)
}
