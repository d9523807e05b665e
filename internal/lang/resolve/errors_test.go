package resolve

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// samples reads the files that match a pattern, and splits each at its "---" lines.
func samples(t testing.TB, pattern string) map[string]string {
	paths, err := filepath.Glob(filepath.Join("testdata", pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	found := map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		require.NoError(t, err)
		for i, chunk := range strings.Split(strings.ReplaceAll(string(content), "\r\n", "\n"), "\n---\n") {
			found[fmt.Sprintf("%s/%d", filepath.Base(path), i+1)] = chunk
		}
	}
	return found
}

// A line that ends in "### words" must have exactly one error, which contains the words. No other line may have any.
func TestErrorsStandBesideTheirLines(t *testing.T) {
	for name, source := range samples(t, "errors/*.txt") {
		t.Run(name, func(t *testing.T) {
			_, err := Source(source)
			var list syntax.Errors
			require.ErrorAs(t, err, &list)
			got := map[int][]string{}
			for _, e := range list {
				require.False(t, e.Span.File.Bundled, e.Error())
				line, _ := e.Span.Position()
				got[line] = append(got[line], e.Message)
			}
			for i, line := range strings.Split(source, "\n") {
				if _, want, found := strings.Cut(line, "### "); !found {
					assert.Empty(t, got[i+1], line)
				} else if assert.Len(t, got[i+1], 1, line) {
					assert.Contains(t, got[i+1][0], want, line)
				}
			}
		})
	}
}

func numbered(count int, format string) string {
	var out strings.Builder
	for i := range count {
		fmt.Fprintf(&out, format+"\n", i+1, i)
	}
	return out.String()
}

func TestInputPastALimitIsRefused(t *testing.T) {
	const nested, chained = "more than 500 deep", "more than 100 declarations"
	for name, c := range map[string]struct{ source, want string }{
		"large file":     {strings.Repeat(" ", syntax.MaxFileSize+1), "limit of 1 MiB"},
		"brackets":       {"def a = " + strings.Repeat("(", 100_000), nested},
		"signs":          {"def a = " + strings.Repeat("-", 10_000) + "1", nested},
		"sum":            {"def a = 1" + strings.Repeat("+1", 10_000), nested},
		"implications":   {"def a = true" + strings.Repeat(" implies true", 10_000), nested},
		"fields":         {"def a = root" + strings.Repeat(".x", 10_000), nested},
		"types":          {"var a: " + strings.Repeat("set of ", 10_000), nested},
		"blocks":         {"action a {" + strings.Repeat("if true {", 10_000), nested},
		"else if":        {"action a { if true {}" + strings.Repeat(" else if true {}", 10_000) + "}", nested},
		"defs backwards": {"def d0 = 1\n" + numbered(1000, "def d%d = d%d"), chained},
		"defs forwards":  {numbered(1000, "def d%[2]d = d%[1]d") + "def d1000 = 1", chained},
		"constants":      {"const c0 = 1\n" + numbered(1000, "const c%d = c%d"), chained},
		"procs":          {"proc p0 {}\n" + numbered(1000, "proc p%d { p%d }"), chained},
		"doubling defs":  {"def d0 = 1\n" + numbered(60, "def d%d = d%d + d%[2]d"), "more than 1000000 operations"},
		"doubling procs": {"proc p0 {}\n" + numbered(60, "proc p%d { p%d p%[2]d }"), "more than 200000 operations"},
		"wide records":   {"record r0 { a: bool }\n" + numbered(60, "record r%d { a: r%d, b: r%[2]d }"), "more than 1000 parts"},
		"deep lets":      {"action a { let x0 = 1\n" + numbered(2000, "let x%d = {x%d}") + "}", "more than 1000 parts"},
		"many errors":    {numbered(1000, "def d%d = missing%d"), "stopped after 50 errors"},
		"binary":         {"var\x00a", "not a text file"},
		"latin-1":        {"\n# caf\xe9\n", "line 2: the text is not UTF-8"},
		"empty":          {"# nothing\n", "the spec is empty"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := Source(c.source)
			require.ErrorContains(t, err, c.want)
			assert.Less(t, len(err.Error()), 30_000)
		})
	}
}

func TestRenamingInAReplacedRuleNamesBothPlaces(t *testing.T) {
	// The variable k must not quietly take the place of the rule's k.
	_, err := Source("extends \"path-reversal\"\nvar k: node = self\nreceive reverse: req(asker) { }")
	require.Error(t, err)
	assert.Regexp(t, "^path-reversal:\\d+:\\d+: the rule's replacement at spec.ioa:3:1 no longer binds `k`", err.Error())
}
