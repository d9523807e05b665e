package conform_test

import (
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/model"
)

// turn takes Arrow's object from node A to its neighbour B.
const turn = `{"node":B,"rule":"request","vars":{"link":A,"queue":null,"owner":false,"waiting":true}}
{"node":B,"rule":"forward","from":B,"fields":{"w":B},"vars":{"link":B,"queue":null,"owner":false,"waiting":true}}
{"node":A,"rule":"enqueue","from":B,"fields":{"w":B},"vars":{"link":B,"queue":B,"owner":true,"waiting":false}}
{"node":A,"rule":"release","vars":{"link":B,"queue":null,"owner":false,"waiting":false}}
{"node":B,"rule":"acquire","from":A,"vars":{"link":B,"queue":null,"owner":true,"waiting":false}}
`

// thereAndBack is ten lines that end in the initial state.
var thereAndBack = strings.NewReplacer("A", "0", "B", "1").Replace(turn) + strings.NewReplacer("A", "1", "B", "0").Replace(turn)

// endless is a text repeated for ever, so that a long log takes no memory.
type endless string

func (e endless) ReadAt(p []byte, offset int64) (n int, _ error) {
	for n < len(p) {
		n += copy(p[n:], e[(offset+int64(n))%int64(len(e)):])
	}
	return n, nil
}

// stream checks a log of that many lines, and returns the most live memory in each half of it.
func stream(t testing.TB, lines int) (peaks [2]uint64) {
	content := io.NewSectionReader(endless(thereAndBack), 0, int64(lines/10*len(thereAndBack)))
	next := 0
	options := conform.Options{Scope: model.Scope{MinNodes: 8, Tree: "path"}, Progress: func(_, matched int, _ int64) {
		if matched >= next && matched < lines {
			next += lines / 20
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			peaks[2*matched/lines] = max(peaks[2*matched/lines], stats.HeapAlloc)
		}
	}}
	report, err := conform.Check(t.Context(), load(t, "arrow"), []logfile.Log{{Name: "long", Content: content}}, options)
	require.NoError(t, err)
	require.Equal(t, conform.Conforms, report.Outcome)
	require.EqualValues(t, lines+1, report.States, "one state for each line")
	return peaks
}

func TestALongLogTakesConstantMemory(t *testing.T) {
	skipIfShort(t)
	peaks := stream(t, 100_000)
	assert.Less(t, peaks[1], peaks[0]*5/4)
}

func TestALateMismatchStillHasATrace(t *testing.T) {
	options := conform.Options{Scope: model.Scope{MinNodes: 2, Tree: "path"}}
	report := check(t, load(t, "arrow"), options, strings.Repeat(thereAndBack, 2500)+`{"node": 1, "rule": "acquire"}`)
	require.Equal(t, conform.Mismatch, report.Outcome)
	assert.Equal(t, 25_001, report.Mismatches[0].Line)
	assert.Equal(t, 25_000, report.Recent[len(report.Recent)-1].Line)
	require.NotNil(t, report.Trace)
	assert.Contains(t, strings.Join(report.Notes, "\n"), "that only led back to an earlier state")
	assert.Zero(t, len(report.Trace.Steps)%10, "only whole rounds are left out")
}

func BenchmarkOrderedLog(b *testing.B) {
	for _, lines := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(lines), func(b *testing.B) {
			var peaks [2]uint64
			for b.Loop() {
				peaks = stream(b, lines)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*lines), "ns/line")
			b.ReportMetric(float64(max(peaks[0], peaks[1]))/(1<<20), "live-MiB")
		})
	}
}
