package main

import (
	"context"
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/specs"
)

const (
	// completeCommand is what the scripts call, with the words typed so far. The last may be empty.
	completeCommand = "__complete"
	// completeFiles, among the candidates, tells a script to offer the names of files too.
	completeFiles = ":files"
)

//go:embed completion
var completionScripts embed.FS

var shells = []string{"bash", "zsh", "fish"}

func init() {
	register(&command{
		name:    "completion",
		args:    "SHELL",
		summary: "Print a completion script for bash, zsh or fish",
		details: "In bash or zsh, put `source <(arrowcheck completion SHELL)` in the shell's start-up file.",
		examples: []string{
			"completion bash > ~/.local/share/bash-completion/completions/arrowcheck",
			"completion fish > ~/.config/fish/completions/arrowcheck.fish",
		},
		setup: func(*pflag.FlagSet) action { return runCompletion },
	})
}

func runCompletion(_ context.Context, con *console, args []string) (exitCode, error) {
	script, err := completionScripts.ReadFile("completion/arrowcheck." + args[0])
	if err != nil {
		return exitError, fmt.Errorf("no completion for %q; use one of %s", args[0], strings.Join(shells, ", "))
	}
	con.printf("%s", script)
	return exitOK, nil
}

// completions lists what the last of the words could become.
func completions(words []string) []string {
	if len(words) == 0 {
		return nil
	}
	before := words[:len(words)-1]
	current := words[len(words)-1]
	// In --format=j, the shells' scripts complete only what follows the sign.
	if flag, value, joined := strings.Cut(current, "="); joined && strings.HasPrefix(flag, "--") {
		before = append(slices.Clip(before), flag)
		current = value
	}
	return slices.DeleteFunc(slices.Clone(candidates(before, current)), func(word string) bool {
		return word != completeFiles && !strings.HasPrefix(word, current)
	})
}

func candidates(before []string, current string) []string {
	if len(before) == 0 || before[0] == "help" {
		return commandNames()
	}
	c := commands[before[0]]
	if c == nil {
		return nil
	}
	flags, _ := c.flagSet()
	if flag := flagAwaitingValue(flags, before[len(before)-1]); flag != nil {
		if value, ok := flag.Value.(*parsedValue); ok {
			return value.choices
		}
		return []string{completeFiles}
	}
	switch {
	case strings.HasPrefix(current, "-"):
		names := flagNames(flags)
		for i := range names {
			names[i] = "--" + names[i]
		}
		return names
	case c.args == "SHELL":
		return shells
	case strings.HasPrefix(c.args, "SPEC"):
		return append(specs.Names(), completeFiles)
	}
	return []string{completeFiles}
}
