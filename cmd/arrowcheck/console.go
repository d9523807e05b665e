package main

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/term"

	"github.com/arrowcheck/arrowcheck/internal/ui/progress"
)

// console is where a command writes.
type console struct {
	stdout     *checkedWriter
	stderr     io.Writer
	isTerminal bool           // standard output is one
	color      bool           // standard output may have colour
	progress   *progress.Line // does nothing unless standard error is a terminal

	ownsProcess bool // the command is all that the process does, so it may measure and limit the whole
}

func newConsole(stdout, stderr *os.File) *console {
	con := &console{
		stdout:     &checkedWriter{w: stdout},
		stderr:     stderr,
		isTerminal: term.IsTerminal(int(stdout.Fd())),
		color:      isTerminal(stdout) && os.Getenv("NO_COLOR") == "",
	}
	if isTerminal(stderr) {
		con.progress = progress.New(stderr, func() int {
			width, _, _ := term.GetSize(int(stderr.Fd())) // zero means that it is not known
			return width
		})
	}
	return con
}

func isTerminal(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// printf writes to standard output. A failure becomes exit code 2 when the command ends.
func (c *console) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(c.stdout, format, args...)
}

// notef writes a line to standard error.
func (c *console) notef(format string, args ...any) {
	_, _ = fmt.Fprintf(c.stderr, format+"\n", args...)
}

// checkedWriter remembers its first failure, and writes nothing after it.
type checkedWriter struct {
	w   io.Writer
	err error
}

func (c *checkedWriter) Write(p []byte) (int, error) {
	if c.err != nil {
		return 0, c.err
	}
	n, err := c.w.Write(p)
	if err != nil {
		c.err = fmt.Errorf("cannot write the output: %w", err)
	}
	return n, c.err
}
