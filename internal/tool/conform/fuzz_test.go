package conform_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

// FuzzLog reads any bytes as logs, which a form feed separates. They must give an error that names a log, or a report
// that every format can write and whose trace can be read back.
func FuzzLog(f *testing.F) {
	arrow := load(f, "arrow")
	systems := []struct {
		spec    *ir.Spec
		options conform.Options
	}{
		{arrow, onThree},
		{load(f, stored+"log-1-values.ioa"), annBob},
		{load(f, "bugs/arrow-no-flip"), conform.Options{Scope: model.Scope{Tree: "path", Network: "fifo", Lose: 1, Duplicate: 1}}},
	}
	f.Add(storedLog(f, "log-1.jsonl"), uint8(0))
	f.Add(storedLog(f, "log-1-values.jsonl"), uint8(1))
	f.Add(`{"node":1,"rule":"request"}`+"\n"+`{"node":1,"rule":"forward"}`+"\f"+`{"node":0,"rule":"enqueue"}`, uint8(2))
	f.Add(`{"node":0,"initial":{"link":1}}`+"\r\n"+`{"g":{"node":2,"rule":"acquire","\u001b":1}}`, uint8(0))
	f.Fuzz(func(t *testing.T, content string, which uint8) {
		system := systems[int(which)%len(systems)]
		system.options.MaxStates = 2000
		result, err := conform.Check(t.Context(), system.spec, logsOf(strings.Split(content, "\f")...), system.options)
		if err != nil {
			require.Regexp(t, `^(log\d+[: ]|the logs have no step)`, err.Error())
			return
		}
		var shown, saved bytes.Buffer
		doc := report.OfConformance(result)
		require.NoError(t, report.WriteText(&shown, doc, report.Style{}))
		require.NoError(t, report.WriteAnnotations(&shown, doc))
		require.NoError(t, report.WriteJUnit(&shown, doc))
		require.NotRegexp(t, "[\x00-\x09\x0b-\x1f]", shown.String())
		require.NoError(t, report.WriteJSON(&saved, doc))
		var read struct{ Trace json.RawMessage }
		require.NoError(t, json.Unmarshal(saved.Bytes(), &read))
		if result.Trace != nil {
			_, err := traces.Parse(read.Trace)
			require.NoError(t, err)
		}
	})
}
