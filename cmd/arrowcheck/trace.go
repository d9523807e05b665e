package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/tool/reorder"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
	"github.com/arrowcheck/arrowcheck/traces"
)

func init() {
	register(&command{
		name:    "trace",
		args:    "FILE",
		summary: "Show a saved trace as text, as a diagram or as a web page",
		details: `FILE is what --trace-dir saved. It holds its spec, so it needs no other file.
Without --format, the extension of --output chooses the form.
--serialize shows both orders as text, and the serial one in any other form.`,
		examples: []string{
			"trace examples/arrow-concurrent.json",
			"trace examples/arrow-concurrent.json --output trace.html",
			"trace examples/arrow-concurrent.json --format mermaid",
			"trace examples/arrow-concurrent.json --serialize",
			"trace examples/arrow-concurrent.json --step 12 --output state.dot",
		},
		setup: setupTrace,
	})
}

// picture stands for the extensions that text would only pretend to have.
const picture = "picture"

var traceFormatByExtension = map[string]string{
	".html": "html", ".htm": "html", ".mmd": "mermaid", ".dot": "dot", ".gv": "dot", ".itf": "itf", ".json": "json",
	".mermaid": "mermaid", ".svg": picture, ".png": picture, ".pdf": picture,
}

// traceView is how the trace command shows a trace.
type traceView struct {
	format, output string
	step           int
	serialize      bool
	property       string
}

func setupTrace(flags *pflag.FlagSet) action {
	var view traceView
	addChoice(flags, &view.format, "format", "the form", "text", "html", "mermaid", "dot", "itf", "json")
	addCount(flags, &view.step, "step", 0, "for dot: draw the state after this step, or the first state for 0 (default: the last)")
	addOutput(flags, &view.output, "write there, and not to standard output")
	flags.BoolVar(&view.serialize, "serialize", false, "reorder the steps so that one request is served at a time")
	addWord(flags, &view.property, "property", "NAME", "for --serialize: the serializable property, if the spec has several")

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		view.format = cmp.Or(view.format, traceFormatOf(view.output))
		if view.format == picture {
			return exitError, errors.New("--output: a trace has no such form; for a picture, pass --format dot to Graphviz, as in dot -Tsvg")
		}
		options := traces.RenderOptions{Color: con.color && view.output == ""}
		if flags.Changed("step") {
			options.Step = &view.step
			if view.format != "dot" {
				return exitError, errors.New("--step chooses the state that --format dot draws; the other formats show every step")
			}
		}
		if view.property != "" && !view.serialize {
			return exitError, errors.New("--property needs --serialize")
		}
		trace, err := traces.Read(args[0])
		if err != nil {
			return exitError, err
		}
		if view.serialize {
			return view.showSerial(ctx, con, trace, options)
		}
		return exitOK, view.show(con, trace, options)
	}
}

func (v *traceView) show(con *console, trace *traces.Trace, options traces.RenderOptions) error {
	if v.format == "html" {
		return v.write(con, func(w io.Writer) error { return page.Write(w, trace) })
	}
	return v.write(con, func(w io.Writer) error { return trace.Render(w, v.format, options) })
}

// showSerial gives both orders as text, and the serial one alone in any other format.
func (v *traceView) showSerial(ctx context.Context, con *console, trace *traces.Trace, options traces.RenderOptions) (exitCode, error) {
	result, err := reorder.Trace(ctx, trace, v.property)
	if obstacle, ok := errors.AsType[*reorder.Obstacle](err); ok {
		if v.format == "text" && v.output == "" {
			if err := obstacle.WriteText(con.stdout); err != nil {
				return exitError, err
			}
		}
		con.notef("%s", printableLines(obstacle.Error()))
		if obstacle.Violation != nil {
			return exitViolated, nil
		}
		return exitUnknown, nil
	}
	if err != nil {
		return exitError, err
	}
	if v.format == "text" {
		return exitOK, v.write(con, result.WriteText)
	}
	serial, err := traced.Record(result.Serial, traces.Execution)
	if err != nil {
		return exitError, err
	}
	return exitOK, v.show(con, serial, options)
}

func traceFormatOf(path string) string {
	path = strings.ToLower(path)
	if strings.HasSuffix(path, ".itf.json") {
		return "itf"
	}
	return cmp.Or(traceFormatByExtension[filepath.Ext(path)], "text")
}

func (v *traceView) write(con *console, render func(io.Writer) error) error {
	if v.output == "" {
		return render(con.stdout)
	}
	return outfile.Write(v.output, render)
}
