package main

import (
	"errors"
	"os"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/model"
)

// standardInput is the argument that stands for standard input.
const standardInput = "-"

// noteInputs keeps every output away from the files that the command line names as inputs:
// the arguments, and the values of the flags that addInput declared.
func (c *console) noteInputs(flags *pflag.FlagSet) {
	for _, arg := range flags.Args() {
		if arg == standardInput {
			outfile.ProtectOpen(os.Stdin)
		} else {
			outfile.Protect(arg)
		}
	}
	flags.Visit(func(flag *pflag.Flag) {
		value, ok := flag.Value.(*parsedValue)
		if !ok || !value.namesInput {
			return
		}
		outfile.Protect(value.text)
		if flag.Name == "tree" && isShape(value.text) {
			c.warnIfHidden(value.text, "the shape of tree")
		}
	})
}

func isShape(tree string) bool { return tree == "all" || topology.Named(tree, 1) != nil }

// loadSpec loads a spec that the user named, and keeps every output away from its files.
func (c *console) loadSpec(name string) (*model.Spec, error) {
	spec, err := model.Load(name)
	if err != nil {
		return nil, err
	}
	files := ir.Unseal(spec).Files
	if files[0].Bundled {
		c.warnIfHidden(name, "the bundled spec")
	}
	for _, file := range files {
		if !file.Bundled {
			outfile.Protect(file.Name)
		}
	}
	for _, line := range ir.Unseal(spec).Expects {
		outfile.Protect(line.Tree)
	}
	return spec, nil
}

// loadSpecs is loadSpec for several, so that one run shows the errors of all.
func (c *console) loadSpecs(names []string) ([]*model.Spec, error) {
	return loadEach(names, c.loadSpec)
}

func loadEach[T any](names []string, load func(name string) (T, error)) ([]T, error) {
	loaded := make([]T, len(names))
	errs := make([]error, len(names))
	for i, name := range names {
		loaded[i], errs[i] = load(name)
	}
	return loaded, errors.Join(errs...)
}

// warnIfHidden says so if a built-in name was taken where the user may have meant a file of that name.
func (c *console) warnIfHidden(name, builtIn string) {
	if text.HasContent(name) {
		c.notef("warning: %s is %s, and not the file of that name; for the file, write ./%[1]s", text.Printable(name), builtIn)
	}
}
