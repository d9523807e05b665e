package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/tool/mutate"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
)

func init() {
	register(&command{
		name:    "merge",
		args:    "REPORT...",
		summary: "Join the JSON reports of shards into one verdict",
		details: `The result is that of the same check, simulate or mutate without --shard. A missing shard makes it unknown.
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
	out.addEveryMutant(flags)

	return func(_ context.Context, con *console, paths []string) (exitCode, error) {
		shards, err := loadEach(paths, report.ReadFile)
		if err := errors.Join(err, out.prepare()); err != nil {
			return exitError, err
		}
		merged, err := merge(shards, strict)
		if err != nil {
			return exitError, err
		}
		return out.write(con, merged)
	}
}

func merge(shards []report.Stored, strict bool) (report.Document, error) {
	var runs []*invariants.Report
	var mutations []*mutate.Report
	for _, shard := range shards {
		if shard.Mutation != nil {
			mutations = append(mutations, shard.Mutation)
			continue
		}
		if strict {
			// Warnings are judged over the whole run, so it is as if every shard had been strict.
			shard.Run.Settings.Strict = true
		}
		runs = append(runs, shard.Run)
	}
	if len(mutations) == 0 {
		merged, err := invariants.Merge(runs...)
		if err != nil {
			return nil, err
		}
		return report.OfRun(merged), nil
	}
	if len(runs) > 0 {
		return nil, errors.New("reports of mutate cannot be merged with those of another command")
	}
	merged, err := mutate.Merge(mutations...)
	return report.OfMutation(merged), err
}
