package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
)

func init() {
	register(&command{
		name:    "merge",
		args:    "REPORT...",
		summary: "Join the JSON reports of shards into one verdict",
		details: `The result is that of the same check or simulate without --shard. A missing shard makes it unknown.
A repeated shard, or one of another spec or other options, is refused.`,
		examples: []string{
			"check arrow --shard 1/2 --output shard-1.json",
			"check arrow --shard 2/2 --output shard-2.json",
			"merge shard-1.json shard-2.json",
		},
		setup: setupMerge,
	})
}

func setupMerge(flags *pflag.FlagSet) action {
	var strict bool
	addStrict(flags, &strict)
	out := addReporting(flags)
	out.addCoverage(flags)

	return func(_ context.Context, con *console, paths []string) (exitCode, error) {
		shards, err := loadEach(paths, report.ReadFile)
		if err := errors.Join(err, out.prepare()); err != nil {
			return exitError, err
		}
		if strict {
			// Warnings are judged over the whole run, so it is as if every shard had been strict.
			for _, shard := range shards {
				shard.Settings.Strict = true
			}
		}
		merged, err := invariants.Merge(shards...)
		if err != nil {
			return exitError, err
		}
		return out.finish(con, merged)
	}
}
