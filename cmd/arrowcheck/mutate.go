package main

import (
	"context"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/tool/mutate"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/model"
)

func init() {
	register(&command{
		name:    "mutate",
		args:    "SPEC",
		summary: "Plant small bugs in the rules, and see which the properties catch",
		details: `Each mutant has one change, such as a dropped statement or a swapped name, and is checked from the smallest size up.
One that survives shows something that no property says. The score is the share that is caught, leaving aside
those that only fault and those that change no transition.`,
		examples: []string{
			"mutate arrow",
			"mutate mine.ioa --nodes 2..3 --all",
			"mutate mine.ioa --min-score 90 --format github",
		},
		setup: setupMutate,
	})
}

func setupMutate(flags *pflag.FlagSet) action {
	var options mutate.Options
	check := &options.Check
	addScope(flags, &check.Scope)
	flags.Lookup("nodes").Usage = "the sizes (default: those of the spec's that are quick to check)"
	addFaults(flags, &check.Scope)
	addProperties(flags, &check.Properties)
	flags.Var(&parsedValue{placeholder: "PERCENT", parse: func(text string) (err error) {
		options.MinScore, err = parsePercent(text)
		return err
	}}, "min-score", "exit with 1 if the score is lower")
	addSymmetry(flags, &check.NoSymmetry)
	addWorkers(flags, &check.Workers)
	limit := addBudgets(flags, check)
	flags.Lookup("max-states").Usage = "budget of states for each search (default: 20 times the spec's own)"
	addShard(flags, &check.Shard, "mutants")
	out := &reporting{}
	out.addFormats(flags)
	out.addEveryMutant(flags)

	return out.onSpec(limit, func(ctx context.Context, con *console, spec *model.Spec, args []string) (report.Document, error) {
		options.Progress = func(done mutate.Tally, planned int) {
			con.progress.Show(fmt.Sprintf("[%d/%d] %d caught, %d survived  %s", done.All(), planned, done.Caught, done.Survived, args[0]))
		}
		result, err := mutate.Run(ctx, spec, options)
		if err != nil {
			return nil, err
		}
		return report.OfMutation(result), nil
	})
}
