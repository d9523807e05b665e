package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func init() {
	register(&command{
		name:    "replay",
		args:    "SPEC FILE...",
		summary: "Run saved traces against a spec as it is now",
		details: `The exit code is 1 if a violation still happens, and 0 if the steps run and the property holds on them,
or if a step is no longer possible. That says nothing of other executions: run check for those.
With --strict, a trace that checked nothing gives exit code 3: its steps are no longer possible, or neither
it nor the spec has a property.`,
		examples: []string{"replay mine.ioa traces/*.json", "replay arrow examples/arrow-concurrent.json"},
		setup:    setupReplay,
	})
}

func setupReplay(flags *pflag.FlagSet) action {
	var strict bool
	flags.BoolVar(&strict, "strict", false, "a trace that no longer applies, or has nothing to check, makes the verdict unknown")
	limit := addTimeout(flags)

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		spec, err := con.loadSpec(args[0])
		if err != nil {
			return exitError, err
		}
		ctx, cancel := limit.apply(ctx)
		defer cancel()
		run := &replayRun{con: con, spec: spec, strict: strict, named: len(args) > 2}
		var errs []error
		seen := map[traces.Outcome]bool{}
		for _, path := range args[1:] {
			outcome, err := run.file(ctx, path)
			if isStop(err) {
				printError(con.stderr, err)
				seen[traces.Undecided] = true
				break
			}
			seen[outcome] = true
			errs = append(errs, err)
		}
		switch {
		case seen[traces.Violated]:
			return exitViolated, errors.Join(errs...)
		case seen[traces.Undecided]:
			return exitUnknown, errors.Join(errs...)
		}
		return exitOK, errors.Join(errs...)
	}
}

// replayRun replays files against one spec.
type replayRun struct {
	con    *console
	spec   *model.Spec
	strict bool
	named  bool // each result starts with its file's path
}

// checkedNothing says why a replay that found no violation tested no claim of the spec, or returns "".
func (r *replayRun) checkedNothing(trace *traces.Trace, outcome traces.Outcome) string {
	// A trace without a property has no loop either, so it says nothing of what must happen in the end.
	judgesSteps := func(p *ir.Property) bool {
		kind := claim.KindOf(p)
		return kind.Method != claim.ByInduction && !kind.Existential && !kind.NeedsLasso()
	}
	switch {
	case outcome == traces.Impossible:
		return "the trace no longer applies"
	case outcome == traces.Holds && trace.Property == nil && !slices.ContainsFunc(ir.Unseal(r.spec).Properties, judgesSteps):
		return "the spec has no property that the trace could violate"
	}
	return ""
}

func (r *replayRun) file(ctx context.Context, path string) (traces.Outcome, error) {
	con := r.con
	trace, err := traces.Read(path)
	if err != nil {
		return "", err
	}
	result, err := traces.Replay(ctx, r.spec, trace)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if why := r.checkedNothing(trace, result.Outcome); r.strict && why != "" {
		result.Outcome = traces.Undecided
		result.Reason += "\nWith --strict the verdict is unknown, because " + why + "."
	}
	if r.named {
		result.Reason = path + ": " + result.Reason
	}
	con.printf("%s\n", printableLines(result.Reason))
	if result.Trace == nil {
		return result.Outcome, nil
	}
	con.printf("\n")
	err = result.Trace.Render(con.stdout, "text", traces.RenderOptions{Color: con.color})
	if r.named {
		con.printf("\n")
	}
	return result.Outcome, err
}
