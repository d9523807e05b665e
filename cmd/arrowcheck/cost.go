package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/tool/cost"
)

func init() {
	register(&command{
		name:    "cost",
		args:    "SPEC",
		summary: "Give the exact message costs of serial executions",
		details: `Each request runs to its end before the next begins. The exit code is 1 if the ratio on a weighted
network passes (1 + stretch) / 2, and 3 if a figure has no meaning or a budget ends the run.`,
		examples: []string{
			"cost path-reversal --nodes 2..8",
			"cost arrow --graph examples/networks/ring.txt",
			"cost mine.ioa --request ask --grant enter --format json",
		},
		setup: setupCost,
	})
}

func setupCost(flags *pflag.FlagSet) action {
	var options cost.Options
	var request, grant, graph string
	addScope(flags, &options.Scope)
	addWord(flags, &request, "request", "RULE", "the input that starts a request (default: from the cost line or the serializable property)")
	addWord(flags, &grant, "grant", "RULE", "the rule that grants it (default: likewise)")
	addInput(flags, &graph, "graph", "FILE", "a weighted network, with u v weight on each line")
	addSymmetry(flags, &options.NoSymmetry)
	addWorkers(flags, new(int)) // scripts pass it to every command; these searches are small, and use one core
	addCount(flags, &options.MaxStates, "max-states", 1, "budget of quiet states for each instance")
	addMaxMemory(flags, &options.MaxMemory)
	limit := addTimeout(flags)
	out := addPlainReporting(flags)
	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		spec, err := con.loadSpec(args[0])
		if err != nil {
			return exitError, err
		}
		if options.Request, options.Grant, err = cost.Rules(ir.Unseal(spec), request, grant); err != nil {
			return exitError, err
		}
		if graph != "" {
			if options.Network, err = topology.ReadNetwork(graph); err != nil {
				return exitError, err
			}
		}
		if err := out.prepare(); err != nil {
			return exitError, err
		}
		ctx, cancel := limit.apply(ctx)
		defer cancel()
		options.Progress = con.progress.Update
		costs, err := cost.Measure(ctx, ir.Unseal(spec), options)
		if err != nil {
			return exitError, err
		}
		return exitFor(costs.Verdict), out.writePlain(con, costs, costs.Text())
	}
}
