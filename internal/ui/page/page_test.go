package page_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/internal/testkit/tracetest"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func html(t testing.TB, trace *traces.Trace) string {
	t.Helper()
	var out bytes.Buffer
	require.NoError(t, page.Write(&out, trace))
	return out.String()
}

func TestAPageIsOneFileThatTextCannotBreakOutOf(t *testing.T) {
	tracetest.Each(t, func(t *testing.T, trace *traces.Trace) {
		content := html(t, trace)
		assert.Equal(t, 3, strings.Count(content, "</script"))
		assert.NotContains(t, content, "<img")
		assert.NotContains(t, content, "\x1b")
		assert.NotRegexp(t, `(?m)<\w+ [^>]*\b(src|href)="[^d]|^import |@import (url|")`, content)
		assert.Equal(t, content, html(t, trace))
	})
}

func TestAFilmThatBranchesShowsWhatANewOneWould(t *testing.T) {
	start := executiontest.Start(t, tracetest.Load(t, "bugs/arrow-no-flip"), model.Scope{MinNodes: 4, Tree: "path", Lose: 1, Duplicate: 1})
	// Cells and rows are numbered as they are met, so they are compared by what they stand for.
	contents := func(film *page.Film, e *execution.Execution) (states []any) {
		d := film.Show(e, nil)
		for _, state := range d.States {
			for _, row := range state.Rows {
				for _, cell := range d.Rows[row] {
					states = append(states, d.Cells[cell])
				}
			}
			states = append(states, state.Step, state.Flights, state.Broken)
		}
		return append(states, d.Flights)
	}
	film, e := page.NewFilm(start), start
	for seed := range uint64(20) {
		e = executiontest.Walk(e.With(e.Steps[:len(e.Steps)/2]), seed, 8)
		require.Equal(t, contents(page.NewFilm(start), e), contents(film, e))
	}
}

func BenchmarkPageOf10000Steps(b *testing.B) {
	trace := tracetest.Walk(b, "arrow", model.Scope{MinNodes: 12, Tree: "binary"}, 10_000)
	for b.Loop() {
		html(b, trace)
	}
}
