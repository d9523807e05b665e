package main

import (
	"context"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/ir"
	"github.com/arrowcheck/arrowcheck/internal/runner"
	"github.com/arrowcheck/arrowcheck/specs"
)

func init() {
	register(&command{
		name:    "list",
		summary: "Name the bundled specs",
		details: `The second column is what the spec's expect lines say of its own settings: "violated" if check
finds a violation, "unproved" if check finds none but prove does, and otherwise "holds".`,
		examples: []string{"list"},
		setup:    func(*pflag.FlagSet) action { return runList },
	})
}

func runList(_ context.Context, con *console, _ []string) (exitCode, error) {
	names := specs.Names()
	loaded, err := loadSpecs(names)
	if err != nil {
		return exitError, err
	}
	width := 0
	for _, name := range names {
		width = max(width, len(name))
	}
	for i, spec := range loaded {
		con.printf("%-*s  %-8s  %s\n", width, names[i], expectedOf(ir.Unseal(spec)), ir.Unseal(spec).Text)
	}
	return exitOK, nil
}

// expectedOf says what the expect lines promise for a run with no flag given.
func expectedOf(spec *ir.Spec) string {
	expected := "holds"
	for _, expect := range spec.Expects {
		overrides := len(expect.Consts) > 0 || expect.Network != "" || expect.Lose > 0 || expect.Duplicate > 0
		if expect.Holds || overrides || expect.MinNodes > spec.MaxNodes {
			continue
		}
		checked := func(name string) bool { return !runner.IsProof(spec, name) }
		if len(expect.Properties) == 0 || slices.ContainsFunc(expect.Properties, checked) {
			return "violated"
		}
		expected = "unproved"
	}
	return expected
}
