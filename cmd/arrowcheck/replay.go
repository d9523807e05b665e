package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func init() {
	register(&command{
		name:    "replay",
		args:    "SPEC FILE...",
		summary: "Run saved traces against a spec as it is now",
		details: `The exit code is 1 if a violation still happens, and 0 if the steps run and the property holds on them,
or if a step is no longer possible. That says nothing of other executions: run check for those.`,
		examples: []string{"replay mine.ioa traces/*.json", "replay arrow examples/arrow-concurrent.json"},
		setup:    setupReplay,
	})
}

func setupReplay(flags *pflag.FlagSet) action {
	var strict bool
	flags.BoolVar(&strict, "strict", false, "a trace that no longer applies makes the verdict unknown")
	limit := addTimeout(flags)

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		spec, err := con.loadSpec(args[0])
		if err != nil {
			return exitError, err
		}
		ctx, cancel := limit.apply(ctx)
		defer cancel()
		var errs []error
		seen := map[traces.Outcome]bool{}
		for _, path := range args[1:] {
			outcome, err := replayFile(ctx, con, spec, path, len(args) > 2)
			if isStop(err) {
				printError(con.stderr, err)
				seen[traces.Undecided] = true
				break
			}
			seen[outcome], errs = true, append(errs, err)
		}
		switch {
		case seen[traces.Violated]:
			return exitViolated, errors.Join(errs...)
		case seen[traces.Undecided], strict && seen[traces.Impossible]:
			return exitUnknown, errors.Join(errs...)
		}
		return exitOK, errors.Join(errs...)
	}
}

func replayFile(ctx context.Context, con *console, spec *model.Spec, path string, named bool) (traces.Outcome, error) {
	trace, err := traces.Read(path)
	if err != nil {
		return "", err
	}
	result, err := traces.Replay(ctx, spec, trace)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	if named {
		result.Reason = path + ": " + result.Reason
	}
	con.printf("%s\n", printableLines(result.Reason))
	if result.Trace == nil {
		return result.Outcome, nil
	}
	con.printf("\n")
	if err = result.Trace.Render(con.stdout, "text", traces.RenderOptions{Color: con.color}); named {
		con.printf("\n")
	}
	return result.Outcome, err
}
