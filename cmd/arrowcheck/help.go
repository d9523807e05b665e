package main

import (
	"context"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/pflag"
)

const helpWidth = 100

func init() {
	register(&command{
		name:     "help",
		args:     "[COMMAND]",
		summary:  "Describe a command, its flags and some examples",
		examples: []string{"help check"},
		setup:    func(*pflag.FlagSet) action { return runHelp },
	})
	register(&command{
		name:     "version",
		summary:  "Print the version",
		examples: []string{"--version"},
		setup:    func(*pflag.FlagSet) action { return runVersion },
	})
}

func runHelp(_ context.Context, con *console, args []string) (exitCode, error) {
	if len(args) == 0 {
		con.printf("%s\n", overview())
		return exitOK, nil
	}
	c, err := findCommand(args[0])
	if err != nil {
		return exitError, err
	}
	con.printf("%s", c.help())
	return exitOK, nil
}

func runVersion(_ context.Context, con *console, _ []string) (exitCode, error) {
	version := "(devel)"
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		version = info.Main.Version
	}
	con.printf("arrowcheck %s\n", version)
	return exitOK, nil
}

func overview() string {
	var list strings.Builder
	for _, name := range commandNames() {
		fmt.Fprintf(&list, "  %-11s %s\n", name, commands[name].summary)
	}
	return `arrowcheck is a model checker for message-passing protocols.

Usage: arrowcheck COMMAND [ARGUMENTS] [FLAGS]

Commands:
` + list.String() + `
A SPEC is a bundled name (see arrowcheck list) or the path of an .ioa file.

Examples:
  arrowcheck check arrow path-reversal
  arrowcheck show arrow > mine.ioa
  arrowcheck check mine.ioa --nodes 2..4 --trace-dir traces
  arrowcheck help check

Exit codes: 0 holds, 1 violated, 2 wrong input or unwritable output, 3 unknown.`
}

func (c *command) usage() string {
	return strings.Join(strings.Fields("arrowcheck "+c.name+" "+c.args+" [FLAGS]"), " ")
}

func (c *command) help() string {
	var help strings.Builder
	fmt.Fprintf(&help, "%s.\n\nUsage: %s\n", strings.TrimSuffix(c.summary, "."), c.usage())
	if c.details != "" {
		fmt.Fprintf(&help, "\n%s\n", strings.TrimSpace(c.details))
	}
	flags, _ := c.flagSet()
	const boolValues = "[=true|false]" // nobody needs to type them
	usages := strings.ReplaceAll(flags.FlagUsagesWrapped(helpWidth), boolValues, strings.Repeat(" ", len(boolValues)))
	fmt.Fprintf(&help, "\nFlags:\n%s\nExamples:\n", usages)
	for _, example := range c.examples {
		fmt.Fprintf(&help, "  arrowcheck %s\n", example)
	}
	return help.String()
}
