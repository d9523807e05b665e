package format

import (
	"encoding/json"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/specs"
)

func hiddenBy(file *ir.File) syntax.Hidden { return syntax.Hiding([]*syntax.File{syntax.Skim(file)}) }

func formatted(t *testing.T, source string) string {
	t.Helper()
	file := &ir.File{Name: "spec.ioa", Text: source}
	result, err := Source(file, hiddenBy(file))
	require.NoError(t, err)
	return result
}

func TestLayout(t *testing.T) {
	for source, want := range map[string]string{
		"var x : - 1 .. N+1=- 1":                       "var x: -1..N + 1 = -1",
		"var q:seq [ 2 ] of( 0..1 ) ? =[ ]":            "var q: seq[2] of (0..1)? = []",
		"def d( v:node )=f (v , q [ 0 ] )-(1)":         "def d(v: node) = f(v, q[0]) - (1)",
		"enum E{a,b}":                                  "enum E { a, b }",
		"action a when not(x)and s!={ }{}":             "action a when not (x) and s != {} { }",
		"action a {x={ 1 };send m( 1 )to v . w y=2}":   "action a { x = {1}; send m(1) to v.w  y = 2 }",
		"invariant i:∀ v∈nodes:¬ v.x∨v.s≠∅∧v∉{root}":   "invariant i: ∀v ∈ nodes: ¬v.x ∨ v.s ≠ ∅ ∧ v ∉ {root}",
		"\n\n  sizes 2\n\n\n\n\tcost a->b  \n\n":       "sizes 2\n\ncost a -> b",
		"protocol p \"a  # b\" #  c  ":                 "protocol p \"a  # b\"   #  c",
		"const A=1 # a\nconst BB=22 # b\n   # c":       "const A = 1     # a\nconst BB = 22   # b\n# c",
		"const A=1 # a\u2028const B=2":                 "const A = 1   # a\nconst B = 2",
		"def d =\n\ta and\n\t\tb and\n\tc":             "def d =\n  a and\n    b and\n  c",
		"input a when p\nassume q {\nx = 1 }":          "input a when p\n    assume q {\n  x = 1 }",
		"const A = 1      # a\nconst B = 22     # b":   "const A = 1      # a\nconst B = 22     # b",
		"def d = f(\na,\nb,\n      )":                  "def d = f(\n  a,\n  b,\n)",
		"role r[2]{\n# a\ninit{\nx=1\n# b\n}\n}":       "role r[2] {\n  # a\n  init {\n    x = 1\n    # b\n  }\n}",
		"init{\nif a{\nx=1\n}\nelse if b{\nx=2\n}\n}":  "init {\n  if a {\n    x = 1\n  }\n  else if b {\n    x = 2\n  }\n}",
		"proc assert(p:bool){}\ninit{assert (true)}":   "proc assert(p: bool) { }\ninit { assert(true) }",
		"init{assert(a)or b \"text\"\nemit e (1)\n  }": "init { assert (a) or b \"text\"\n  emit e(1)\n}",
	} {
		assert.Equal(t, want+"\n", formatted(t, source))
	}
	assert.Empty(t, formatted(t, " \n"))
}

func TestAFaultInTheSyntaxIsRefused(t *testing.T) {
	_, err := Source(&ir.File{Name: "spec.ioa", Text: "action a {\n  x = (1\n}\n"}, syntax.Hidden{})
	assert.ErrorContains(t, err, "spec.ioa:3:1")
}

func TestAResultTooLargeToReadAgainIsRefused(t *testing.T) {
	const depth = 50
	source := "init {" + strings.Repeat("if a {", depth) + strings.Repeat("\n#", 20_000) + strings.Repeat("\n}", depth+1)
	_, err := Source(&ir.File{Name: "spec.ioa", Text: source}, syntax.Hidden{})
	assert.EqualError(t, err, "once formatted, spec.ioa: the file is larger than the limit of 1 MiB")
}

func TestBundledSpecsAreFormatted(t *testing.T) {
	for _, name := range specs.Names() {
		source, _ := specs.Source(name)
		assert.True(t, source == formatted(t, source), "run: arrowcheck fmt --write specs/%s.ioa", name)
	}
}

var places = regexp.MustCompile(`"Span":\{"File":(null|\{[^}]*\}),"Start":\d+,"End":\d+\}`)

// tree gives the parsed declarations without their places.
func tree(t *testing.T, source string) string {
	file := &ir.File{Text: source}
	var errors syntax.Errors
	parsed := syntax.Parse(file, hiddenBy(file), &errors)
	require.Empty(t, errors)
	file.Text = ""
	encoded, err := json.Marshal(parsed.Decls)
	require.NoError(t, err)
	return places.ReplaceAllString(string(encoded), "")
}

// scrambled puts random blanks, line breaks and comments between the tokens. It returns the comments too.
func scrambled(t *testing.T, source string, rng *rand.Rand) (string, int) {
	file := &ir.File{Text: source}
	tokens, err := syntax.Tokens(file, hiddenBy(file))
	require.NoError(t, err)
	gaps := []string{" ", " ", " ", " ", " ", "\t ", "\u00a0", "\n", "\n\t", "\n\n\n     ", " #note {\n", "\n #note \" \n  "}
	var out strings.Builder
	for _, token := range tokens {
		out.WriteString(token.Text() + gaps[rng.IntN(len(gaps))])
	}
	return out.String(), strings.Count(out.String(), "#note")
}

func TestFormattingKeepsTheSpecAndIsIdempotent(t *testing.T) {
	var sources []string
	for seed := range uint64(60) {
		sources = append(sources, specgen.Languages()[seed%3].Generate(seed).Text())
	}
	for _, name := range []string{"arrow", "path-reversal", "names-dns", "services/register"} {
		source, _ := specs.Source(name)
		sources = append(sources, source)
	}
	lineStarts := regexp.MustCompile(`(?m)^[ \t\x{a0}]*[^\s\x{a0}]`)
	for i, clean := range sources {
		source, comments := scrambled(t, clean, rand.New(rand.NewPCG(uint64(i), 0)))
		once := formatted(t, source)
		require.Equal(t, tree(t, source), tree(t, once), source)
		require.Equal(t, strings.Split(once, "\n"), strings.Split(formatted(t, once), "\n"))
		require.Equal(t, comments, strings.Count(once, "#note"))
		require.Len(t, lineStarts.FindAllString(once, -1), len(lineStarts.FindAllString(source, -1)))
	}
}
