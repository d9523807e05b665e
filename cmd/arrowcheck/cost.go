package main

import (
	"context"
	"errors"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/tool/cost"
)

func init() {
	register(&command{
		name:    "cost",
		args:    "SPEC...",
		summary: "Give the exact message costs of serial executions",
		details: `Each request runs to its end before the next begins. The exit code is 1 if the ratio on a weighted
network passes (1 + stretch) / 2, and 3 if a figure has no meaning or a budget ends the run.
Several specs or networks give one table, in which passing the bound is no failure.`,
		examples: []string{
			"cost path-reversal --nodes 2..8",
			"cost arrow --graph examples/networks/ring.txt",
			"cost arrow home-directory --graph examples/networks/towns.txt --finite",
			"cost mine.ioa --request ask --grant enter --format json",
		},
		setup: setupCost,
	})
}

// costRun is what the cost command was asked.
type costRun struct {
	options        cost.Options
	request, grant string
	graphs         []string
}

func setupCost(flags *pflag.FlagSet) action {
	var run costRun
	options := &run.options
	addScope(flags, &options.Scope)
	addCrash(flags, &options.Scope)
	flags.Lookup("crash").Usage = "0 measures a spec that has crashes on its runs without any"
	addWord(flags, &run.request, "request", "RULE", "the input that starts a request (default: from the cost line or the serializable property)")
	addWord(flags, &run.grant, "grant", "RULE", "the rule that grants it (default: likewise)")
	flags.Var(&parsedValue{placeholder: "FILE", choices: []string{completeFiles}, parse: run.addGraph},
		"graph", "a weighted network, with u v weight on each line (may be repeated)")
	flags.BoolVar(&options.Finite, "finite", false, "with --graph: hold every finite sequence of requests to the bound, not just the long run")
	addSymmetry(flags, &options.NoSymmetry)
	addWorkers(flags, new(int)) // scripts pass it to every command; these searches are small, and use one core
	addCount(flags, &options.MaxStates, "max-states", 1, "budget of quiet states for each instance")
	addMaxMemory(flags, &options.MaxMemory)
	limit := addTimeout(flags)
	out := addPlainReporting(flags)
	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		options.Progress = con.progress.Update
		jobs, err := run.jobs(con, args)
		if err != nil {
			return exitError, err
		}
		if err := out.prepare(); err != nil {
			return exitError, err
		}
		ctx, cancel := limit.apply(ctx)
		defer cancel()
		comparison := cost.NewComparison()
		for _, job := range jobs {
			costs, err := cost.Measure(ctx, job.spec, job.options)
			if err != nil {
				return exitError, err
			}
			if len(jobs) == 1 {
				return exitFor(costs.Verdict), out.writePlain(con, costs, costs.Text())
			}
			comparison.Add(job.graph, costs) // once the context has ended, each spec left gets a row that says so
		}
		return exitFor(comparison.Verdict), out.writePlain(con, comparison, comparison.Text())
	}
}

func (r *costRun) addGraph(path string) error {
	if path == "" {
		return errors.New("it is empty")
	}
	outfile.Protect(path)
	r.graphs = append(r.graphs, path)
	return nil
}

// costJob is one spec on one network, or on its own instances if the graph is empty.
type costJob struct {
	spec    *ir.Spec
	graph   string
	options cost.Options
}

// jobs reads every file before any is measured, so that a mistake in the last costs no time.
func (r *costRun) jobs(con *console, names []string) ([]costJob, error) {
	specs, err := con.loadSpecs(names)
	if err != nil {
		return nil, err
	}
	var plain []costJob
	for _, spec := range specs {
		job := costJob{spec: ir.Unseal(spec), options: r.options}
		job.options.Request, job.options.Grant, err = cost.Rules(job.spec, r.request, r.grant)
		if err != nil {
			return nil, err
		}
		plain = append(plain, job)
	}
	if len(r.graphs) == 0 {
		return plain, nil
	}
	var weighted []costJob
	for _, graph := range r.graphs {
		network, err := topology.ReadNetwork(graph)
		if err != nil {
			return nil, err
		}
		for _, job := range plain {
			job.graph = graph
			job.options.Network = network
			weighted = append(weighted, job)
		}
	}
	return weighted, nil
}
