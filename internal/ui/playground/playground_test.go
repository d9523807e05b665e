package playground_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/internal/ui/playground"
	"github.com/arrowcheck/arrowcheck/model"
)

type options = map[string]string

func try(t *testing.T, task, text string, chosen options) (gjson.Result, error) {
	question, err := json.Marshal(map[string]any{"task": task, "text": text, "options": chosen})
	require.NoError(t, err)
	answer, err := playground.Answer(t.Context(), question, func(status string) { assert.Regexp(t, `^instance \d+ of`, status) })
	return gjson.ParseBytes(answer), err
}

func ask(t *testing.T, task, text string, chosen options) gjson.Result {
	answer, err := try(t, task, text, chosen)
	require.NoError(t, err)
	return answer
}

func TestTheFirstExampleDoesWhatItSays(t *testing.T) {
	content, err := os.ReadFile("web/welcome.ioa")
	require.NoError(t, err)
	broken := string(content)
	mended := strings.Replace(broken, "when self == root", "when free", 1)
	for _, task := range []string{"check", "prove"} {
		result := ask(t, task, broken, nil)
		assert.Equal(t, "violated", result.Get("verdict").Str, task)
		assert.Contains(t, result.Get("traces.0.title").Str, "Counterexample to")
		assert.Contains(t, ask(t, "page", result.Get("traces.0.file").Str, nil).Str, "<title>Counterexample to")

		result = ask(t, task, mended, nil)
		assert.Equal(t, "holds", result.Get("verdict").Str, task)
		assert.NotContains(t, result.Get("report").Str, "warning")
	}
}

func TestEveryBundledSpecIsOfferedAndCanBeEditedAlone(t *testing.T) {
	offered := ask(t, "specs", "", nil).Array()
	require.Len(t, offered, len(model.Bundled()))
	for _, spec := range offered {
		assert.Equal(t, "[]", ask(t, "diagnose", spec.Get("text").Str, nil).Get("problems").Raw, spec.Get("name").Str)
	}
}

func TestAnErrorIsUnderlinedWhereItIs(t *testing.T) {
	for name, before := range map[string]string{
		"ASCII":              "",
		"symbols and emoji":  `invariant a "😀": ∀ v ∈ nodes: true`,
		"decomposed accents": "# cafe\u0301 e\u0301te\u0301 😀",
		"a byte order mark":  "\ufeff",
	} {
		source := before + "\ninvariant b: true and mistake and true"
		problem := ask(t, "diagnose", source, nil).Get("problems.0")
		units := utf16.Encode([]rune(source))[problem.Get("from").Int():problem.Get("to").Int()]
		assert.Equal(t, "mistake", string(utf16.Decode(units)), name)
	}
}

func TestAnErrorWithNoPlaceInTheTextIsStillShown(t *testing.T) {
	for source, cause := range map[string]string{
		"extends \"arrow\"\nvar link: bool = true": "arrow:",
		strings.Repeat("#", 2<<20):                 "1 MiB",
	} {
		assert.Contains(t, ask(t, "diagnose", source, nil).Get("problems.#(to==0).message").Str, cause)
	}
}

func TestASpecReadsNoFile(t *testing.T) {
	assert.Contains(t, ask(t, "diagnose", `extends "web/welcome.ioa"`, nil).Get("problems.0.message").Str, "there are no files here")
}

func TestOptionsChooseTheInstances(t *testing.T) {
	const spec = `const K = 1
const S = {1}
message hello
var sent: bool = false
action greet when not sent { sent = true; send hello to self }
receive hear: hello { }
invariant few: N < 3
invariant apart: K not in S or K == 1
invariant single: size(hello) <= N
invariant up: down == {}
`
	for verdict, all := range map[string][]options{
		"holds": {{"nodes": "1..2"}, {"nodes": " 3 ", "property": "apart, single"}, {"nodes": "2", "set": "K=2"}},
		"violated": {
			{"nodes": "1 .. 3"}, {"nodes": "2", "set": "S = {1, 2}, K=2"}, {"nodes": "2", "set": "K=2 S={2}"},
			{"nodes": "1", "duplicate": "1"}, {"nodes": "1", "crash": "1"},
		},
	} {
		for _, chosen := range all {
			assert.Equal(t, verdict, ask(t, "check", spec, chosen).Get("verdict").Str, "%v", chosen)
		}
	}
	for cause, chosen := range map[string]options{
		`Nodes: "1,2"`:     {"nodes": "1,2"},
		`Nodes: "0"`:       {"nodes": "0"},
		"needs a solver":   {"nodes": "all"},
		`Lose: "-1"`:       {"lose": "-1"},
		`memory: "lots"`:   {"memory": "lots"},
		"NAME=VALUE":       {"set": "2"},
		"no kind of tree":  {"tree": "edges.txt"},
		"only Prove takes": {"given": "few"},
		"fewer":            {"property": "fewer"},
	} {
		_, err := try(t, "check", spec, chosen)
		assert.ErrorContains(t, err, cause)
	}
}

func TestARunKeepsToItsMemoryBudget(t *testing.T) {
	result := ask(t, "check", `extends "arrow"`, options{"nodes": "12", "tree": "path", "memory": "4"})
	assert.Equal(t, "unknown", result.Get("verdict").Str)
	assert.Contains(t, result.Get("summary").Str, "memory")
}

func TestInABrowser(t *testing.T) {
	var folder string
	tooltest.EachBrowser(t, "playground.js", func(browser *testing.T) []string {
		if folder == "" {
			folder = t.TempDir()
			output, err := tooltest.Node(browser, "build-playground.js", folder).CombinedOutput()
			require.NoError(browser, err, "%s", output)
		}
		return []string{folder, browser.TempDir()}
	})
}
