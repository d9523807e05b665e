package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// command is one subcommand. Each has a file of its own, and registers itself there.
type command struct {
	name     string
	args     string // such as "SPEC LOG...": it also says how many are needed; [X] is optional
	summary  string // one line
	details  string
	examples []string // without the program's name

	// endsOnSignal marks a command, such as a server, for which a signal is the normal way to end.
	endsOnSignal bool

	// editsArgs marks a command whose job is to replace the files that it is given.
	editsArgs bool

	// setup declares the flags, and returns what to do once they are parsed.
	setup func(flags *pflag.FlagSet) action
}

// action does a command's work. An error is printed and gives exit code 2, or 3 if it is the context's.
type action func(ctx context.Context, con *console, args []string) (exitCode, error)

var commands = map[string]*command{}

func register(c *command) { commands[c.name] = c }

func commandNames() []string { return slices.Sorted(maps.Keys(commands)) }

func findCommand(name string) (*command, error) {
	if c := commands[name]; c != nil {
		return c, nil
	}
	if near := text.Nearest(name, commandNames()); near != "" {
		return nil, fmt.Errorf("unknown command %q; did you mean %s?", name, near)
	}
	return nil, fmt.Errorf("unknown command %q; see arrowcheck --help", name)
}

func dispatch(ctx context.Context, con *console, args []string) (exitCode, error) {
	if len(args) == 0 {
		con.notef("%s", overview())
		return exitError, nil
	}
	name := args[0]
	rest := args[1:]
	switch name {
	case "--help", "-h":
		name = "help"
	case "--version":
		name = "version"
	case completeCommand:
		con.printf("%s\n", strings.Join(completions(rest), "\n"))
		return exitOK, nil
	}
	if strings.HasPrefix(name, "-") {
		return exitError, fmt.Errorf("a command must come before %s; see arrowcheck --help", name)
	}
	c, err := findCommand(name)
	if err != nil {
		return exitError, err
	}
	return c.run(ctx, con, rest)
}

func (c *command) flagSet() (*pflag.FlagSet, action) {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	act := c.setup(flags)
	flags.BoolP("help", "h", false, "show this help")
	return flags, act
}

func (c *command) run(ctx context.Context, con *console, args []string) (exitCode, error) {
	flags, act := c.flagSet()
	if err := checkValues(flags, args); err != nil {
		return exitError, err
	}
	if err := flags.Parse(args); err != nil {
		return exitError, c.explain(err, flags)
	}
	if flags.Changed("help") {
		con.printf("%s", c.help())
		return exitOK, nil
	}
	if err := c.checkArgs(flags.Args()); err != nil {
		return exitError, err
	}
	if !c.editsArgs {
		con.noteInputs(flags)
	}
	watched, stop := con.withinMemory(ctx, flags)
	defer stop()
	code, err := act(watched, con, flags.Args())
	con.progress.Clear()
	if err == nil && code == exitOK && !c.endsOnSignal {
		err = context.Cause(ctx)
	}
	return code, err
}

// checkValues refuses a flag that would take the next flag as its value, as in "--trace-dir $UNSET --strict".
func checkValues(flags *pflag.FlagSet, args []string) error {
	for i := 0; i+1 < len(args) && args[i] != "--"; i++ {
		if flagAwaitingValue(flags, args[i]) == nil {
			continue
		}
		next := args[i+1]
		if strings.HasPrefix(next, "--") || next == "-h" {
			return fmt.Errorf("%s needs a value, but %s follows it; if that is the value, write %[1]s=%[2]s", args[i], next)
		}
	}
	return nil
}

// flagAwaitingValue returns the flag that a word names, if the next word is its value, and otherwise nil.
func flagAwaitingValue(flags *pflag.FlagSet, word string) *pflag.Flag {
	name, isFlag := strings.CutPrefix(word, "--")
	flag := flags.Lookup(name)
	if !isFlag || flag == nil || flag.NoOptDefVal != "" {
		return nil
	}
	return flag
}

func (c *command) checkArgs(args []string) error {
	wanted := strings.Fields(c.args)
	if len(args) < len(wanted) && !strings.HasPrefix(wanted[len(args)], "[") {
		return fmt.Errorf("%s is missing\nusage: %s", strings.TrimSuffix(wanted[len(args)], "..."), c.usage())
	}
	if len(args) > len(wanted) && !strings.Contains(c.args, "...") {
		return fmt.Errorf("unexpected argument %q\nusage: %s", args[len(wanted)], c.usage())
	}
	return nil
}

// explain adds the likely fix to an error in the flags.
func (c *command) explain(err error, flags *pflag.FlagSet) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := unknown.GetSpecifiedName()
	if short := unknown.GetSpecifiedShortnames(); short != "" {
		name, _, _ = strings.Cut(short, "=")
	}
	var owners []string
	for _, other := range commandNames() {
		if theirs, _ := commands[other].flagSet(); other != c.name && theirs.Lookup(name) != nil {
			owners = append(owners, other)
		}
	}
	if flags.Lookup(name) == nil && len(owners) > 0 {
		return fmt.Errorf("--%s does not apply to %s; it is for %s", name, c.name, strings.Join(owners, ", "))
	}
	near := name
	if flags.Lookup(name) == nil {
		near = text.Nearest(name, flagNames(flags))
	}
	if near != "" {
		return fmt.Errorf("%w; did you mean --%s?", err, near)
	}
	if unknown.GetSpecifiedShortnames() != "" && strings.Contains(c.args, "EXPR") {
		return fmt.Errorf("%w; put -- before an expression that starts with a minus", err)
	}
	return fmt.Errorf("%w; see arrowcheck %s --help", err, c.name)
}

func flagNames(flags *pflag.FlagSet) []string {
	var names []string
	flags.VisitAll(func(flag *pflag.Flag) { names = append(names, flag.Name) })
	return names
}
