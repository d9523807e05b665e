package lsp

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func TestRenamingInAServiceHeedsThoseThatImplementIt(t *testing.T) {
	const service = "const K = 1 event e(v: 0..2) var x: bool = true action a { emit e(K) }"
	e := newEditor(t, map[string]string{
		"service.ioa": service,
		"user.ioa":    "const K = 2 event e(v: 0..2) action a { emit e(K) } implements s: \"service.ioa\"",
	})
	e.set("service.ioa", service)
	_, err := e.rename("service.ioa", "const |K", "L")
	assert.ErrorContains(t, err, "user.ioa and its service match that constant")
	_, err = e.rename("service.ioa", "event |e", "f")
	assert.ErrorContains(t, err, "would give an error")
	changed, err := e.rename("service.ioa", "var |x", "y")
	require.NoError(t, err)
	assert.Len(t, changed, 1)
}

func TestAnOldVersionBesideADiffIsNotTheFile(t *testing.T) {
	e := newEditor(t, map[string]string{"lock.ioa": lock, "variant.ioa": variant})
	for name, content := range map[string]string{"lock.ioa": "\n\n" + lock, "variant.ioa": variant} {
		old := protocol.TextDocumentItem{URI: uri.URI("git:" + e.id(name).URI.Path() + "?HEAD"), Text: content}
		require.NoError(t, e.server.DidOpen(t.Context(), &protocol.DidOpenTextDocumentParams{TextDocument: old}))
	}
	e.set("variant.ioa", variant)
	edit, err := e.server.Rename(t.Context(), &protocol.RenameParams{TextDocumentPositionParams: e.at("variant.ioa", "when |holds"), NewName: "has"})
	require.NoError(t, err)
	assert.ElementsMatch(t, []uri.URI{e.id("lock.ioa").URI, e.id("variant.ioa").URI}, slices.Collect(maps.Keys(edit.Changes)))
}

func TestRenamingFollowsLinks(t *testing.T) {
	indirect := strings.Replace(variant, "lock.ioa", "alias.ioa", 1)
	e := newEditor(t, map[string]string{"lock.ioa": lock, "variant.ioa": variant, "indirect.ioa": indirect})
	require.NoError(t, os.Symlink("lock.ioa", filepath.Join(e.folder, "alias.ioa")))
	linked := filepath.Join(t.TempDir(), "a link")
	require.NoError(t, os.Symlink(e.folder, linked))
	e.folder = linked

	e.set("lock.ioa", lock)
	changed, err := e.rename("lock.ioa", "var |holds", "has")
	require.NoError(t, err)
	want := map[string]string{}
	for name, content := range e.texts {
		want[name] = strings.ReplaceAll(content, "holds", "has")
	}
	assert.Equal(t, want, changed)
}

func TestRenamingSeesAChangeOnDiskThatNobodyReported(t *testing.T) {
	e := newEditor(t, map[string]string{"lock.ioa": lock})
	e.set("variant.ioa", variant)
	e.texts["lock.ioa"] = "# pulled\n" + lock
	require.NoError(t, os.WriteFile(filepath.Join(e.folder, "lock.ioa"), []byte(e.texts["lock.ioa"]), 0o600))
	changed, err := e.rename("variant.ioa", "when |holds", "has")
	require.NoError(t, err)
	assert.Equal(t, strings.ReplaceAll(e.texts["lock.ioa"], "holds", "has"), changed["lock.ioa"])
}
