package syntax

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func parse(source string) (*File, Errors) {
	var errors Errors
	return Parse(&ir.File{Name: "a.ioa", Text: source}, Hidden{}, &errors), errors
}

// prefix writes an expression with its operators first.
func prefix(e *Expr) string {
	if len(e.Args) == 0 {
		return e.Word.Text
	}
	parts := []string{e.Word.Text, e.Local.Text}
	for _, arg := range e.Args {
		parts = append(parts, prefix(arg))
	}
	return "(" + strings.Join(strings.Fields(strings.Join(parts, " ")), " ") + ")"
}

func TestGrouping(t *testing.T) {
	for source, want := range map[string]string{
		"a implies b implies c or d":                   "(implies a (implies b (or c d)))",
		"a or b and not c == d and e":                  "(or a (and (and b (not (== c d))) e))",
		"a not in b..c + d * -e.f":                     "(not in a (.. b (+ c (* d (- (f e))))))",
		"a - b - c % d / e":                            "(- (- a b) (/ (% c d) e))",
		"a and forall x in s: b implies c":             "(and a (forall x s (implies b c)))",
		"1 + if a then b else c + d":                   "(+ 1 (a b (+ c d)))",
		"count(x in a..b: x in s) > 0":                 "(> (count x (.. a b) (in x s)) 0)",
		"count(x in s)":                                "(count (in x s))",
		"∀x∈s: ¬a ∧ b≠⊥ ⇒ ∃y∈s: c≤d ∨ e≥f":             "(forall x s (implies (and (not a) (!= b none)) (exists y s (or (<= c d) (>= e f)))))",
		"a ∉ s ⟹ b − c × d == [x → y for x in s if p]": "(implies (not in a s) (== (- b (* c d)) (x s p x y)))",
	} {
		file, errors := parse("def d = " + source + " var next: bool = ∅")
		require.Empty(t, errors, source)
		require.Len(t, file.Decls, 2, source)
		assert.Equal(t, want, prefix(file.Decls[0].Value), source)
		assert.Equal(t, source, file.Decls[0].Value.Span.Text())
	}
}

func TestErrorShowsItsLine(t *testing.T) {
	_, errors := parse("protocol p\n\tdef é = a && b # \x1b[2J")
	assert.Equal(t, "a.ioa:2:12: `&&` is not an operator; write `and`\n"+
		"        def é = a && b # \\x1b[2J\n"+
		"                  ^", errors.Error())
}

func FuzzParse(f *testing.F) {
	f.Add("protocol p \"a\\n\" sizes 2..3 var x: map node to seq[2] of (0..N)? in {a for a in b if c}")
	f.Add("receive r: m(a) from u when ¬x { if a { x[1].f := 2 } else { for v in s { send m to v } } p(1) }")
	f.Add("liveness l “t”: forall v in nodes: a leadsto b\nexpect holds a at 2 with K = 1\ndef a =\nvar b /* c")
	f.Fuzz(func(t *testing.T, source string) {
		file, errors := parse(source)
		for _, d := range file.Decls {
			require.NotEmpty(t, d.Span.Text())
		}
		require.NotContains(t, errors.Error(), "\x1b")
		require.True(t, len(file.Skipped) == 0 || len(errors) > 0, "text is skipped without an error")
	})
}

func TestAnyLineBreakEndsAComment(t *testing.T) {
	for _, lineBreak := range "\n\v\f\u0085\u2028\u2029" {
		file, errors := parse("# a comment" + string(lineBreak) + "invariant i: false")
		assert.Empty(t, errors)
		assert.Len(t, file.Decls, 1, "%U", lineBreak)
	}
}
