package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/invariants"
)

// parsedValue is a flag whose text a function checks and stores.
type parsedValue struct {
	placeholder, text string
	parse             func(string) error
	choices           []string // for shell completion
	namesInput        bool     // the text may be the path of a file that the run reads
}

func (v *parsedValue) String() string { return v.text }
func (v *parsedValue) Type() string   { return v.placeholder }

func (v *parsedValue) Set(text string) error {
	v.text = text
	return v.parse(text)
}

// addChoice declares a flag that takes one of a few words. The target's value is the default.
func addChoice(flags *pflag.FlagSet, target *string, name, usage string, choices ...string) {
	list := strings.Join(choices, ", ")
	flags.Var(&parsedValue{placeholder: "WORD", text: *target, choices: choices, parse: func(word string) error {
		if !slices.Contains(choices, word) {
			return errors.New("use one of " + list)
		}
		*target = word
		return nil
	}}, name, usage+": "+list)
}

// addCount declares a flag that takes a whole number, least or more, such as 5000000, 5,000,000 or 5e6.
// The target's value is the default.
func addCount[N int | int64](flags *pflag.FlagSet, target *N, name string, least N, usage string) {
	value := &parsedValue{placeholder: "N", parse: func(text string) (err error) {
		*target, err = parseCount(text, least)
		return err
	}}
	if *target != 0 {
		value.text = fmt.Sprint(*target)
	}
	flags.Var(value, name, usage)
}

// addSeed declares --seed, whose default is 1.
func addSeed(flags *pflag.FlagSet, target *uint64, usage string) {
	*target = 1
	flags.Var(&parsedValue{placeholder: "N", text: "1", parse: func(text string) (err error) {
		*target, err = parseSeed(text)
		return err
	}}, "seed", usage)
}

func addMaxMemory(flags *pflag.FlagSet, target *int64) {
	flags.Var(&parsedValue{placeholder: "SIZE", parse: func(text string) (err error) {
		*target, err = parseBytes(text)
		return err
	}}, maxMemoryFlag, "budget of memory, such as 4GiB (default: most of what the machine allows)")
}

func addShard(flags *pflag.FlagSet, target *invariants.Shard, what string) {
	flags.Var(&parsedValue{placeholder: "I/N", parse: func(text string) error {
		first, second, _ := strings.Cut(text, "/")
		index, indexErr := strconv.Atoi(first)
		count, countErr := strconv.Atoi(second)
		if indexErr != nil || countErr != nil || index < 1 || index > count {
			return errors.New("use I/N with I from 1 to N, such as 2/4")
		}
		*target = invariants.Shard{Index: index, Count: count}
		return nil
	}}, "shard", "take the I-th of N parts of the "+what+", for merge to join")
}

// timeLimit is the value of --timeout. Zero means none.
type timeLimit time.Duration

func addTimeout(flags *pflag.FlagSet) *timeLimit {
	limit := new(timeLimit)
	flags.Var(&parsedValue{placeholder: "TIME", parse: func(text string) error {
		duration, err := time.ParseDuration(text)
		if err != nil || duration <= 0 {
			return errors.New("use a time such as 90s or 1h30m")
		}
		*limit = timeLimit(duration)
		return nil
	}}, "timeout", "budget of time for the whole run, such as 90s")
	return limit
}

// apply returns a context that ends with the limit, and has the limit as its cause.
func (l timeLimit) apply(ctx context.Context) (context.Context, context.CancelFunc) {
	if l == 0 {
		return context.WithCancel(ctx)
	}
	return context.WithTimeoutCause(ctx, time.Duration(l), l)
}

func (l timeLimit) Error() string {
	return fmt.Sprintf("the time limit of %s was reached", time.Duration(l))
}
func (l timeLimit) Unwrap() error { return context.DeadlineExceeded }

// addWord declares a flag that takes any text. The suggestions are for shell completion.
func addWord(flags *pflag.FlagSet, target *string, name, placeholder, usage string, suggestions ...string) {
	flags.Var(wordValue(target, placeholder, suggestions), name, usage)
}

// addInput declares a flag that can name a file to read. No output will replace that file.
func addInput(flags *pflag.FlagSet, target *string, name, placeholder, usage string, suggestions ...string) {
	value := wordValue(target, placeholder, append(suggestions, completeFiles))
	value.namesInput = true
	flags.Var(value, name, usage)
}

// addOutput declares --output.
func addOutput(flags *pflag.FlagSet, target *string, usage string) {
	value := wordValue(target, "FILE", []string{completeFiles})
	store := value.parse
	value.parse = func(path string) error {
		// In "check --output $UNSET a.ioa b.ioa", a.ioa is no input, and would still be lost.
		if _, err := os.Stat(path); err == nil && strings.EqualFold(filepath.Ext(path), ".ioa") {
			return errors.New("that would replace a spec")
		}
		return store(path)
	}
	flags.Var(value, "output", usage)
}

// wordValue refuses the empty text, which a script passes when its variable is not set.
func wordValue(target *string, placeholder string, suggestions []string) *parsedValue {
	return &parsedValue{placeholder: placeholder, choices: suggestions, parse: func(text string) error {
		if text == "" {
			return errors.New("it is empty")
		}
		*target = text
		return nil
	}}
}
