package main

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func init() {
	register(&command{
		name:     "show",
		args:     "SPEC",
		summary:  "Print a spec, to save and edit",
		examples: []string{"show arrow", "show arrow > mine.ioa"},
		setup:    func(*pflag.FlagSet) action { return runShow },
	})
}

func runShow(_ context.Context, con *console, args []string) (exitCode, error) {
	spec, err := con.loadSpec(args[0])
	if err != nil {
		return exitError, err
	}
	con.printf("%s", printableLines(ir.Unseal(spec).Files[0].Text))
	return exitOK, nil
}
