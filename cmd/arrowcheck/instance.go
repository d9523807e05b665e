package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/model"
)

// oneInstanceFlags declares --trace after the flags of a scope, for a command that works on one instance.
// Once the flags are parsed, the result fails if both were given.
func oneInstanceFlags(flags *pflag.FlagSet, tracePath *string, usage string) (check func() error) {
	flags.Lookup("nodes").Usage = "one size (default: the spec's largest, or that of an explicit tree)"
	flags.Lookup("tree").Usage = "binary (the default), path, star, edges such as 0-1,1-2, or a file of edges"
	var scopeFlags []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) { scopeFlags = append(scopeFlags, flag) })
	addInput(flags, tracePath, "trace", "FILE", usage)
	return func() error {
		for _, flag := range scopeFlags {
			if flag.Changed && *tracePath != "" {
				return fmt.Errorf("--%s cannot go with --trace, because a trace has its own instance", flag.Name)
			}
		}
		return nil
	}
}

// oneInstance narrows a scope to one instance: by default the largest of the spec's sizes, and the binary tree.
func oneInstance(command string, spec *ir.Spec, scope model.Scope) (machine.Config, error) {
	if scope.MinNodes != scope.MaxNodes || scope.Tree == "all" {
		return machine.Config{}, fmt.Errorf("%s shows one instance: give --nodes one size, and --tree one tree", command)
	}
	if scope.Tree == "" && spec.Topology == ir.Tree {
		scope.Tree = "binary"
	}
	if scope.MaxNodes == 0 && !spec.SizedByRoles && (scope.Tree == "" || topology.Named(scope.Tree, 1) != nil) {
		scope.MaxNodes = spec.MaxNodes
	}
	configs, _, err := plan.Instances(scope, spec, spec.Properties)
	if err != nil {
		return machine.Config{}, err
	}
	return configs[0], nil
}
