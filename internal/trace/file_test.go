package trace_test

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func TestASavedTraceIsTheSameOnEveryRunAndOpensWhole(t *testing.T) {
	for _, name := range tracetest.Names() {
		dir := t.TempDir()
		path, err := tracetest.Sample(t, name).Save(dir)
		require.NoError(t, err)
		assert.Equal(t, dir, filepath.Dir(path))
		assert.Regexp(t, `^[\pL\pN_-]+\.json$`, filepath.Base(path))
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, string(saved), tracetest.Render(t, tracetest.Sample(t, name), "json"), name)
		opened, err := traces.Read(path)
		require.NoError(t, err)
		assert.Equal(t, string(saved), tracetest.Render(t, opened, "json"), name)
	}
}

func TestSaveKeepsTheTracesOfOtherInstances(t *testing.T) {
	const source = "topology tree\nconst K = 0\ninvariant never: false\n"
	dir, saved := t.TempDir(), 0
	for _, text := range []string{source, source + "# edited"} {
		for _, scope := range []model.Scope{
			{Tree: "0-1,1-2"}, {Tree: "0-1,0-2"}, {Tree: "a-b,b-c", Root: "a"}, {Tree: "0-1,1-2", Root: "1"},
			{Tree: "0-1,1-2", Network: "fifo"}, {Tree: "0-1,1-2", Lose: 1}, {Tree: "0-1,1-2", Duplicate: 1},
			{Tree: "0-1,1-2", Set: map[string]string{"K": "1"}},
		} {
			saved++
			for range 2 {
				_, err := tracetest.Scripted(t, executiontest.Spec(t, text), scope, "never", "").Save(dir)
				require.NoError(t, err)
				entries, err := os.ReadDir(dir)
				require.NoError(t, err)
				require.Len(t, entries, saved, "%+v", scope)
			}
		}
	}
}

func TestEveryTruncationIsRefusedAsOne(t *testing.T) {
	content := strings.TrimSpace(tracetest.Render(t, tracetest.Sample(t, "hostile"), "json"))
	for end := 1; end < len(content); end++ {
		_, err := traces.Parse([]byte(content[:end]))
		require.ErrorContains(t, err, "the file is truncated", "cut after %q", content[max(0, end-20):end])
	}
}

func TestAnEditIsRefusedWithItsCause(t *testing.T) {
	for _, c := range []struct{ sample, old, new, cause string }{
		{"safety", `"format": 1`, `"format": 2, "novelty": []`, "format 2, which is newer than this version of arrowcheck reads"},
		{"safety", `"format": 1,`, ``, `it lacks "format": 1`},
		{"safety", `"format": 1`, `"format": 1, "verdict": "holds"`, "this is a report"},
		{"safety", `"format": 1`, `"format": 1, "note": ""`, `unknown field "note"`},
		{"safety", `"format": 1,`, `"format": 1,,`, "line 2: this is not JSON"},
		{"safety", "\n}\n", "\n}\n{}", "more text follows"},
		{"safety", `"root": "0"`, `"root": 0`, "instance.root cannot be a JSON number"},
		{"safety", `"root": "0"`, `"root": "7"`, `the root "7" is not one of the nodes`},
		{"safety", `"owner": true`, `"owner": false`, "in the first state, the trace has false for node 0's owner, but the spec gives true"},
		{"safety", `"waiting":true`, `"waiting":false`, "at step 1, the trace has false for node 2's waiting, but the spec gives true"},
		{"safety", `"rule":"forward"`, `"rule":"enqueue"`, "step 2 is not possible: enqueue is disabled at node 2"},
		{"safety", `"sent":[{"kind":"find"`, `"sent":[{"kind":"move"`, "at step 1, the spec sends other messages"},
		{"safety", `"messages":[{"kind":"find"`, `"messages":[{"kind":"move"`, "at step 1, the spec gives another network"},
		{"safety", `"name": "lemma1"`, `"name": "mutex"`, "the trace shows nothing about mutex"},
		{"safety", `"kind": "counterexample"`, `"kind": "witness"`, "its steps are not a witness"},
		{"safety", `is false`, `is true`, "its digest does not match"},
		{"safety", `topology tree`, `topology wood`, "the spec in the trace has errors"},
		{"lasso", `"loop": 2`, `"loop": 3`, "the trace shows nothing about served"},
		{"lasso", `"loop": 2`, `"loop": 13`, "the loop starts at state 13"},
		{"step", `"value":"green"`, `"value":"blue"`, `the parameter ink: "blue" is not of the type Ink`},
		{"step", `"lose": 1`, `"lose": 0`, "the network may not lose another message"},
		{"induction", `"link": "0"`, `"link": "9"`, `"9" is not of the type node`},
	} {
		content := tracetest.Render(t, tracetest.Sample(t, c.sample), "json")
		require.Contains(t, content, c.old)
		_, err := traces.Parse([]byte(strings.Replace(content, c.old, c.new, 1)))
		assert.ErrorContains(t, err, c.cause, "%s became %s", c.old, c.new)
	}
}

// The digest leaves out the steps' states, so only running the steps again can find these.
func TestAnEditedCrashOrGlobalIsRefused(t *testing.T) {
	for want, edit := range map[string]func(*traces.State){
		"other crashes":    func(s *traces.State) { s.Down = nil },
		"the global stock": func(s *traces.State) { s.Globals["stock"] = []byte("3") },
	} {
		trace := tracetest.Sample(t, "shop")
		edit(trace.Steps[6].State)
		_, err := traces.Parse([]byte(tracetest.Render(t, trace, "json")))
		assert.ErrorContains(t, err, want)
	}
}

// alterations returns copies of a JSON value, each of which differs from it in one place.
func alterations(plain any) (altered []any) {
	switch v := plain.(type) {
	case map[string]any:
		for key, item := range v {
			for _, other := range alterations(item) {
				copied := maps.Clone(v)
				copied[key], altered = other, append(altered, copied)
			}
		}
	case []any:
		for i, item := range v {
			for _, other := range alterations(item) {
				copied := slices.Clone(v)
				copied[i], altered = other, append(altered, copied)
			}
		}
		if len(v) > 0 {
			altered = append(altered, v[1:], append(v[:len(v):len(v)], v[0]))
		}
	case string:
		return []any{v + "x", nil}
	case float64:
		return []any{v + 1, -1}
	case bool:
		return []any{!v}
	case nil:
		return []any{"a"}
	}
	return altered
}

func TestNoChangeOfOneValueGoesUnnoticed(t *testing.T) {
	for _, name := range []string{"step", "fault", "induction", "shop", "history"} {
		if testing.Short() && name != "step" {
			continue
		}
		var plain any
		require.NoError(t, json.Unmarshal([]byte(tracetest.Render(t, tracetest.Sample(t, name), "json")), &plain))
		altered := alterations(plain)
		require.Greater(t, len(altered), 100)
		for _, document := range altered {
			content, err := json.Marshal(document)
			require.NoError(t, err)
			_, err = traces.Parse(content)
			require.Error(t, err, "%s", content)
		}
	}
}

func TestAnAccentAfterAnEscapeSurvivesSaving(t *testing.T) {
	spec := executiontest.Spec(t, "invariant never: false # \t\u0307 \x1b\u0301 \u009b\u0301 \\\\\u0307")
	trace := tracetest.Scripted(t, spec, model.Scope{MinNodes: 1}, "never", "")
	opened, err := traces.Parse([]byte(tracetest.Render(t, trace, "json")))
	require.NoError(t, err)
	assert.Equal(t, trace.Files, opened.Files)
}

func TestTheLayoutOfAFileDoesNotMatter(t *testing.T) {
	accents := executiontest.Spec(t, "var café: bool = true\ninvariant naïve \"é\": not root.café")
	for _, trace := range []*traces.Trace{
		tracetest.Sample(t, "hostile"), tracetest.Sample(t, "step"), tracetest.Scripted(t, accents, model.Scope{MinNodes: 1}, "naïve", ""),
	} {
		content := tracetest.Render(t, trace, "json")
		var plain any
		require.NoError(t, json.Unmarshal([]byte(content), &plain))
		sorted, err := json.Marshal(plain)
		require.NoError(t, err)
		var tabs bytes.Buffer
		require.NoError(t, json.Indent(&tabs, []byte(content), "", "\t"))
		utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(content)
		require.NoError(t, err)
		for name, variant := range map[string]string{
			"CRLF": strings.ReplaceAll(content, "\n", "\r\n"), "BOM": "\ufeff" + content, "UTF-16": utf16, "tabs": tabs.String(),
			"blank lines": "\n\n" + content + "\n\n", "sorted keys on one line": string(sorted), "NFD": norm.NFD.String(content),
		} {
			opened, err := traces.Parse([]byte(variant))
			require.NoError(t, err, name)
			assert.Equal(t, tracetest.Render(t, trace, "text"), tracetest.Render(t, opened, "text"), name)
		}
	}
}

func BenchmarkParse10000Steps(b *testing.B) {
	content := []byte(tracetest.Render(b, tracetest.Walk(b, "arrow", model.Scope{MinNodes: 12, Tree: "binary"}, 10_000), "json"))
	b.SetBytes(int64(len(content)))
	for b.Loop() {
		_, err := traces.Parse(content)
		require.NoError(b, err)
	}
}
