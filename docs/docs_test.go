// Package docs_test runs the commands that the manual shows.
//
// Each page gets a scratch folder with specs/, examples/ and testdata/. A code block with title="NAME" is saved there
// as a file. In a console block, a shell runs each line that starts with "$ ", and its output must be the lines that
// follow; a line "..." stands for any lines.
package docs_test

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

var update = flag.Bool("update", false, "put the real output in place of any that has no ... line")

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"(.*?)\")?\n(.*?)^```$")
	prompt    = regexp.MustCompile(`(?m)^\$ `)
	link      = regexp.MustCompile(`\]\(([^):#]+)[)#]`)
)

func pages(t *testing.T) []string {
	paths, err := filepath.Glob("*.md")
	require.NoError(t, err)
	return append(paths, "../README.md")
}

func TestDocs(t *testing.T) {
	shell, bin := tooltest.Program(t, "sh"), filepath.Dir(tooltest.Build(t))
	for _, path := range pages(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			r := &reader{T: t, shell: shell, bin: bin, dir: t.TempDir()}
			for _, folder := range []string{"specs", "examples", "testdata"} {
				require.NoError(t, os.CopyFS(filepath.Join(r.dir, folder), os.DirFS(filepath.Join("..", folder))))
			}
			page, err := os.ReadFile(path)
			require.NoError(t, err)
			if updated := codeBlock.ReplaceAllStringFunc(string(page), r.follow); *update {
				require.NoError(t, os.WriteFile(path, []byte(updated), 0o644))
			}
		})
	}
}

// reader does what a page says.
type reader struct {
	*testing.T
	shell, bin, dir string
	exitCode        int
}

// follow returns the block with the real output in it.
func (r *reader) follow(block string) string {
	parts := codeBlock.FindStringSubmatch(block)
	language, title, body := parts[1], parts[2], parts[3]
	if title != "" {
		require.NoError(r, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, title)), 0o755))
		require.NoError(r, os.WriteFile(filepath.Join(r.dir, title), []byte(body), 0o644))
	}
	if language != "console" || strings.Contains(body, "--nodes all") && !r.hasSolver() {
		return block
	}
	updated := "```console\n"
	for _, exchange := range prompt.Split(body, -1)[1:] {
		command, want, _ := strings.Cut(exchange, "\n")
		got := r.run(command)
		if *update && !strings.Contains("\n"+want, "\n...\n") {
			want = got
		}
		assert.True(r, matches(want, got), "$ %s\nThe page shows:\n%s\nThe command prints:\n%s", command, want, got)
		updated += "$ " + command + "\n" + want
	}
	return updated + "```"
}

// hasSolver skips no more than the one block that needs Z3.
func (r *reader) hasSolver() (found bool) {
	r.Run("z3", func(t *testing.T) { found = tooltest.Program(t, "z3") != "" })
	return found
}

func (r *reader) run(command string) string {
	command = strings.Replace(command, "go run ./cmd/arrowcheck", "arrowcheck", 1)
	cmd := exec.CommandContext(r.Context(), r.shell, "-c", fmt.Sprintf("(exit %d); %s", r.exitCode, command))
	cmd.Dir = r.dir
	cmd.Env = append(os.Environ(), "PATH="+r.bin+string(os.PathListSeparator)+os.Getenv("PATH"), "GITHUB_STEP_SUMMARY=")
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		require.NoError(r, err)
	}
	r.exitCode = cmd.ProcessState.ExitCode()
	return string(out)
}

func matches(want, got string) bool {
	pattern := ""
	for line := range strings.Lines(want) {
		if line == "...\n" {
			pattern += `(?:.*\n)*`
		} else {
			pattern += regexp.QuoteMeta(line)
		}
	}
	return regexp.MustCompile(`\A` + pattern + `\z`).MatchString(got)
}

func TestMatches(t *testing.T) {
	assert.True(t, matches("a\n...\nd\n", "a\nb\nc\nd\n"))
	assert.False(t, matches("a\n...\nd\n", "a\nd\ne\n"))
	assert.False(t, matches("", "a\n"))
}

func TestLinks(t *testing.T) {
	for _, path := range pages(t) {
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		for _, target := range link.FindAllSubmatch(codeBlock.ReplaceAll(page, nil), -1) {
			_, err := os.Stat(filepath.Join(filepath.Dir(path), string(target[1])))
			assert.NoError(t, err, "a link in %s", path)
		}
	}
}
