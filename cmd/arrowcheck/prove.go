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
		name:    "prove",
		args:    "SPEC",
		summary: "Decide whether invariants are inductive",
		details: `The claims of a proof must be true initially, and every rule must preserve them from every well-typed state
that satisfies them and the givens, reachable or not. The default is each proof of the spec, on 2 and 3 nodes
and on every tree. A verdict covers the sizes checked and no others. With --nodes all, the solver Z3 decides
every size at once.`,
		examples: []string{
			"prove arrow",
			"prove arrow --nodes all",
			"prove arrow --property lemma1 --given mutex,on_tree",
			"prove central --property mutex --infer",
			"prove path-reversal --property C --nodes 4 --minimize",
		},
		setup: setupProve,
	})
}

// allowAllSizes lets --nodes take the word "all" too.
func allowAllSizes(nodes *pflag.Flag, options *invariants.ProofOptions) {
	sizes := nodes.Value
	nodes.Usage = "the sizes, or all (default: 2..3, or that of an explicit tree)"
	nodes.Value = &parsedValue{placeholder: "N|LO..HI|all", choices: []string{"all"}, parse: func(text string) error {
		options.AllSizes = text == "all"
		if options.AllSizes {
			options.MinNodes = 0
			options.MaxNodes = 0
			return nil
		}
		return sizes.Set(text)
	}}
}

func setupProve(flags *pflag.FlagSet) action {
	var options invariants.ProofOptions
	addNames(flags, &options.Properties, "property", "only these proofs, or these invariants as the claims of one proof")
	addNames(flags, &options.Given, "given", "invariants or proofs that those claims may assume")
	flags.BoolVar(&options.Infer, "infer", false, "find the lemmas that make those invariants inductive")
	flags.BoolVar(&options.Minimize, "minimize", false, "report which givens each proof needs")
	addCount(flags, &options.MaxMessages, "max-messages", 1, "the most in transit before a step (default: one for each node)")
	addScope(flags, &options.Scope)
	allowAllSizes(flags.Lookup("nodes"), &options)
	addWord(flags, &options.SMTDir, "smt-dir", "DIR", "with --nodes all, save each query to the solver there", completeFiles)
	addFaults(flags, &options.Scope)
	addSymmetry(flags, &options.NoSymmetry)
	addKeepGoing(flags, &options.Options)
	addStrict(flags, &options.Strict)
	addWorkers(flags, &options.Workers)
	limit := addBudgets(flags, &options.Options)
	out := addReporting(flags)

	return out.onSpec(limit, func(ctx context.Context, con *console, spec *model.Spec, _ []string) (report.Document, error) {
		options.Progress = con.progress.Update
		run, err := invariants.Prove(ctx, spec, options)
		if err != nil {
			return nil, err
		}
		return report.OfRun(run), nil
	})
}
