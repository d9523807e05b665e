package editors

import (
	"archive/zip"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

func TestNeovim(t *testing.T) {
	neovim := tooltest.Program(t, "nvim")
	settings, err := filepath.Abs("neovim.lua")
	require.NoError(t, err)
	t.Setenv("PATH", filepath.Dir(tooltest.Build(t))+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	t.Chdir(t.TempDir())
	require.NoError(t, os.WriteFile("base.ioa", []byte("protocol base\nvar holds: bool = self == root\n"), 0o600))
	const variant = "extends \"base.ioa\"\ninvariant never \"🔒 cafe\u0301\":∀v∈nodes:¬v.hodls\n"
	require.NoError(t, os.WriteFile("variant.ioa", []byte(variant), 0o600))

	script := filepath.Join(filepath.Dir(settings), "neovim_test.lua")
	output, err := exec.CommandContext(t.Context(), neovim, "--headless", "-n", "-i", "NONE", "-u", settings, "-S", script).CombinedOutput()
	require.NoError(t, err, string(output))
	var seen struct {
		Failure, Underlined, Hover, Definition, Outline, Verdict string
		Completions                                              []string
		References                                               int
	}
	require.NoError(t, json.Unmarshal([]byte(contentOf(t, "seen.json")), &seen))
	require.Empty(t, seen.Failure)
	assert.Equal(t, "hodls", seen.Underlined)
	assert.Contains(t, seen.Completions, "holds")
	assert.Contains(t, seen.Hover, "var holds: bool")
	assert.Equal(t, "base.ioa:2", seen.Definition)
	assert.Equal(t, 2, seen.References)
	assert.Equal(t, "never", seen.Outline)
	assert.Regexp(t, "^never violated: never", seen.Verdict)
	assert.Equal(t, "extends \"base.ioa\"\ninvariant never \"🔒 café\": ∀v ∈ nodes: ¬v.owns\n", contentOf(t, "variant.ioa"))
	assert.Contains(t, contentOf(t, "base.ioa"), "var owns: bool")
}

func contentOf(t *testing.T, path string) string {
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func TestTheExtensionPacks(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs the packer")
	}
	npm := tooltest.Program(t, "npm")
	tooltest.Packages(t, "editors/vscode")
	packed := filepath.Join(t.TempDir(), "arrowcheck.vsix")
	output, err := exec.CommandContext(t.Context(), npm, "run", "--prefix", "vscode", "package", "--", "--out", packed).CombinedOutput()
	require.NoError(t, err, string(output))

	archive, err := zip.OpenReader(packed)
	require.NoError(t, err)
	defer func() { _ = archive.Close() }()
	var manifest struct {
		Main        string
		Contributes struct {
			Languages []struct{ Configuration string }
			Grammars  []struct{ Path string }
		}
	}
	require.NoError(t, json.Unmarshal([]byte(contentOf(t, "vscode/package.json")), &manifest))
	for _, named := range []string{manifest.Main, manifest.Contributes.Languages[0].Configuration, manifest.Contributes.Grammars[0].Path} {
		_, err := archive.Open(filepath.ToSlash(filepath.Join("extension", named)))
		assert.NoError(t, err)
	}
}
