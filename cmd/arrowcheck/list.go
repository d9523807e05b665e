package main

import (
	"cmp"
	"context"
	"path"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/tool/expect"
	"github.com/arrowcheck/arrowcheck/specs"
)

func init() {
	register(&command{
		name:    "list",
		summary: "Name the bundled specs, by subject",
		details: `The second column is what the spec's expect lines say of its own settings: "violated" if check
finds a violation, "unproved" if check finds none but prove does, and otherwise "holds". The third is the subject.`,
		examples: []string{"list"},
		setup:    func(*pflag.FlagSet) action { return runList },
	})
}

func runList(_ context.Context, con *console, _ []string) (exitCode, error) {
	names := specs.Names()
	place := func(name string) int { return slices.Index(specs.Subjects(), specs.Subject(name)) }
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(path.Dir(a), path.Dir(b)))
	})
	loaded, err := loadEach(names, resolve.LoadBundled)
	if err != nil {
		return exitError, err
	}
	width := 0
	for _, name := range names {
		width = max(width, len(name))
	}
	for i, spec := range loaded {
		con.printf("%-*s  %-8s  %-11s  %s\n", width, names[i], expectedOf(spec), specs.Subject(names[i]), spec.Text)
	}
	return exitOK, nil
}

// expectedOf says what the expect lines promise for a run with no flag given.
func expectedOf(spec *ir.Spec) string {
	expected := "holds"
	for _, line := range spec.Expects {
		overrides := len(line.Consts) > 0 || line.Network != "" || line.Lose > 0 || line.Duplicate > 0 || line.Crash != nil
		if line.Holds || overrides || line.MinNodes > spec.MaxNodes && !spec.SizedByRoles {
			continue
		}
		checked := func(name string) bool { return !expect.IsProof(spec, name) }
		if len(line.Properties) == 0 || slices.ContainsFunc(line.Properties, checked) {
			return "violated"
		}
		expected = "unproved"
	}
	return expected
}
