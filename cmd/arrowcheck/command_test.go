package main

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// These tests walk the table of commands, so that a new command or flag is held to what the others promise.

func eachValueFlag(visit func(c *command, flags *pflag.FlagSet, flag *pflag.Flag)) {
	for _, name := range commandNames() {
		flags, _ := commands[name].flagSet()
		flags.VisitAll(func(flag *pflag.Flag) {
			if flag.NoOptDefVal == "" {
				visit(commands[name], flags, flag)
			}
		})
	}
}

func TestNoFlagTakesAnotherOrNothingAsItsValue(t *testing.T) {
	eachValueFlag(func(c *command, flags *pflag.FlagSet, flag *pflag.Flag) {
		assert.Error(t, checkValues(flags, []string{"--" + flag.Name, "--help"}), "%s --%s", c.name, flag.Name)
		assert.Error(t, flag.Value.Set(""), "%s --%s", c.name, flag.Name)
	})
}

func TestNoNumberIsReadAsAnother(t *testing.T) {
	eachValueFlag(func(c *command, _ *pflag.FlagSet, flag *pflag.Flag) {
		_, isOurs := flag.Value.(*parsedValue)
		assert.True(t, isOurs, "%s --%s: the library's own flags read 010 as 8", c.name, flag.Name)
		if strings.HasPrefix(flag.Value.Type(), "N") && !slices.Contains([]string{"NAME", "NODE"}, flag.Value.Type()) {
			assert.Error(t, flag.Value.Set("1,2"), "%s --%s", c.name, flag.Name)
		}
	})
}

func TestAFlagThatNamesAFileIsAnInputOrAnOutput(t *testing.T) {
	const output = "output"
	protectedByItsParser := []string{"graph"}
	eachValueFlag(func(c *command, _ *pflag.FlagSet, flag *pflag.Flag) {
		if value, ok := flag.Value.(*parsedValue); ok && value.placeholder == "FILE" && flag.Name != output {
			assert.True(t, value.namesInput || slices.Contains(protectedByItsParser, flag.Name), "%s --%s", c.name, flag.Name)
		}
	})
}

// exampleWord is a word of a command line, with its quotes.
var exampleWord = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

func TestTheFlagsInEachExampleExist(t *testing.T) {
	for _, name := range commandNames() {
		require.NotEmpty(t, commands[name].examples, name)
		for _, example := range commands[name].examples {
			words := exampleWord.FindAllString(example, -1)
			c := commands[words[0]]
			for _, word := range words[1:] {
				if flag, isFlag := strings.CutPrefix(word, "--"); isFlag {
					flags, _ := c.flagSet()
					assert.NotNil(t, flags.Lookup(flag), example)
				}
			}
		}
	}
}

func TestTheManualNamesEachCommand(t *testing.T) {
	manual, err := os.ReadFile("../../docs/commands.md")
	require.NoError(t, err)
	for _, name := range commandNames() {
		assert.Regexp(t, "`(arrowcheck )?"+name+"[ `]", string(manual), name)
	}
}
