package conform_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/model"
)

// The stored logs stand for the ones that users' programs write, so they are never changed.
const stored = "../../../testdata/formats/"

var (
	onThree  = conform.Options{Scope: model.Scope{MinNodes: 3, Tree: "binary"}}
	annBob   = conform.Options{Names: []string{"ann", "bob"}}
	annTells = `{"node": "ann", "rule": "tell", `
)

func storedLog(t testing.TB, name string) string {
	content, err := os.ReadFile(stored + name)
	require.NoError(t, err)
	return string(content)
}

func requireConforms(t *testing.T, report *conform.Report, matched, skipped int) {
	t.Helper()
	require.Equal(t, conform.Conforms, report.Outcome, "%+v", report.Mismatches)
	assert.Equal(t, matched, report.Matched)
	assert.Equal(t, skipped, report.Skipped)
	assert.Empty(t, report.Warnings)
}

func TestStoredLogsConform(t *testing.T) {
	requireConforms(t, check(t, load(t, "arrow"), onThree, storedLog(t, "log-1.jsonl")), 17, 3)
	requireConforms(t, check(t, load(t, stored+"log-1-values.ioa"), annBob, storedLog(t, "log-1-values.jsonl")), 6, 1)
}

func TestEachFormOfValueIsCompared(t *testing.T) {
	spec, log := load(t, stored+"log-1-values.ioa"), storedLog(t, "log-1-values.jsonl")
	for _, change := range []struct {
		old, new string
		line     int
	}{
		{`"past": null`, `"past": [1]`, 2},
		{`"coin": true, "seen"`, `"coin": false, "seen"`, 8},
		{`"red"`, `"green"`, 3},
		{`"who": null`, `"who": "ann"`, 3},
		{`"x": 3}`, `"x": 10}`, 3},
		{`[0, "none"]`, `[1, "none"]`, 4},
		{`4.0`, `5.0`, 6},
		{`"from": "ann"`, `"from": "bob"`, 5},
		{`"n": 3`, `"n": 30`, 5},
		{`["ann"]`, `["bob"]`, 5},
		{`[3, 0]`, `[0, 3]`, 5},
		{`"y": 4`, `"y": 3`, 6},
		{`[3, 4]`, `[4, 3]`, 6},
		{`[3, 4]`, `[3, 4, 5]`, 6},
		{`"bob": 4`, `"bob": 3`, 6},
		{`"bob": false`, `"bob": true`, 8},
	} {
		require.Equal(t, 1, strings.Count(log, change.old), change.old)
		report := check(t, spec, annBob, strings.Replace(log, change.old, change.new, 1))
		require.Equal(t, conform.Mismatch, report.Outcome, change.new)
		assert.Equal(t, change.line, report.Mismatches[0].Line, change.new)
	}
}

func TestSavedFormsGiveTheSameResult(t *testing.T) {
	spec, log := load(t, "arrow"), storedLog(t, "log-1.jsonl")
	wide := []byte{0xFF, 0xFE}
	for _, unit := range utf16.Encode([]rune(log)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, saved := range map[string]string{
		"CRLF":             strings.ReplaceAll(log, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(log, "\n", "\r"),
		"joined with BOMs": "\uFEFF" + strings.ReplaceAll(log, "\n{", "\n\uFEFF{"),
		"blanks and tabs":  strings.ReplaceAll(log, "\n", " \n\n\t"),
		"no last newline":  strings.TrimSpace(log),
		"UTF-16":           string(wide),
		"escaped keys":     strings.ReplaceAll(log, `"rule"`, `"r\u0075le"`),
	} {
		t.Run(name, func(t *testing.T) { requireConforms(t, check(t, spec, onThree, saved), 17, 3) })
	}
}

func TestFaultsInALogAreNamed(t *testing.T) {
	spec := load(t, stored+"log-1-values.ioa")
	for line, message := range map[string]string{
		`[{"node": 0}]`:                                           "JSON array",
		`time=now level=INFO`:                                     "slog.NewJSONHandler",
		`{"node": "ann", "rule": "te`:                             "cut short",
		`{"node": "ann",}`:                                        "not valid JSON",
		`{"rule": "tell"}`:                                        `no "node"`,
		`{"node": "ann", "Rule": "tell"}`:                         `is "Rule" meant to be that?`,
		`{"node": "ann", "vars": {"coin": true}}`:                 `but no "rule"`,
		`{"node": "cy", "rule": "tell"}`:                          `there is no node "cy"; the nodes are ann, bob`,
		`{"node": "ann", "rule": "tel"}`:                          "did you mean tell?",
		`{"node": "ann", "rule": "note"}`:                         "it is received by hear",
		`{"node": "ann", "rule": 1}`:                              "must be a rule's name",
		`{"node": 0, "a": {"rule": "tell"}, "b": {"rule": "he"}}`: "one step a line",
		annTells + `"rule": "hear"}`:                              `"rule" is both`,
		annTells + `"from": "bob"}`:                               "receives no message",
		annTells + `"initial": {}}`:                               "a line of its own",
		annTells + `"vars": 1}`:                                   "must be an object",
		annTells + `"vars": {"color": "red"}}`:                    "did you mean colour?",
		annTells + `"vars": {"colour": "blue"}}`:                  "it has red, green",
		annTells + `"vars": {"coin": 1}}`:                         "expected true or false",
		annTells + `"vars": {"coin": true, "coin": false}}`:       "two values",
		annTells + `"vars": {"by": {"ann": 0}}}`:                  "the key bob is missing",
		annTells + `"vars": {"pair": [0, -1]}}`:                   "for none, write null",
		annTells + `"fields": {"x": 1.5}}`:                        "expected an integer",
		annTells + `"msg": "` + strings.Repeat("x", 1<<20) + `"}`: "the limit of 1 MiB",
	} {
		_, err := conform.Check(t.Context(), spec, logsOf(annTells+"\"msg\": 1}\n\n"+line), annBob)
		require.ErrorContains(t, err, message)
		assert.ErrorContains(t, err, "log0:3: ")
	}
}

func TestKeysThatLookCheckedGiveAWarning(t *testing.T) {
	spec := load(t, "arrow")
	for details, warning := range map[string]string{
		`"link": 2`:             `put it inside "vars"`,
		`"w": 2`:                `put it inside "fields"`,
		`"form": 2`:             `did you mean "from"?`,
		`"fields": {"hops": 9}`: "hops is a ghost",
	} {
		report := check(t, spec, onThree, `{"node": 1, "rule": "request"}`+"\n"+`{"node": 1, "rule": "forward", `+details+"}")
		assert.Equal(t, conform.Conforms, report.Outcome)
		require.Len(t, report.Warnings, 1, details)
		assert.Contains(t, report.Warnings[0], warning)
	}
}

func TestManyHarmlessKeysHideNoWarning(t *testing.T) {
	log := `{"node": 1, "rule": "request"`
	for i := range 2000 {
		log += fmt.Sprintf(`, "counter%d": 0`, i)
	}
	log += "}\n" + `{"node": 1, "rule": "forward", "link": 1}`
	report := check(t, load(t, "arrow"), conform.Options{Scope: model.Scope{MinNodes: 2, Tree: "path"}}, log)
	require.Len(t, report.Warnings, 1)
	assert.Contains(t, report.Warnings[0], `the key "link" is ignored`)
}

func TestSlogsOwnKeysHideNothingInSilence(t *testing.T) {
	spec := compile(t, "var level: 0..3 = 0\ninput up(time: 0..9) { level = 1 }")
	const slog = `{"time": "2026-01-02T03:04:05Z", "level": "INFO", "msg": "step", "node": 0, "rule": "up"`
	for details, warning := range map[string]string{
		``:                                     "",
		`, "level": 3`:                         `"level" is taken for the logger's own, and ignored; to have the variable`,
		`, "time": 3`:                          `parameter of that name checked, put it inside "fields"`,
		`, "level": 3, "vars": {"level": 1}`:   "",
		`, "!BADKEY": "level"`:                 "not pairs of a key and a value",
		`}` + "\n" + `{"!BADKEY": "up"`:        "not pairs of a key and a value",
		`}` + "\n" + `{"!BADKEY": "unrelated"`: "",
		`}` + "\n" + `{"fw": {"rule": "deny"}, "waf": {"rule": "x"}`: "",
	} {
		report := check(t, spec, conform.Options{}, slog+details+"}")
		assert.Equal(t, conform.Conforms, report.Outcome)
		assert.Equal(t, warning == "", len(report.Warnings) == 0, "%s: %v", details, report.Warnings)
		assert.Contains(t, strings.Join(report.Warnings, ""), warning)
	}
}

func TestALargeSearchSaysWhichKeysToLog(t *testing.T) {
	options := onThree
	options.MaxStates = 2
	report := check(t, load(t, "arrow"), options,
		`{"node": 1, "rule": "request"}`+"\n"+`{"node": 1, "rule": "forward", "from": 1}`, `{"node": 0, "rule": "enqueue"}`)
	require.Equal(t, conform.Undecided, report.Outcome)
	assert.Contains(t, report.Notes[0], `log "fields": {"w"} for forward; "from", "fields": {"w"} for enqueue`)
}
