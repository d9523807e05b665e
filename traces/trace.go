package traces

import (
	"io"

	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/internal/trace/render"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// file returns the trace as the packages below hold it.
func (t *Trace) file() *tracefile.Trace { return tracefile.Convert[tracefile.Trace](t) }

func fromFile(t *tracefile.Trace) *Trace { return tracefile.Convert[Trace](t) }

// Read opens a saved trace, runs it on the spec that it holds and judges it. It refuses a trace that was cut short,
// edited, or written in a newer format. The JSON may be laid out in any way.
func Read(path string) (*Trace, error) {
	t, err := trace.Read(path)
	return fromFile(t), err
}

// Parse is Read for a trace that is in memory.
func Parse(data []byte) (*Trace, error) {
	t, err := trace.Parse(data)
	return fromFile(t), err
}

// Save writes the trace into an existing folder, all at once, and returns the file's path. The file's name ends in
// the start of the digest, so that only an equal trace is replaced.
func (t *Trace) Save(dir string) (string, error) { return trace.Save(t.file(), dir) }

// RenderOptions adjust [Trace.Render].
type RenderOptions struct {
	Color bool // text: use a terminal's colours
	Step  *int // dot: draw the state after this step, or the first state for 0; nil means the last
}

// Render writes the trace in one of these formats:
//
//	text     one line for each step, and the reason
//	mermaid  a sequence diagram
//	dot      one state's pointers and messages, for Graphviz
//	itf      the Informal Trace Format of Apalache and Quint
//	json     the trace file
func (t *Trace) Render(w io.Writer, format string, options RenderOptions) error {
	return render.Write(w, t.file(), format, render.Options(options))
}
