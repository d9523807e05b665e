package main

import (
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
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
		spec, err := con.loadSpec(args[0])
		if err != nil {
			return exitError, err
		}
		session, err := startSession(ir.Unseal(spec), scope, tracePath, uint64(seed))
		if err != nil {
			return exitError, err
		}
		listener, err := server.Listen(port)
		if err != nil {
			return exitError, err
		}
		if con.printf("http://%s/\n", listener.Addr()); con.stdout.err != nil {
			return exitError, errors.Join(con.stdout.err, listener.Close())
		}
		con.notef("Open that address in a browser. Ctrl-C stops the explorer, and steps that you have not saved are lost.")
		return exitOK, session.Serve(ctx, listener)
	}
}

func startSession(spec *ir.Spec, scope model.Scope, tracePath string, seed uint64) (*server.Session, error) {
	if tracePath != "" {
		trace, err := traces.Read(tracePath)
		if err != nil {
			return nil, err
		}
		return server.FromTrace(spec, trace, seed)
	}
	if scope.MinNodes != scope.MaxNodes || scope.Tree == "all" {
		return nil, errors.New("explore shows one instance: give --nodes one size, and --tree one tree")
	}
	if scope.Tree == "" && spec.Topology == ir.Tree {
		scope.Tree = "binary"
	}
	if scope.MaxNodes == 0 && (scope.Tree == "" || topology.Named(scope.Tree, 1) != nil) {
		scope.MaxNodes = spec.MaxNodes
	}
	configs, _, err := plan.Instances(scope, spec, spec.Properties)
	if err != nil {
		return nil, err
	}
	return server.New(configs[0], seed)
}
