// Arrowcheck is a model checker for message-passing protocols. Run "arrowcheck --help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"syscall"
	"time"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// exitCode is what scripts rely on; docs/commands.md gives the meanings.
type exitCode int

const (
	exitOK       exitCode = 0
	exitViolated exitCode = 1
	exitError    exitCode = 2
	exitUnknown  exitCode = 3
)

func exitFor(verdict invariants.Verdict) exitCode {
	switch verdict {
	case invariants.Holds, invariants.Passed:
		return exitOK
	case invariants.Violated:
		return exitViolated
	default:
		return exitUnknown
	}
}

// signalGrace is how long a command has, after a signal, to give its partial report.
const signalGrace = 20 * time.Second

var errInterrupted = errors.New("interrupted by a signal")

func main() {
	signal.Ignore(syscall.SIGPIPE) // a closed pipe is then an error like any other
	con := newConsole(os.Stdout, os.Stderr)
	con.ownsProcess = true
	os.Exit(int(run(untilSignal(), con, os.Args[1:])))
}

// untilSignal returns a context that the first signal ends. A second one ends the process.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		<-signals
		cancel(errInterrupted)
		// Programs such as timeout signal a process and then its group, which must count as one.
		time.Sleep(time.Second)
		for len(signals) > 0 {
			<-signals
		}
		select {
		case <-signals:
		case <-time.After(signalGrace):
		}
		printError(os.Stderr, errInterrupted)
		os.Exit(int(exitUnknown))
	}()
	return ctx
}

// run carries out a command line, and has the last word on the exit code.
func run(ctx context.Context, con *console, args []string) exitCode {
	code, err := dispatch(ctx, con, args)
	if err == nil {
		err = con.stdout.err
	}
	if err == nil {
		return code
	}
	if errors.Is(con.stdout.err, syscall.EPIPE) {
		// A reader such as head has seen enough, which needs no message.
		printErrorsBut(con.stderr, err, syscall.EPIPE)
	} else {
		printError(con.stderr, err)
	}
	if isStop(err) {
		return exitUnknown
	}
	return exitError
}

// isStop reports whether an error is the end of a budget or a signal, and no fault in the input.
func isStop(err error) bool {
	return errors.Is(err, errInterrupted) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

func printError(w io.Writer, err error) {
	prefix := "arrowcheck: "
	if isSpecError(err) {
		prefix = "" // editors look for file:line:column at the start of a line
	}
	_, _ = fmt.Fprintf(w, "%s%s\n", prefix, printableLines(strings.TrimRight(err.Error(), "\n"))) // there is nowhere left to report a failure
}

// printErrorsBut prints those of the joined errors that do not come from the cause.
func printErrorsBut(w io.Writer, err, cause error) {
	if !errors.Is(err, cause) {
		printError(w, err)
	} else if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			printErrorsBut(w, part, cause)
		}
	}
}

// printableLines makes text safe for a terminal, and keeps its line breaks and tabs.
func printableLines(s string) string {
	return withinLine.ReplaceAllStringFunc(s, text.Printable)
}

var withinLine = regexp.MustCompile(`[^\n\t]+`)
