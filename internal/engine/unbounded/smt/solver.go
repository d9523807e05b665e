package smt

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// Answer is what a solver says of a script.
type Answer string

// The answers.
const (
	Unsat   Answer = "unsat"
	Sat     Answer = "sat"
	Unknown Answer = "unknown"
)

// Solver is a program with one choice of its settings. No choice decides every query, so they take turns.
type Solver struct {
	Program string
	options string

	// limit is the option that limits the solver's work, in steps of its own. Unlike a limit on time, it gives the
	// same answer on a slow or a busy machine.
	limit          string
	stepsPerEffort int
}

// ErrNoSolver says how to install Z3.
var ErrNoSolver = errors.New("a proof for all sizes needs the solver Z3, and there is no z3 on the PATH; " +
	"install it with `apt-get install z3`, `brew install z3` or `conda install -c conda-forge z3-solver`")

// The settings that are of use. Z3 with its own settings makes instances of quantifiers from instances, far deeper than
// a step of a protocol needs.
var (
	Z3        = Solver{"z3", "", "rlimit=", 300_000}
	Z3Shallow = Solver{"z3", "smt.qi.eager_threshold=2 smt.qi.lazy_threshold=3", "rlimit=", 300_000}

	// Z3Plain and Z3Shallowest also keep Z3 from choosing its other settings by the look of the query.
	Z3Plain      = Solver{"z3", "smt.auto_config=false smt.qi.eager_threshold=2 smt.qi.lazy_threshold=3", "rlimit=", 300_000}
	Z3Shallowest = Solver{"z3", "smt.auto_config=false smt.qi.eager_threshold=1 smt.qi.lazy_threshold=1", "rlimit=", 300_000}

	// Z3Deeper has the instances that a longer argument needs.
	Z3Deeper = Solver{"z3", "smt.qi.eager_threshold=4 smt.qi.lazy_threshold=4", "rlimit=", 300_000}

	CVC5Enumerating  = Solver{"cvc5", "--enum-inst --no-e-matching", "--rlimit=", 30_000}
	CVC5FiniteModels = Solver{"cvc5", "--finite-model-find", "--rlimit=", 30_000}
)

// Installed lists the solvers' programs that are on the PATH. Z3 must be there.
func Installed() (programs []string, _ error) {
	for _, solver := range []Solver{Z3, CVC5Enumerating} {
		if _, err := exec.LookPath(solver.Program); err == nil {
			programs = append(programs, solver.Program)
		}
	}
	if !slices.Contains(programs, Z3.Program) {
		return nil, ErrNoSolver
	}
	return programs, nil
}

// String gives the command that checks a saved script, without the file's name.
func (s Solver) String() string { return strings.TrimSpace(s.Program + " " + s.options) }

// Limits are what one run of a solver may use.
type Limits struct {
	Effort int   // one is about a tenth of a second
	Memory int64 // in bytes; only Z3 can be held to it
}

// patience ends a solver that has stopped counting its steps. It is far above the time that the steps take.
func (l Limits) patience() time.Duration {
	return time.Minute + time.Duration(l.Effort)*5*time.Second
}

// NoAnswer is the error of a solver that ended, or crashed, without a word about the query.
type NoAnswer struct {
	Program string
	Detail  string // how it ended
}

func (n *NoAnswer) Error() string {
	return fmt.Sprintf("%s ended without an answer (%s)", n.Program, n.Detail)
}

// howItEnded gives the status of a program, and the start of its complaint if it made one.
func howItEnded(state *os.ProcessState, err error) string {
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		line, _, _ := strings.Cut(strings.TrimSpace(string(exit.Stderr)), "\n")
		return fmt.Sprintf("%s: %.200s", state, text.Printable(line))
	}
	return state.String()
}

// Solve runs the solver on a script. The end of the context kills it, and gives Unknown. A solver that cannot be
// started, that rejects the script or that says nothing is an error.
func (s Solver) Solve(ctx context.Context, script string, limits Limits) (Answer, error) {
	ctx, cancel := context.WithTimeout(ctx, limits.patience())
	defer cancel()
	args := []string{"--lang=smt2"}
	if s.Program == "z3" {
		args = []string{"-in", "-memory:" + strconv.FormatInt(max(limits.Memory>>20, 1), 10)}
	}
	args = append(append(args, strings.Fields(s.options)...), s.limit+strconv.Itoa(limits.Effort*s.stepsPerEffort))
	command := exec.CommandContext(ctx, s.Program, args...)
	command.Stdin = strings.NewReader(script)
	command.WaitDelay = time.Second
	output, err := command.Output()
	if command.ProcessState == nil && ctx.Err() == nil {
		return Unknown, fmt.Errorf("cannot run %s: %w", s.Program, err)
	}
	// Z3 goes on after a line that it rejects, so an answer counts only if it is all that the solver said.
	said := strings.TrimSpace(string(output))
	switch {
	case err == nil && (said == string(Unsat) || said == string(Sat)):
		return Answer(said), nil
	case strings.Contains(said, "(error") && !ranOut(said):
		line, _, _ := strings.Cut(said, "\n")
		return Unknown, fmt.Errorf("%s rejected a query: %s", s.Program, line)
	case said == "" && ctx.Err() == nil:
		return Unknown, &NoAnswer{s.Program, howItEnded(command.ProcessState, err)}
	}
	return Unknown, nil
}

// ranOut reports whether a solver's error is only the end of a limit.
func ranOut(message string) bool {
	for _, sign := range []string{"memory", "resource", "canceled", "bad_alloc"} {
		if strings.Contains(message, sign) {
			return true
		}
	}
	return false
}
