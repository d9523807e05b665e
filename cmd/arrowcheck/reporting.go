package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// reporting is where a command's report goes, and in what form.
type reporting struct {
	format, output, traceDir string
	style                    report.Style // without its colour, which depends on where the text goes
}

var formatByExtension = map[string]string{".json": "json", ".xml": "junit"}

// addReporting declares --format, --output and --trace-dir. Call prepare before the run, and finish after it.
func addReporting(flags *pflag.FlagSet) *reporting {
	r := &reporting{}
	r.addFormats(flags)
	addWord(flags, &r.traceDir, "trace-dir", "DIR", "save each counterexample there as a JSON file", completeFiles)
	return r
}

// addPlainReporting declares --format and --output for a result that is no verdict on properties.
// Call prepare before the run, and writePlain after it.
func addPlainReporting(flags *pflag.FlagSet) *reporting {
	r := &reporting{}
	addChoice(flags, &r.format, "format", "the report's form", "text", "json")
	r.addOutput(flags)
	return r
}

// addFormats declares --format and --output.
func (r *reporting) addFormats(flags *pflag.FlagSet) {
	addChoice(flags, &r.format, "format", "the report's form", "text", "json", "junit", "github")
	r.addOutput(flags)
}

func (r *reporting) addEveryMutant(flags *pflag.FlagSet) {
	flags.BoolVar(&r.style.EveryMutant, "all", false, "list every mutant, with the properties that caught it")
}

func (r *reporting) addOutput(flags *pflag.FlagSet) {
	addOutput(flags, &r.output, "write the report there, and text on standard output")
}

func (r *reporting) addCoverage(flags *pflag.FlagSet) {
	flags.BoolVar(&r.style.Coverage, "coverage", false, "print how often each rule fired")
}

// prepare fails if an output cannot be written, before time is spent on it.
func (r *reporting) prepare() error {
	r.format = cmp.Or(r.format, formatByExtension[filepath.Ext(r.output)], "text")
	if r.traceDir != "" {
		if err := outfile.MakeDir(r.traceDir); err != nil {
			return err
		}
	}
	if r.output != "" {
		return outfile.CheckWritable(r.output)
	}
	return nil
}

// specJob is the work of a command whose first argument is a spec.
type specJob func(ctx context.Context, con *console, spec *model.Spec, args []string) (report.Document, error)

// onSpec makes the action that loads the spec, does the job within the time limit, and writes its report.
func (r *reporting) onSpec(limit *timeLimit, job specJob) action {
	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		spec, err := con.loadSpec(args[0])
		if err != nil {
			return exitError, err
		}
		if err := r.prepare(); err != nil {
			return exitError, err
		}
		ctx, cancel := limit.apply(ctx)
		defer cancel()
		doc, err := job(ctx, con, spec, args)
		if err != nil {
			return exitError, err
		}
		return r.write(con, doc)
	}
}

// finish writes the report of a run and its traces, and gives the exit code.
func (r *reporting) finish(con *console, run *invariants.Report) (exitCode, error) {
	return r.write(con, report.OfRun(run))
}

// write tries every output, so that one that fails does not cost the user the results.
func (r *reporting) write(con *console, doc report.Document) (exitCode, error) {
	con.progress.Clear()
	var saving error
	if r.traceDir != "" {
		saving = r.saveTraces(con, doc)
	}
	return exitFor(doc.Verdict()), errors.Join(saving, r.deliver(con, func(w io.Writer, format string, color bool) error {
		return r.render(w, doc, format, color)
	}))
}

// writePlain writes a result that has a JSON form and a text.
func (r *reporting) writePlain(con *console, data any, asText string) error {
	con.progress.Clear()
	return r.deliver(con, func(w io.Writer, format string, _ bool) error {
		if format == "json" {
			return report.EncodeJSON(w, data)
		}
		_, err := io.WriteString(w, asText)
		return err
	})
}

func (r *reporting) deliver(con *console, render func(w io.Writer, format string, color bool) error) error {
	if r.output == "" {
		return render(con.stdout, r.format, con.color)
	}
	saving := outfile.Write(r.output, func(w io.Writer) error { return render(w, r.format, false) })
	return errors.Join(saving, render(con.stdout, "text", con.color))
}

func (r *reporting) render(w io.Writer, doc report.Document, format string, color bool) error {
	switch format {
	case "json":
		return report.WriteJSON(w, doc)
	case "junit":
		return report.WriteJUnit(w, doc)
	case "github":
		return writeForGitHub(w, doc)
	default:
		style := r.style
		style.Color = color
		return report.WriteText(w, doc, style)
	}
}

// writeForGitHub writes annotations, and adds to the step's summary. Outside a workflow, the summary follows them.
func writeForGitHub(w io.Writer, doc report.Document) error {
	if err := report.WriteAnnotations(w, doc); err != nil {
		return err
	}
	path := os.Getenv("GITHUB_STEP_SUMMARY")
	if path == "" {
		return report.WriteSummary(w, doc, 0)
	}
	var earlier int // bytes, which count against the summary's limit
	if info, err := os.Stat(path); err == nil {
		earlier = int(info.Size())
	}
	return outfile.Append(path, func(summary io.Writer) error { return report.WriteSummary(summary, doc, earlier) })
}

func (r *reporting) saveTraces(con *console, doc report.Document) error {
	for _, trace := range report.Traces(doc) {
		path, err := trace.Save(r.traceDir)
		if err != nil {
			return err
		}
		con.notef("saved %s", text.Printable(path))
	}
	return nil
}
