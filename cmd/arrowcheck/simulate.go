package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

func init() {
	register(&command{
		name:    "simulate",
		args:    "SPEC",
		summary: "Judge seeded random executions, at sizes that check cannot reach",
		details: `On trees, each walk has a random tree and root unless --tree names one. A failure is shrunk, and comes
with the command that repeats it. A clean run is "passed", never "holds"; --trace-dir then saves its first walk.`,
		examples: []string{
			"simulate arrow --nodes 64",
			"simulate path-reversal --nodes 32 --walks 1000 --seed 7",
			"simulate arrow --nodes 12 --walks 1 --steps 200 --trace-dir traces",
		},
		setup: setupSimulate,
	})
}

func setupSimulate(flags *pflag.FlagSet) action {
	options := invariants.SimulateOptions{}
	addScope(flags, &options.Scope)
	addFaults(flags, &options.Scope)
	addProperties(flags, &options.Properties)
	addSeed(flags, &options.Seed, "equal seeds give equal walks")
	addCount(flags, &options.Walks, "walks", 1, "how many walks to take at each size (default 200)")
	addCount(flags, &options.Steps, "steps", 1, "the most steps in one walk (default 1000)")
	addKeepGoing(flags, &options.Options)
	addStrict(flags, &options.Strict)
	addWorkers(flags, &options.Workers)
	limit := addBudgets(flags, &options.Options)
	addShard(flags, &options.Shard, "walks")
	out := addReporting(flags)
	out.addCoverage(flags)
	return out.onSpec(limit, func(ctx context.Context, con *console, spec *model.Spec, _ []string) (report.Document, error) {
		options.Progress = con.progress.Update
		options.KeepWalk = out.traceDir != ""
		run, err := invariants.Simulate(ctx, spec, options)
		if err != nil {
			return nil, err
		}
		return report.OfRun(run), nil
	})
}
