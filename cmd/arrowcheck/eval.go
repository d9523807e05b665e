package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/tool/query"
	"github.com/arrowcheck/arrowcheck/internal/trace/replay"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/traces"
)

func init() {
	register(&command{
		name:    "eval",
		args:    "SPEC [EXPR...]",
		summary: "Give the value of an expression in a state",
		details: `An expression may read all that an invariant may. The state is an initial one, or one of a saved trace.
Without EXPR, it reads an expression from each line of standard input, where ":step K" moves along the trace.
The exit code is 1 if an expression faults, and 2 if one has an error.`,
		examples: []string{
			"eval arrow L --nodes 4 --tree path",
			"eval arrow find 'target(root)' --trace examples/arrow-concurrent.json --step 5",
			"eval arrow --trace examples/arrow-concurrent.json",
		},
		setup: setupEval,
	})
}

func setupEval(flags *pflag.FlagSet) action {
	var (
		scope     model.Scope
		tracePath string
		session   evalSession
	)
	addScope(flags, &scope)
	checkInstance := oneInstanceFlags(flags, &tracePath, "take the instance and the steps of a saved trace")
	addCount(flags, &session.step, "step", 0, "with --trace: the state after this step, or the first state for 0 (default: the last)")
	flags.BoolVar(&session.why, "why", false, "give the facts that make a condition true or false")

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		if err := checkInstance(); err != nil {
			return exitError, err
		}
		if flags.Changed("step") && tracePath == "" {
			return exitError, errors.New("--step needs --trace")
		}
		spec, err := con.loadSpec(args[0])
		if err != nil {
			return exitError, err
		}
		session.con = con
		if tracePath == "" {
			err = session.start(ir.Unseal(spec), scope)
		} else {
			err = session.follow(ctx, ir.Unseal(spec), tracePath, !flags.Changed("step"))
		}
		if err != nil {
			return exitError, err
		}
		if len(args) == 1 {
			return session.converse(ctx)
		}
		for _, source := range args[1:] {
			session.answer(ctx, source)
		}
		return session.worst, context.Cause(ctx)
	}
}

// evalSession answers expressions about one state of an execution, which holds every ghost.
type evalSession struct {
	con     *console
	run     *execution.Execution
	stopped string // why the execution has fewer steps than its trace
	step    int
	why     bool
	typed   bool // the expressions come from a terminal
	worst   exitCode
}

// start takes the first of an instance's initial states.
func (s *evalSession) start(spec *ir.Spec, scope model.Scope) error {
	config, err := oneInstance("eval", spec, scope)
	if err != nil {
		return err
	}
	config.AllGhosts = true
	m, err := machine.New(config)
	if err != nil {
		return err
	}
	start, err := m.NewRunner().Start(config.Roots[0])
	if err != nil {
		return err
	}
	initial, err := start.Pick(func(int) int { return 0 })
	if err != nil {
		return err
	}
	if start.Count(1) > 1 {
		s.con.notef("note: the variables can start in several ways, and this is the first")
	}
	s.run = &execution.Execution{Machine: m, Root: config.Roots[0], Initial: initial, Loop: execution.NoLoop}
	return nil
}

// follow takes a trace's steps on the spec as it is now.
func (s *evalSession) follow(ctx context.Context, spec *ir.Spec, path string, toTheEnd bool) error {
	trace, err := traces.Read(path)
	if err != nil {
		return err
	}
	followed, err := replay.Follow(ctx, spec, traced.File(trace))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	s.run = followed.Execution
	s.stopped = followed.Stopped
	if toTheEnd {
		return s.goTo(len(trace.Steps))
	}
	return s.goTo(s.step)
}

func (s *evalSession) goTo(step int) error {
	switch {
	case 0 <= step && step <= len(s.run.Steps):
		s.step = step
		return nil
	case s.stopped != "":
		return fmt.Errorf("the spec cannot follow the trace to step %d.\n%s", step, s.stopped)
	}
	return fmt.Errorf("there is no step %d: the last is %d, and 0 is the first state", step, len(s.run.Steps))
}

// answer prints an expression's value, or why it has none.
func (s *evalSession) answer(ctx context.Context, source string) {
	q, err := query.Compile(s.run.Machine, source)
	if err != nil {
		s.fail(exitError, err)
		return
	}
	words, err := q.Value(ctx, s.run, s.step)
	if fault, faulted := errors.AsType[*eval.Fault](err); faulted && !fault.Limit {
		s.fail(exitViolated, err)
		return
	}
	if ctx.Err() != nil {
		return // the command ends with the cause
	}
	if err != nil {
		s.fail(exitUnknown, err)
		return
	}
	s.con.printf("%s\n", text.Printable(words))
	if s.why {
		for _, line := range q.Why(s.run, s.step) {
			s.con.printf("  %s\n", text.Printable(line))
		}
	}
}

// fail prints an error and goes on. The exit code is that of an error, or else of a fault, or else of a limit.
func (s *evalSession) fail(code exitCode, err error) {
	printError(s.con.stderr, err)
	order := []exitCode{exitOK, exitUnknown, exitViolated, exitError}
	if slices.Index(order, code) > slices.Index(order, s.worst) {
		s.worst = code
	}
}
