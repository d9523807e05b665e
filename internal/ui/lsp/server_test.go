package lsp

import (
	"context"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/arrowcheck/arrowcheck/specs"
)

// editor drives a server through the protocol, with its files in a folder of their own.
type editor struct {
	testing.TB
	server    protocol.Server
	conn      jsonrpc2.Conn
	folder    string
	texts     map[string]string
	published chan *protocol.PublishDiagnosticsParams
}

func newEditor(t testing.TB, onDisk map[string]string) *editor {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	e := &editor{TB: t, folder: t.TempDir(), texts: map[string]string{}, published: make(chan *protocol.PublishDiagnosticsParams, 100)}
	for name, content := range onDisk {
		require.NoError(t, os.WriteFile(filepath.Join(e.folder, name), []byte(content), 0o600))
		e.texts[name] = content
	}
	near, far := net.Pipe()
	go func() { _, _ = Serve(t.Context(), far) }()
	e.conn = jsonrpc2.NewConn(jsonrpc2.NewStream(near), jsonrpc2.WithCodec(codec{}))
	e.conn.Go(t.Context(), func(_ context.Context, request *jsonrpc2.Request) (any, error) {
		params := &protocol.PublishDiagnosticsParams{}
		err := protocol.Unmarshal(request.Params(), params)
		e.published <- params
		return nil, err
	})
	t.Cleanup(func() { _ = near.Close() })
	e.server = protocol.ServerDispatcher(e.conn)
	_, err := e.server.Initialize(t.Context(), &protocol.InitializeParams{})
	require.NoError(t, err)
	return e
}

func (e *editor) id(name string) protocol.TextDocumentIdentifier {
	return protocol.TextDocumentIdentifier{URI: uri.File(filepath.Join(e.folder, name))}
}

// set opens a file with a text, or changes it, and returns its diagnostics.
func (e *editor) set(name, content string) []protocol.Diagnostic {
	e.texts[name] = content
	item := protocol.TextDocumentItem{URI: e.id(name).URI, Text: content}
	require.NoError(e, e.server.DidOpen(e.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: item}))
	return e.nextDiagnostics(name)
}

func (e *editor) nextDiagnostics(name string) []protocol.Diagnostic {
	for {
		select {
		case params := <-e.published:
			if params.URI == e.id(name).URI {
				return params.Diagnostics
			}
		case <-time.After(time.Minute):
			e.Fatal("no diagnostics came")
		}
	}
}

// at gives the place of the "|" in a piece of a file.
func (e *editor) at(name, piece string) protocol.TextDocumentPositionParams {
	start := strings.Index(e.texts[name], strings.Replace(piece, "|", "", 1))
	require.GreaterOrEqual(e, start, 0, piece)
	lines := lineEnd.Split(e.texts[name][:start+strings.Index(piece, "|")], -1)
	units := len(utf16.Encode([]rune(lines[len(lines)-1])))
	return protocol.TextDocumentPositionParams{
		TextDocument: e.id(name), Position: protocol.Position{Line: uint32(len(lines) - 1), Character: uint32(units)},
	}
}

func (e *editor) hover(name, piece string) string {
	hover, err := e.server.Hover(e.Context(), &protocol.HoverParams{TextDocumentPositionParams: e.at(name, piece)})
	require.NoError(e, err)
	require.NotNil(e, hover, piece)
	return hover.Contents.(*protocol.MarkupContent).Value
}

func (e *editor) definition(name, piece string) *protocol.Location {
	result, err := e.server.Definition(e.Context(), &protocol.DefinitionParams{TextDocumentPositionParams: e.at(name, piece)})
	require.NoError(e, err)
	return result.(*protocol.Location)
}

// complete types a text, with the cursor at its "|".
func (e *editor) complete(content string) (labels []string) {
	e.set("typed.ioa", strings.Replace(content, "|", "", 1))
	result, err := e.server.Completion(e.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.at("typed.ioa", content)})
	require.NoError(e, err)
	for _, item := range result.(protocol.CompletionItemSlice) {
		labels = append(labels, item.Label)
	}
	return labels
}

// rename returns the texts of the files that would change.
func (e *editor) rename(name, piece, newName string) (map[string]string, error) {
	edit, err := e.server.Rename(e.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at(name, piece), NewName: newName})
	if err != nil {
		return nil, err
	}
	changed := map[string]string{}
	for address, edits := range edit.Changes {
		file := filepath.Base(address.FsPath())
		lines := strings.Split(e.texts[file], "\n")
		for _, one := range slices.Backward(edits) {
			line := utf16.Encode([]rune(lines[one.Range.Start.Line]))
			line = slices.Replace(line, int(one.Range.Start.Character), int(one.Range.End.Character), utf16.Encode([]rune(one.NewText))...)
			lines[one.Range.Start.Line] = string(utf16.Decode(line))
		}
		changed[file] = strings.Join(lines, "\n")
	}
	return changed, nil
}

const (
	lock = `protocol lock
message token(hops: 0..1)
# Who may enter.
var holds: bool = self == root
var seen: map node to bool = {k: false for k in nodes}
action pass(v: node) when holds { holds = false  send token(0) to v }
fairness pass: strong for each v
receive take: token(h) from u { holds = true  seen[u] = h == 0 }
def holders = count(v in nodes: v.holds)
invariant mutex "At most one 🔒, café": holders <= 1 and ∀m ∈ token: m.hops == 0
reachable moved: not root.holds
`
	variant = `extends "lock.ioa"
drop moved
action pass(v: node) when holds { send token(0) to v }
`
)

func TestErrorsStandWhereTheEditorCountsThem(t *testing.T) {
	e := newEditor(t, nil)
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		diagnostics := e.set("a.ioa", "var x: bool = true"+lineEnd+"invariant i \"🔒 cafe\u0301\": ∀v ∈ nodes: v.y"+lineEnd+"action a { x = ")
		require.Len(t, diagnostics, 3)
		assert.Equal(t, protocol.Range{Start: e.at("a.ioa", "v.|y").Position, End: e.at("a.ioa", "v.y|").Position}, diagnostics[0].Range)
	}
	assert.Empty(t, e.set("a.ioa", "\uFEFF"+lock))
	assert.Contains(t, e.set("a.ioa", strings.Repeat(" ", 1<<20+1))[0].Message, "larger than the limit")
}

func TestAVariantFollowsItsUnsavedBase(t *testing.T) {
	e := newEditor(t, map[string]string{"lock.ioa": lock})
	assert.Empty(t, e.set("variant.ioa", variant))
	e.set("lock.ioa", lock+"def broken = nothing\n")
	diagnostics := e.nextDiagnostics("variant.ioa")
	require.Len(t, diagnostics, 1)
	assert.Contains(t, diagnostics[0].Message, "lock.ioa:12:14: unknown name")
	assert.Equal(t, e.at("variant.ioa", "extends |").Position, diagnostics[0].Range.Start)

	require.NoError(t, e.server.DidClose(t.Context(), &protocol.DidCloseTextDocumentParams{TextDocument: e.id("lock.ioa")}))
	assert.Empty(t, e.nextDiagnostics("variant.ioa"))
}

func TestHover(t *testing.T) {
	e := newEditor(t, nil)
	e.set("lock.ioa", lock+"proof p \"```\": mutex\naction half { holds = ")
	assert.Contains(t, e.hover("lock.ioa", "v.hol|ds"), "# Who may enter.\nvar holds: bool")
	assert.Contains(t, e.hover("lock.ioa", "|holders <="), "# type: integer")
	assert.Contains(t, e.hover("lock.ioa", "m.hops|"), "hops: 0..1")
	assert.Contains(t, e.hover("lock.ioa", "seen[|u]"), "u: node")
	assert.Contains(t, e.hover("lock.ioa", ": |mutex"), "At most one 🔒")
	assert.Contains(t, e.hover("lock.ioa", "fairness |pass"), "action pass")
	assert.True(t, strings.HasPrefix(e.hover("lock.ioa", "proof |p"), "````ioa"))
}

func TestDefinitionsAcrossFiles(t *testing.T) {
	e := newEditor(t, map[string]string{"lock.ioa": lock})
	e.set("variant.ioa", variant)
	assert.Contains(t, e.hover("variant.ioa", "when |holds"), "# Who may enter.")
	for from, to := range map[string]string{"when |holds": "var |holds", "action |pass": "action |pass", "drop |moved": "reachable |moved", "lock|.ioa": "|protocol"} {
		found := e.definition("variant.ioa", from)
		assert.Equal(t, e.id("lock.ioa").URI, found.URI)
		assert.Equal(t, e.at("lock.ioa", to).Position, found.Range.Start, from)
	}

	e.set("mine.ioa", "extends \"arrow\"\ninvariant i: root.owner\n")
	found := e.definition("mine.ioa", "root.|owner")
	copied, err := os.ReadFile(found.URI.FsPath())
	require.NoError(t, err)
	assert.True(t, strings.HasPrefix(strings.Split(string(copied), "\n")[found.Range.Start.Line], "var owner"))
}

func TestReferencesAndRenamingReachVariants(t *testing.T) {
	e := newEditor(t, map[string]string{"lock.ioa": lock, "variant.ioa": variant, "other.ioa": lock})
	e.set("variant.ioa", variant)
	found, err := e.server.References(t.Context(), &protocol.ReferenceParams{TextDocumentPositionParams: e.at("variant.ioa", "when |holds")})
	require.NoError(t, err)
	assert.Len(t, found, 6)

	e.set("lock.ioa", lock)
	for piece, old := range map[string]string{"var |holds": "holds", "action |pass": "pass", "m.|hops": "hops", "reachable |moved": "moved"} {
		changed, err := e.rename("lock.ioa", piece, "né")
		require.NoError(t, err)
		want := map[string]string{"lock.ioa": strings.ReplaceAll(lock, old, "né")}
		if strings.Contains(variant, old) {
			want["variant.ioa"] = strings.ReplaceAll(variant, old, "né")
		}
		assert.Equal(t, want, changed)
	}
	changed, err := e.rename("lock.ioa", "for |k in", "key")
	require.NoError(t, err)
	assert.Contains(t, changed["lock.ioa"], "{key: false for key in nodes}")
}

func TestRenamingRefusesToChangeAMeaning(t *testing.T) {
	e := newEditor(t, map[string]string{"service.ioa": "const K = 1 event e action a { emit e }"})
	e.set("a.ioa", "const K = 1 event e var x: bool = true input a(p: bool) { x = p } invariant i: root == root implements s: \"service.ioa\"")
	for newName, want := range map[string]string{"if": "cannot be a name", "a b": "cannot be a name", "K": "would give an error"} {
		_, err := e.rename("a.ioa", "var |x", newName)
		assert.ErrorContains(t, err, want)
	}
	_, err := e.rename("a.ioa", "const |K", "L")
	assert.ErrorContains(t, err, "by its name")

	e.set("b.ioa", "const K = 1 var x: 0..1 = 0 input a(p: 0..1) { x = p * K }")
	_, err = e.rename("b.ioa", "a(|p", "K")
	assert.ErrorContains(t, err, "means something else")

	e.set("c.ioa", "var x: bool = true action a { x = (x }")
	_, err = e.rename("c.ioa", "var |x", "y")
	assert.ErrorContains(t, err, "fix it first")

	e.set("d.ioa", "extends \"arrow\" invariant i: root.owner")
	_, err = e.rename("d.ioa", "root.|owner", "holder")
	assert.ErrorContains(t, err, "bundled spec arrow")
}

func TestCompletionKnowsItsPlace(t *testing.T) {
	e := newEditor(t, nil)
	assert.Equal(t, []string{"from", "hops", "to"}, e.complete(lock+"invariant i: forall m in token: m.|"))
	assert.Equal(t, []string{"holds", "neighbors", "seen", "succ"}, e.complete(lock+"def d = count(v in nodes: v.ho|"))
	assert.Subset(t, e.complete(lock+"input a(wanted: bool) {\n  holds = w|\n}"), []string{"wanted", "holds", "size", "if"})
	assert.Subset(t, e.complete(lock+"input a {\n  |\n}"), []string{"holds", "send"})
	assert.Subset(t, e.complete(lock+"inv|"), []string{"invariant"})
	assert.NotContains(t, e.complete(lock+"input a {\n  send |\n}"), "holds")
	assert.NotContains(t, e.complete(lock+"proof p: |"), "holds")
	assert.Contains(t, e.complete("role r[2] { var own: bool = true action a when | { } }"), "own")
	for typed, want := range map[string][]string{
		"topology |":           {"complete", "ring", "tree"},
		"fairness take: |":     {"none", "strong", "weak"},
		"fairness |":           {"pass", "take"},
		"input ask { } cost |": {"ask"},
		"receive other: |":     {"token"},
		"discard |":            {"token"},
		"expect holds |":       {"moved", "mutex"},
		"var y: |":             {"bool", "map", "node", "seq", "set"},
		"action a(p: |":        {"bool", "map", "node", "seq", "set"},
		"record R { f: bool } var r: R = R(true) action a {\n r.|\n}": {"f"},
	} {
		assert.Equal(t, want, e.complete(lock+typed), typed)
	}
	assert.Contains(t, e.complete("extends \"arrow\"\ndrop |"), "mutex")
	assert.NotContains(t, e.complete("extends \"arrow\"\ndrop |"), "size")
	assert.Empty(t, e.complete(lock+"var ne|w: bool = true"))
	assert.Empty(t, e.complete(lock+"# see hol|"))
	assert.Empty(t, e.complete(lock+"invariant i \"who hol|"))
}

// check runs the action on the property at a place, and waits for its verdict.
func (e *editor) check(name, piece string) protocol.Diagnostic {
	t := e.TB
	at := e.at(name, piece).Position
	actions, err := e.server.CodeAction(t.Context(), &protocol.CodeActionParams{TextDocument: e.id(name), Range: protocol.Range{Start: at, End: at}})
	require.NoError(t, err)
	require.Len(t, actions, 1)
	command := actions[0].(*protocol.Command)
	_, err = e.server.ExecuteCommand(t.Context(), &protocol.ExecuteCommandParams{Command: command.Command, Arguments: command.Arguments})
	require.NoError(t, err)
	shown := e.nextDiagnostics(name)
	if len(shown) == 0 { // the server has caught up with a file on disk
		shown = e.nextDiagnostics(name)
	}
	assert.Equal(t, protocol.String(checking), shown[0].Message)
	verdict := e.nextDiagnostics(name)[0]
	assert.Equal(t, at, verdict.Range.Start)
	return verdict
}

func TestACheckSeesAChangeOnDiskThatNobodyReported(t *testing.T) {
	const base = "var x: 0..3 = 0 action up when x < 1 { x = x + 1 }"
	e := newEditor(t, map[string]string{"base.ioa": base})
	e.set("variant.ioa", "extends \"base.ioa\"\ninvariant small: root.x < 2\n")
	assert.Regexp(t, `^holds`, e.check("variant.ioa", "invariant |small").Message)

	onDisk := filepath.Join(e.folder, "base.ioa")
	require.NoError(t, os.WriteFile(onDisk, []byte(strings.Replace(base, "x < 1", "x < 3", 1)), 0o600))
	assert.Regexp(t, `^violated: small`, e.check("variant.ioa", "invariant |small").Message)

	require.NoError(t, os.WriteFile(onDisk, []byte("# pulled\n"+base), 0o600))
	assert.EqualValues(t, 1, e.definition("variant.ioa", "root.|x").Range.Start.Line)
}

func TestAWitnessMayNeedMoreNodesThanACheckUsuallyHas(t *testing.T) {
	e := newEditor(t, nil)
	e.set("crowd.ioa", "sizes 2..5\nreachable four: N >= 4\n")
	assert.Regexp(t, `^holds`, e.check("crowd.ioa", "reachable |four").Message)
}

func TestAVerdictStandsOnItsLineUntilTheSpecChanges(t *testing.T) {
	e := newEditor(t, map[string]string{"lock.ioa": lock})
	e.set("lock.ioa", lock)
	verdict := e.check("lock.ioa", "invariant |mutex")
	assert.Equal(t, protocol.DiagnosticSeverityInformation, verdict.Severity)
	assert.Regexp(t, `^holds: .*lock on 2..3 nodes`, verdict.Message)

	e.set("variant.ioa", "extends \"lock.ioa\"\nproof p: mutex\n")
	assert.Regexp(t, `^violated: p`, e.check("variant.ioa", "proof |p").Message)
	assert.Empty(t, e.set("lock.ioa", lock+"\n"))
	assert.Empty(t, e.nextDiagnostics("variant.ioa"))
}

func TestBadMessagesDoNotEndTheSession(t *testing.T) {
	e := newEditor(t, nil)
	require.NoError(t, e.conn.Notify(t.Context(), "$/unknown", nil))
	require.NoError(t, e.conn.Notify(t.Context(), "textDocument/didOpen", []int{1}))
	_, err := e.server.Hover(t.Context(), &protocol.HoverParams{})
	assert.ErrorContains(t, err, "has not opened")

	e.set("lock.ioa", lock)
	far := protocol.TextDocumentPositionParams{TextDocument: e.id("lock.ioa"), Position: protocol.Position{Line: 99, Character: 99}}
	hover, err := e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: far})
	require.NoError(t, err)
	assert.Nil(t, hover)

	require.NoError(t, e.server.Shutdown(t.Context()))
	_, err = e.server.Hover(t.Context(), &protocol.HoverParams{TextDocumentPositionParams: far})
	assert.Error(t, err)
}

func largestBundled() (largest string) {
	for _, name := range specs.Names() {
		if source, _ := specs.Source(name); len(source) > len(largest) && !strings.Contains(source, "extends") {
			largest = source
		}
	}
	return largest
}

// Every prefix of a spec is what somebody has while typing it.
func TestEveryHalfWrittenTextGetsAnswers(t *testing.T) {
	e := newEditor(t, nil)
	roles := "type B = 0..1 record R { b: B } role a { volatile var x: R = R(0) restart { x.b = 1 } } role c[2] { var x: R = R(1) } temporal t: ◇ a.x.b == 1\n"
	for _, whole := range []string{lock, roles} {
		for end := range whole {
			assert.NotPanics(t, func() { e.complete(whole[:end] + "|") })
			_, err := e.server.DocumentSymbol(t.Context(), &protocol.DocumentSymbolParams{TextDocument: e.id("typed.ioa")})
			require.NoError(t, err)
			for _, mention := range analyze("typed.ioa", whole[:end], nil).Mentions {
				require.NotEmpty(t, describe(mention.Meaning()))
			}
		}
	}
}

// Each operation is a round trip through the protocol, on the largest bundled spec.
func BenchmarkAnswers(b *testing.B) {
	source := largestBundled()
	e := newEditor(b, map[string]string{"a.ioa": source})
	e.set("a.ioa", source)
	at := e.at("a.ioa", "\nvar |")
	b.Run("change", func(b *testing.B) {
		for b.Loop() {
			require.Empty(b, e.set("a.ioa", source))
		}
	})
	for name, ask := range map[string]func() (any, error){
		"hover": func() (any, error) {
			return e.server.Hover(b.Context(), &protocol.HoverParams{TextDocumentPositionParams: at})
		},
		"completion": func() (any, error) {
			return e.server.Completion(b.Context(), &protocol.CompletionParams{TextDocumentPositionParams: at})
		},
		"completion where no ending helps": func() (any, error) {
			return e.server.Completion(b.Context(), &protocol.CompletionParams{TextDocumentPositionParams: e.at("a.ioa", "\n|var ")})
		},
		"rename": func() (any, error) { return e.rename("a.ioa", "\nvar |", "renamed") },
		"formatting": func() (any, error) {
			return e.server.Formatting(b.Context(), &protocol.DocumentFormattingParams{TextDocument: at.TextDocument})
		},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, err := ask()
				require.NoError(b, err)
			}
		})
	}
}
