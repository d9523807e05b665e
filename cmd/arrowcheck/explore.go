package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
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
	checkFlags := oneInstanceFlags(flags, &tracePath, "start with the instance and the steps of a saved trace")
	addCount(flags, &port, "port", 0, "the port to listen on (default: any free one)")
	addCount(flags, &seed, "seed", 0, "the seed of the random steps")

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		if port > math.MaxUint16 {
			return exitError, fmt.Errorf("--port: a port is at most %d", math.MaxUint16)
		}
		if err := checkFlags(); err != nil {
			return exitError, err
		}
		first, err := con.loadSpec(args[0])
		if err != nil {
			return exitError, err
		}
		subject := server.Subject{
			Load:     reloader(args[0], ir.Unseal(first)),
			Instance: func(spec *ir.Spec) (machine.Config, error) { return oneInstance("explore", spec, scope) },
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

// reloader returns a function that reads a spec again. A pipe gives its text only once, so its spec stays as it was.
func reloader(name string, first *ir.Spec) func() (*ir.Spec, error) {
	info, err := os.Stat(name)
	if first.Files[0].Bundled || err == nil && !info.Mode().IsRegular() {
		return func() (*ir.Spec, error) { return first, nil }
	}
	return func() (*ir.Spec, error) { return resolve.Load(name) }
}
