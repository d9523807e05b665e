package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/invariants"
)

func init() {
	register(&command{
		name:    "check",
		args:    "SPEC...",
		summary: "Explore every reachable state and decide every property",
		details: `Instances go from small to large, and the run stops at the first that has a violation.
On trees, the default is every tree and every root. A verdict covers the sizes checked and no others.`,
		examples: []string{
			"check arrow path-reversal",
			"check arrow --nodes 7 --tree path --property mutex,lemma1",
			"check arrow --nodes 3 --lose 1 --keep-going --trace-dir traces",
			"check mine.ioa --timeout 10m --format junit --output report.xml",
		},
		setup: setupCheck,
	})
}

func setupCheck(flags *pflag.FlagSet) action {
	var options invariants.Options
	addScope(flags, &options.Scope)
	addFaults(flags, &options.Scope)
	addProperties(flags, &options.Properties)
	addSymmetry(flags, &options.NoSymmetry)
	addKeepGoing(flags, &options)
	addStrict(flags, &options.Strict)
	addWorkers(flags, &options.Workers)
	limit := addBudgets(flags, &options)
	addWord(flags, &options.WorkDir, "work-dir", "DIR", "save progress there and go on from it; use it for states that outgrow the memory", completeFiles)
	addShard(flags, &options.Shard, "instances")
	out := addReporting(flags)
	out.addCoverage(flags)
	flags.BoolVar(&options.Stats, "stats", false, "say what the states are made of, and what would make them fewer")

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		specs, err := con.loadSpecs(args)
		if err != nil {
			return exitError, err
		}
		if err := out.prepare(); err != nil {
			return exitError, err
		}
		ctx, cancel := limit.apply(ctx)
		defer cancel()
		options.Progress = con.progress.Update
		options.Notify = func(message string) {
			con.progress.Clear()
			con.notef("note: %s", message)
		}
		run, err := invariants.CheckAll(ctx, specs, options)
		if err != nil {
			return exitError, err
		}
		return out.finish(con, run)
	}
}
