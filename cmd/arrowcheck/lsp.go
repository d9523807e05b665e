package main

import (
	"context"
	"io"
	"os"

	"github.com/spf13/pflag"

	"github.com/arrowcheck/arrowcheck/internal/ui/lsp"
)

func init() {
	register(&command{
		name:    "lsp",
		summary: "Serve an editor: errors as you type, hover, rename, completion and checks",
		details: `It speaks the Language Server Protocol on standard input and output, so the editor starts it.
docs/editors.md has the settings for VS Code, Neovim and Helix.`,
		examples:     []string{"lsp"},
		endsOnSignal: true,
		setup: func(flags *pflag.FlagSet) action {
			flags.Bool("stdio", false, "change nothing; some editors pass it to every server")
			return runLsp
		},
	})
}

func runLsp(ctx context.Context, con *console, _ []string) (exitCode, error) {
	connection := struct {
		io.ReadCloser
		io.Writer
	}{os.Stdin, con.stdout}
	orderly, err := lsp.Serve(ctx, connection)
	if !orderly && ctx.Err() == nil {
		return exitViolated, err // the protocol asks for 1 here
	}
	return exitOK, err
}
