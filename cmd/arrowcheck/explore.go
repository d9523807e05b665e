package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/ui/server"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func init() {
	register(&command{
		name:    "explore",
		args:    "SPEC",
		summary: "Step through a protocol by hand in a local web page",
		details: `It prints an address that only this computer can reach, and runs until Ctrl-C.
It explores one instance: by default the largest of the spec's sizes, and for a tree the binary one.`,
		examples: []string{
			"explore arrow",
			"explore arrow --tree 0-1,1-2,1-3 --root 2 --lose 1",
			"explore arrow --trace examples/arrow-concurrent.json",
		},
		endsOnSignal: true,
		setup:        setupExplore,
	})
}

func setupExplore(flags *pflag.FlagSet) action {
	var (
		scope     model.Scope
		tracePath string
		port      int
		seed      int64 = 1
	)
	addScope(flags, &scope)
	addFaults(flags, &scope)
	flags.Lookup("nodes").Usage = "one size (default: the spec's largest, or that of an explicit tree)"
	flags.Lookup("tree").Usage = "binary (the default), path, star, edges such as 0-1,1-2, or a file of edges"
	var scopeFlags []*pflag.Flag
	flags.VisitAll(func(flag *pflag.Flag) { scopeFlags = append(scopeFlags, flag) })
	addInput(flags, &tracePath, "trace", "FILE", "start with the instance and the steps of a saved trace")
	addCount(flags, &port, "port", 0, "the port to listen on (default: any free one)")
	addCount(flags, &seed, "seed", 0, "the seed of the random steps")

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		if port > math.MaxUint16 {
			return exitError, fmt.Errorf("--port: a port is at most %d", math.MaxUint16)
		}
		for _, flag := range scopeFlags {
			if flag.Changed && tracePath != "" {
				return exitError, fmt.Errorf("--%s cannot go with --trace, because a trace has its own instance", flag.Name)
			}
		}
		if _, err := con.loadSpec(args[0]); err != nil {
			return exitError, err
		}
		subject := server.Subject{
			Load:     func() (*ir.Spec, error) { return resolve.Load(args[0]) },
			Instance: func(spec *ir.Spec) (machine.Config, error) { return exploredInstance(spec, scope) },
			Seed:     uint64(seed),
		}
		if tracePath != "" {
			trace, err := traces.Read(tracePath)
			if err != nil {
				return exitError, err
			}
			subject.Trace = trace
		}
		session, err := server.New(ctx, subject)
		if err != nil {
			return exitError, err
		}
		listener, err := server.Listen(port)
		if err != nil {
			return exitError, err
		}
		con.printf("http://%s/\n", listener.Addr())
		if con.stdout.err != nil {
			return exitError, errors.Join(con.stdout.err, listener.Close())
		}
		con.notef("Open that address in a browser. It follows your edits to the spec. Ctrl-C stops the explorer.")
		return exitOK, session.Serve(ctx, listener)
	}
}

// exploredInstance narrows a scope to one instance.
func exploredInstance(spec *ir.Spec, scope model.Scope) (machine.Config, error) {
	if scope.MinNodes != scope.MaxNodes || scope.Tree == "all" {
		return machine.Config{}, errors.New("explore shows one instance: give --nodes one size, and --tree one tree")
	}
	if scope.Tree == "" && spec.Topology == ir.Tree {
		scope.Tree = "binary"
	}
	if scope.MaxNodes == 0 && (scope.Tree == "" || topology.Named(scope.Tree, 1) != nil) {
		scope.MaxNodes = spec.MaxNodes
	}
	configs, _, err := plan.Instances(scope, spec, spec.Properties)
	if err != nil {
		return machine.Config{}, err
	}
	return configs[0], nil
}
