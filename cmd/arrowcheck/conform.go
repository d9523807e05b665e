package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/internal/ui/report"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

func init() {
	register(&command{
		name:    "conform",
		args:    "SPEC LOG...",
		summary: "Decide whether an implementation's log is an execution of the spec",
		details: `A log has one JSON object on each line. A step needs "node" and "rule", and what it leaves out is searched for:
  {"node": 1, "rule": "forward", "from": 0, "fields": {"w": 2}, "vars": {"link": 0}}
Lines without "rule" are skipped, and other keys are ignored. One log gives the order of all steps; several logs
have no common clock. "-" is standard input. Invariants, step properties and services are checked along the way.
A log of events alone must be a history of the spec. For a service, that is a check of linearizability:
  {"node": 1, "event": "write_called", "fields": {"value": 7}}`,
		examples: []string{
			"conform arrow run.jsonl --tree path --nodes 5",
			"conform arrow logs/node-*.jsonl --tree sites.txt --root paris",
			"conform mine.ioa run.jsonl --names ann,bob,cy --lose 2 --trace-dir traces",
			"conform services/register history.jsonl --set VALUES=1000",
		},
		setup: setupConform,
	})
}

func setupConform(flags *pflag.FlagSet) action {
	var options conform.Options
	addScope(flags, &options.Scope)
	flags.Lookup("nodes").Usage = "how many nodes ran (default: what --tree, --names or the log says)"
	addNames(flags, &options.Names, "names", "the nodes' names in the log, in the order of their numbers")
	addFaults(flags, &options.Scope)
	addProperties(flags, &options.Properties)
	flags.BoolVar(&options.Events, "events", false, "read only the events, even if the log has steps too")
	addStrict(flags, &options.Strict)
	addCount(flags, &options.MaxStates, "max-states", 1, "budget of states for the whole run")
	addMaxMemory(flags, &options.MaxMemory)
	limit := addTimeout(flags)
	out := addReporting(flags)
	flags.Lookup("trace-dir").Usage = "save there the longest prefix that matches, or the violation"

	return out.onSpec(limit, func(ctx context.Context, con *console, spec *model.Spec, args []string) (report.Document, error) {
		var logs []logfile.Log
		for _, path := range args[1:] {
			log, release, err := logfile.Open(ctx, path)
			if err != nil {
				return nil, err
			}
			defer release()
			logs = append(logs, log)
		}
		options.Progress = func(nodes, matched int, states int64) {
			con.progress.Update(invariants.Progress{
				Instance: 1, Instances: 1, Spec: args[0], Nodes: nodes, Depth: matched, States: states, RunStates: states,
			})
		}
		result, err := conform.Check(ctx, ir.Unseal(spec), logs, options)
		if err != nil {
			return nil, err
		}
		return report.OfConformance(result), nil
	})
}
