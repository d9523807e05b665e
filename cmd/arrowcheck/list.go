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
		details: `The second column is what the spec's expect lines say of its own settings: "violated" marks
a protocol with a known bug.`,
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
		program, expected := spec.Program(), "holds"
		if slices.ContainsFunc(program.Expects, func(e *ir.Expect) bool { return failsAsWritten(program, e) }) {
			expected = "violated"
		}
		con.printf("%-*s  %-8s  %s\n", width, names[i], expected, program.Text)
	}
	return exitOK, nil
}

// failsAsWritten reports whether an expect line says that check finds a violation with no flag given.
func failsAsWritten(spec *ir.Spec, expect *ir.Expect) bool {
	overrides := len(expect.Consts) > 0 || expect.Network != "" || expect.Lose > 0 || expect.Duplicate > 0
	checked := len(expect.Properties) == 0 || slices.ContainsFunc(expect.Properties, func(name string) bool {
		return !runner.IsProof(spec, name)
	})
	return !expect.Holds && !overrides && checked && expect.MinNodes <= spec.MaxNodes
}
