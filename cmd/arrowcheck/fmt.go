package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/format"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/internal/tool/expect"
)

func init() {
	register(&command{
		name:    "fmt",
		args:    "PATH...",
		summary: "Lay out specs in the standard way",
		details: `A PATH is a file, a folder of .ioa files, or - for standard input. Comments and line breaks are kept.
Without a flag, the result is printed. A file with a fault in its syntax is reported and left alone.`,
		examples:  []string{"fmt specs/arrow.ioa", "fmt --check specs", "fmt --write mine.ioa"},
		editsArgs: true,
		setup:     setupFmt,
	})
}

// formatRun is what fmt was asked to do with each result.
type formatRun struct {
	con          *console
	check, write bool
}

func setupFmt(flags *pflag.FlagSet) action {
	var run formatRun
	flags.BoolVar(&run.check, "check", false, "list the files that would change, and exit with 1 if there are any")
	flags.BoolVar(&run.write, "write", false, "change the files in place")

	return func(ctx context.Context, con *console, args []string) (exitCode, error) {
		if run.check && run.write {
			return exitError, errors.New("--check changes nothing, so it cannot go with --write")
		}
		run.con = con
		paths, err := expect.Find(args)
		if err != nil {
			return exitError, err
		}
		code := exitOK
		var errs []error
		for _, path := range paths {
			if ctx.Err() != nil {
				break
			}
			differs, err := run.file(path)
			errs = append(errs, err)
			if differs && run.check {
				code = exitViolated
			}
		}
		return code, errors.Join(errs...)
	}
}

func (r formatRun) file(path string) (differs bool, _ error) {
	if path == standardInput && r.write {
		return false, errors.New("--write needs files; without it, the result of standard input is printed")
	}
	source, err := readToFormat(path)
	if err != nil {
		return false, err
	}
	result, err := format.Source(source, resolve.Hidden(source))
	if err != nil {
		return false, err
	}
	differs = result != source.Text
	switch {
	case !r.check && !r.write && r.con.isTerminal:
		r.con.printf("%s", printableLines(result))
	case !r.check && !r.write:
		r.con.printf("%s", result)
	case differs && r.check:
		r.con.printf("%s\n", text.Printable(path))
	case differs:
		err = rewrite(path, result)
	}
	return differs, err
}

// rewrite heeds the file's own permissions, although replacing it needs only those of its folder.
func rewrite(path, content string) error {
	const writable = 0o222
	if info, err := os.Stat(path); err == nil && info.Mode()&writable == 0 {
		return fmt.Errorf("cannot write %s: it is read-only", path)
	}
	return outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	})
}

func readToFormat(path string) (*ir.File, error) {
	if path != standardInput {
		content, err := text.ReadFile(path, syntax.MaxFileSize)
		return &ir.File{Name: path, Text: content}, err
	}
	const name = "standard input"
	content, err := text.ReadAll(os.Stdin, name, syntax.MaxFileSize)
	return &ir.File{Name: name, Text: content}, err
}
