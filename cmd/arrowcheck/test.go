package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/tool/expect"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
)

func init() {
	register(&command{
		name:    "test",
		args:    "PATH...",
		summary: "Run the expect lines of specs, or of all the specs under a folder",
		details: `A spec with no expect line is expected to hold at its sizes. Finding no spec is an error.
The exit code is 1 if an expectation is not met, and otherwise 3 if one could not be decided.`,
		examples: []string{"test specs", "test lock.ioa --strict --format junit --output report.xml"},
		setup:    setupTest,
	})
}

func setupTest(flags *pflag.FlagSet) action {
	var options invariants.Options
	addSymmetry(flags, &options.NoSymmetry)
	addStrict(flags, &options.Strict)
	addWorkers(flags, &options.Workers)
	limit := addBudgets(flags, &options)
	out := addReporting(flags)
	out.addCoverage(flags)

	return func(ctx context.Context, con *console, paths []string) (exitCode, error) {
		names, err := expect.Find(paths)
		if err != nil {
			return exitError, err
		}
		specs, err := con.loadSpecs(names)
		if err != nil {
			return exitError, err
		}
		if err := out.prepare(); err != nil {
			return exitError, err
		}
		ctx, cancel := limit.apply(ctx)
		defer cancel()
		options.Progress = con.progress.Update
		suite, err := expect.Run(ctx, specs, options)
		if err != nil {
			return exitError, err
		}
		return out.write(con, report.OfSuite(suite))
	}
}
