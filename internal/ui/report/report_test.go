package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
	"github.com/arrowcheck/arrowcheck/internal/tool/expect"
	"github.com/arrowcheck/arrowcheck/internal/tool/mutate"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

const awkward = "</failure> & ]]> \x1b[31m 100% ж"

const lamps = `protocol lamps "` + awkward + `"
const TOP = 1
var n: 0..3 = 0
action up when self == root { n = n + 1 }
action never when n == 3 { n = 0 }
bound low: root.n <= TOP
invariant dark "` + awkward + `": root.n == 0
invariant small: root.n == 3 implies false
reachable lit: root.n == 1
expect violated dark at 2
expect holds dark at 2
expect holds dark at 2
`

func load(t *testing.T, name string) *model.Spec {
	spec, err := model.Load(name)
	if name == "lamps.ioa" {
		spec, err = model.Parse(name, []byte(lamps))
	}
	require.NoError(t, err)
	return spec
}

// documents has each kind of run, and each verdict.
func documents(t *testing.T) map[string]Document {
	of := func(run *invariants.Report, err error) Document {
		require.NoError(t, err)
		return OfRun(run)
	}
	ctx := t.Context()
	arrow := load(t, "arrow")
	small := model.Scope{MinNodes: 2, MaxNodes: 3}
	suite, err := expect.Run(ctx, []*model.Spec{load(t, "lamps.ioa")}, invariants.Options{})
	require.NoError(t, err)
	mutation, err := mutate.Run(ctx, load(t, "lamps.ioa"), mutate.Options{MinScore: 100, Check: invariants.Options{Scope: model.Scope{MinNodes: 2}}})
	require.NoError(t, err)
	return map[string]Document{
		"mutated":  OfMutation(mutation),
		"holds":    of(invariants.Check(ctx, arrow, invariants.Options{Scope: small})),
		"violated": of(invariants.Check(ctx, load(t, "lamps.ioa"), invariants.Options{Scope: model.Scope{Set: map[string]string{"TOP": "2"}}, KeepGoing: true})),
		"unknown":  of(invariants.Check(ctx, arrow, invariants.Options{Scope: small, MaxStates: 5, Shard: invariants.Shard{Index: 1, Count: 2}})),
		"strict":   of(invariants.Check(ctx, load(t, "lamps.ioa"), invariants.Options{Properties: []string{"small"}, Strict: true})),
		"lasso":    of(invariants.Check(ctx, arrow, invariants.Options{Scope: model.Scope{MinNodes: 2, Lose: 1, Duplicate: 1}, Properties: []string{"served"}})),
		"passed":   of(invariants.Simulate(ctx, arrow, invariants.SimulateOptions{Options: invariants.Options{Scope: small}, Walks: 2, Steps: 40})),
		"walked":   of(invariants.Simulate(ctx, load(t, "bugs/arrow-no-flip"), invariants.SimulateOptions{Seed: 3})),
		"proved":   of(invariants.Prove(ctx, arrow, invariants.ProofOptions{Minimize: true})),
		"unproved": of(invariants.Prove(ctx, load(t, "bugs/arrow-lemma1-alone"), invariants.ProofOptions{})),
		"full":     of(invariants.Check(ctx, load(t, "alternating-bit"), invariants.Options{})),
		"crashed":  of(invariants.Check(ctx, load(t, "bugs/two-phase-blocks"), invariants.Options{})),
		"starved":  of(invariants.Check(ctx, load(t, "bugs/german-unfair"), invariants.Options{Properties: []string{"served"}})),
		"refused":  of(invariants.Check(ctx, load(t, "bugs/peterson-swapped"), invariants.Options{Properties: []string{"lock"}})),
		"suite":    OfSuite(suite),
	}
}

// closedSchema compiles a schema so that it also refuses the fields that it does not describe.
func closedSchema(t *testing.T, name string) *jsonschema.Schema {
	compiler := jsonschema.NewCompiler()
	for _, file := range []string{"report.schema.json", "test.schema.json", "mutate.schema.json"} {
		path := filepath.Join(tooltest.Repo(), "schemas", file)
		source, err := os.ReadFile(path)
		require.NoError(t, err)
		closed := strings.ReplaceAll(string(source), `"required":`, `"additionalProperties": false, "required":`)
		schema, err := jsonschema.UnmarshalJSON(strings.NewReader(closed))
		require.NoError(t, err)
		require.NoError(t, compiler.AddResource(path, schema))
	}
	schema, err := compiler.Compile(filepath.Join(tooltest.Repo(), "schemas", name))
	require.NoError(t, err)
	return schema
}

func TestJSONFitsItsSchema(t *testing.T) {
	for name, doc := range documents(t) {
		schema := closedSchema(t, "report.schema.json")
		if own := map[string]string{"suite": "test.schema.json", "mutated": "mutate.schema.json"}[name]; own != "" {
			schema = closedSchema(t, own)
		}
		var written bytes.Buffer
		require.NoError(t, WriteJSON(&written, doc))
		parsed, err := jsonschema.UnmarshalJSON(&written)
		require.NoError(t, err)
		assert.NoError(t, schema.Validate(parsed), name)

		parsed.(map[string]any)["verdict"] = "fine"
		assert.Error(t, schema.Validate(parsed), name)
	}
}

func TestAnOutsideParserReadsJUnit(t *testing.T) {
	type problem struct{ Message, Inner string }
	for name, doc := range documents(t) {
		var written bytes.Buffer
		require.NoError(t, WriteJUnit(&written, doc))
		reader := tooltest.Node(t, "read-junit.js")
		reader.Stdin = &written
		out, err := reader.Output()
		require.NoError(t, err, name)
		var file struct {
			Tests, Failures, Errors int
			Testsuite               []struct {
				Testcase []struct {
					Name    string
					Failure []problem
				}
			}
		}
		require.NoError(t, json.Unmarshal(out, &file), name)

		names, failures := map[string]bool{}, []problem{}
		for _, suite := range file.Testsuite {
			for _, c := range suite.Testcase {
				names[c.Name], failures = true, append(failures, c.Failure...)
			}
		}
		assert.Len(t, names, file.Tests, "%s: names are unique", name)
		assert.Len(t, failures, file.Failures, name)
		assert.Equal(t, doc.Verdict() == invariants.Violated, file.Failures > 0, name)
		assert.Equal(t, isClean(doc.Verdict()), file.Failures+file.Errors == 0, name)
		switch name {
		case "holds":
			assert.Equal(t, 2*14, file.Tests)
		case "violated":
			assert.Contains(t, failures[0].Inner, `Counterexample to dark, 1 step: </failure> & ]]> \x1b[31m 100% ж`)
		}
	}
}

func TestOnlyColourPutsEscapeCodesInText(t *testing.T) {
	doc := documents(t)["violated"]
	var plain, coloured strings.Builder
	require.NoError(t, WriteText(&plain, doc, Style{Coverage: true}))
	require.NoError(t, WriteAnnotations(&plain, doc))
	require.NoError(t, WriteSummary(&plain, doc, 0))
	require.NoError(t, WriteText(&coloured, doc, Style{Color: true}))
	assert.NotContains(t, plain.String(), "\x1b")
	assert.Contains(t, coloured.String(), "\x1b[1;31mviolated")
	assert.NotContains(t, coloured.String(), "\x1b[31m 100%")
}

func TestAFilesNameStaysTextInAnAnnotation(t *testing.T) {
	a := annotation{level: "error", place: invariants.Place{File: "a\x1b[1m.ioa", Line: 1}}
	assert.Contains(t, a.String(), `file=a\x1b[1m.ioa,`)
}

func TestGitHubsLimitsAreKept(t *testing.T) {
	short := shorten("first" + strings.Repeat("é", 10_000) + "last")
	assert.LessOrEqual(t, utf8.RuneCountInString(short), maxAnnotationChars)
	assert.Regexp(t, `(?s)^first.*last$`, short)

	const room = 900
	var summary strings.Builder
	require.NoError(t, WriteSummary(&summary, documents(t)["walked"], maxSummaryBytes-room))
	assert.LessOrEqual(t, summary.Len(), room)
	assert.Contains(t, summary.String(), "## violated")
	assert.Contains(t, summary.String(), "left out")
}

func TestFailuresComeFirstAndTheRestAreCounted(t *testing.T) {
	source := "var n: 0..1 = 0\naction up { n = 1 }\nexpect holds fine at 2\nexpect holds low at 2\ninvariant fine: true\ninvariant low: root.n == 0\n"
	for i := range 12 {
		source += fmt.Sprintf("action idle%d when false { }\n", i)
	}
	spec, err := model.Parse("many.ioa", []byte(source))
	require.NoError(t, err)
	suite, err := expect.Run(t.Context(), []*model.Spec{spec}, invariants.Options{})
	require.NoError(t, err)
	var written strings.Builder
	require.NoError(t, WriteAnnotations(&written, OfSuite(suite)))

	commands := regexp.MustCompile(`(?m)^::.*`).FindAllString(written.String(), -1)
	require.Len(t, commands, maxAnnotations)
	assert.Contains(t, commands[0], "::error file=many.ioa,line=4,title=not met")
	assert.Contains(t, commands[1], "title=low is violated")
	assert.Contains(t, commands[2], "::warning ")
	assert.Regexp(t, `^::warning title=and 5 more::many.ioa:14: .*idle7.*idle11 never fired$`, commands[9])
}

func TestJUnitSuitsJenkinsAndGitLab(t *testing.T) {
	junit := func(doc Document) string {
		var written strings.Builder
		require.NoError(t, WriteJUnit(&written, doc))
		return written.String()
	}
	docs := documents(t)
	assert.Contains(t, junit(docs["violated"]), `classname="lamps"`)
	assert.Equal(t, "specs/v1_2/my", className("./specs/v1.2/my.IOA"))
	assert.Regexp(t, `<error [^>]*>unknown: [^<]*budget`, junit(docs["unknown"]))

	options := invariants.Options{Scope: model.Scope{MinNodes: 2}, Shard: invariants.Shard{Index: 2, Count: 2}}
	empty, err := invariants.Check(t.Context(), load(t, "arrow"), options)
	require.NoError(t, err)
	assert.Regexp(t, `<skipped [^>]*>nothing was checked`, junit(OfRun(empty)))
}
