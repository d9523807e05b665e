package playground

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

const progressInterval = 100 * time.Millisecond

// result is the outcome of Check or Prove.
type result struct {
	Verdict invariants.Verdict `json:"verdict"`
	Summary string             `json:"summary"`
	Report  string             `json:"report"`
	Traces  []savedTrace       `json:"traces"`
}

type savedTrace struct {
	Title   string `json:"title"`
	Witness bool   `json:"witness"`
	File    string `json:"file"`
}

func (r request) run(ctx context.Context, progress func(string)) (*result, error) {
	resolved, err := load(r.Text)
	if err != nil {
		return nil, err
	}
	spec := (*model.Spec)(ir.Seal(resolved))
	options, err := r.Options.parse()
	if err != nil {
		return nil, err
	}
	options.Progress = inWords(progress)
	ctx, stop := memory.Watch(ctx, options.MaxMemory) // the run has its worker to itself
	defer stop()
	var run *invariants.Report
	switch {
	case r.Task == "prove":
		run, err = invariants.Prove(ctx, spec, options)
	case len(options.Given) > 0:
		err = errors.New("only Prove takes givens; empty the field Given")
	default:
		run, err = invariants.Check(ctx, spec, options.Options)
	}
	if err != nil {
		return nil, err
	}
	return resultOf(run)
}

// inWords passes on a search's progress, no more often than it can be read.
func inWords(progress func(string)) func(invariants.Progress) {
	var last time.Time
	instance := 0
	return func(p invariants.Progress) {
		runtime.Gosched() // WebAssembly interrupts no goroutine, so the watch on memory runs only when asked
		if p.Instance == instance && time.Since(last) < progressInterval {
			return
		}
		last = time.Now()
		instance = p.Instance
		status := fmt.Sprintf("instance %d of %d, %s", p.Instance, p.Instances, text.Count(p.Nodes, "node"))
		if p.States > 0 {
			status += fmt.Sprintf(": %s, depth %d, %s", text.Count(p.States, "state"), p.Depth, humanize.IBytes(uint64(p.Memory)))
		}
		progress(status)
	}
}

func resultOf(run *invariants.Report) (*result, error) {
	document := report.OfRun(run)
	var words strings.Builder
	if err := report.WriteText(&words, document, report.Style{}); err != nil {
		return nil, err
	}
	r := &result{Verdict: run.Verdict, Summary: text.Printable(run.String()), Report: words.String(), Traces: []savedTrace{}}
	for i, trace := range report.Traces(document) {
		var file strings.Builder
		if err := trace.Render(&file, "json", traces.RenderOptions{}); err != nil {
			return nil, err
		}
		title := fmt.Sprintf("%d. %s", i+1, titleOf(trace))
		r.Traces = append(r.Traces, savedTrace{Title: title, Witness: trace.Kind == traces.Witness, File: file.String()})
	}
	return r, nil
}

// titleOf names the rule too in a proof, which can have a trace for each.
func titleOf(trace *traces.Trace) string {
	switch name := text.Printable(trace.Property.Name); {
	case trace.Kind == traces.Witness:
		return "Witness of " + name
	case trace.Kind == traces.Induction && len(trace.Steps) > 0:
		step := trace.Steps[0]
		return fmt.Sprintf("Counterexample to the induction of %s, by %s", name, text.Printable(cmp.Or(step.Rule, step.Kind)))
	default:
		return "Counterexample to " + name
	}
}
