package main

import (
	"errors"
	"strings"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// The flags here have one meaning in every command. A command declares only those that apply to it.

// addScope declares --nodes, --tree, --root, --set and --network.
func addScope(flags *pflag.FlagSet, scope *model.Scope) {
	flags.Var(&parsedValue{placeholder: "N|LO..HI", parse: func(text string) (err error) {
		scope.MinNodes, scope.MaxNodes, err = parseSizes(text)
		return err
	}}, "nodes", "the sizes (default: the spec's, or that of an explicit tree)")
	addInput(flags, &scope.Tree, "tree", "TREE", "all, path, star, binary, edges such as 0-1,1-2, or a file of edges",
		"all", "path", "star", "binary")
	addWord(flags, &scope.Root, "root", "NODE", "the distinguished node of a named or explicit tree (default 0)")
	addSet(flags, scope)
	addChoice(flags, &scope.Network, "network", "override the order of the spec's network", "fifo", "unordered", "set")
}

func addSet(flags *pflag.FlagSet, scope *model.Scope) {
	flags.Var(&parsedValue{placeholder: "NAME=VALUE", parse: func(text string) error {
		name, value, ok := strings.Cut(text, "=")
		if !ok {
			return errors.New("use NAME=VALUE")
		}
		if scope.Set == nil {
			scope.Set = map[string]string{}
		}
		scope.Set[strings.TrimSpace(name)] = strings.TrimSpace(value)
		return nil
	}}, "set", "override a constant, as in K=2 or 'IDS={1, 2}'; may be repeated")
}

// addFaults declares --lose, --duplicate and --crash.
func addFaults(flags *pflag.FlagSet, scope *model.Scope) {
	addCount(flags, &scope.Lose, "lose", 0, "let the network lose up to N messages")
	addCount(flags, &scope.Duplicate, "duplicate", 0, "let the network duplicate up to N messages")
	addCrash(flags, scope)
}

func addCrash(flags *pflag.FlagSet, scope *model.Scope) {
	flags.Var(&parsedValue{placeholder: "N", parse: func(text string) error {
		crashes, err := parseCount(text, 0)
		scope.Crash = &crashes
		return err
	}}, "crash", "let up to N crashes happen (default: the spec's crashes, or none)")
}

// addNames declares a flag that takes names with commas between them, and may be repeated.
func addNames(flags *pflag.FlagSet, names *[]string, name, usage string) {
	flags.Var(&parsedValue{placeholder: "A,B", parse: func(text string) error {
		fields := strings.Fields(strings.ReplaceAll(text, ",", " "))
		if len(fields) == 0 {
			return errors.New("name at least one")
		}
		*names = append(*names, fields...)
		return nil
	}}, name, usage)
}

func addProperties(flags *pflag.FlagSet, names *[]string) {
	addNames(flags, names, "property", "only these properties, and well_formed")
}

func addSymmetry(flags *pflag.FlagSet, off *bool) {
	flags.Var(&parsedValue{placeholder: "on|off", text: "on", choices: []string{"on", "off"}, parse: func(word string) error {
		if word != "on" && word != "off" {
			return errors.New("use on or off")
		}
		*off = word == "off"
		return nil
	}}, "symmetry", "search one state for each orbit; it never changes a verdict")
}

func addWorkers(flags *pflag.FlagSet, workers *int) {
	addCount(flags, workers, "workers", 1, "how many cores to use; it changes nothing but time (default: all)")
}

func addKeepGoing(flags *pflag.FlagSet, options *invariants.Options) {
	flags.BoolVar(&options.KeepGoing, "keep-going", false, "go on until every property of every instance has a verdict")
}

func addStrict(flags *pflag.FlagSet, strict *bool) {
	flags.BoolVar(strict, "strict", false, "a warning makes the verdict unknown")
}

// addBudgets declares --max-states, --max-memory and --timeout.
func addBudgets(flags *pflag.FlagSet, options *invariants.Options) *timeLimit {
	addCount(flags, &options.MaxStates, "max-states", 1, "budget of states for each search")
	addMaxMemory(flags, &options.MaxMemory)
	return addTimeout(flags)
}

func isSpecError(err error) bool {
	_, ok := errors.AsType[syntax.Errors](err)
	return ok
}
