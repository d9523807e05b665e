package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

const prompt = "> "

// longestTypedLine is the length in bytes from which a terminal, or the line editor, may have dropped keys in silence.
const longestTypedLine = 4095

// converse answers each line of standard input. At a terminal, a mistake does not change the exit code.
func (s *evalSession) converse(ctx context.Context) (exitCode, error) {
	input := int(os.Stdin.Fd())
	modes, err := term.GetState(input)
	if err != nil { // it is no terminal
		return s.answerLines(ctx, plainLines(os.Stdin))
	}
	defer func() { _ = term.Restore(input, modes) }() // a signal can come while the line editor has the terminal
	s.typed = true
	s.greet()
	read := prompted(s.con.stderr, plainLines(os.Stdin))
	if isTerminal(os.Stderr) {
		read = editedLines()
	}
	return s.answerLines(ctx, read)
}

func (s *evalSession) answerLines(ctx context.Context, read func() (string, error)) (exitCode, error) {
	for s.con.stdout.err == nil {
		line, err := readUntil(ctx, read)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return exitError, err
		}
		if s.typed && len(line) >= longestTypedLine {
			s.fail(exitError, errors.New("the line is too long for a terminal; give it as an argument, or through a pipe"))
			continue
		}
		for part := range strings.SplitSeq(line, "\r") { // some editors end a line so
			s.obey(ctx, strings.TrimSpace(part))
		}
	}
	if s.typed {
		s.con.notef("") // ends the line of the last prompt
		return exitOK, nil
	}
	return s.worst, nil
}

func (s *evalSession) greet() {
	var nodes []string
	for number, name := range s.run.Machine.Graph.Names {
		node := fmt.Sprintf("node(%d)", number)
		if name != strconv.Itoa(number) {
			node += " is " + text.Printable(name)
		}
		nodes = append(nodes, node)
	}
	s.con.notef("The nodes: %s.", strings.Join(nodes, ", "))
	if len(s.run.Steps) > 0 {
		s.sayStep()
	}
	s.con.notef("Type an expression, or Ctrl-D to leave.")
}

func (s *evalSession) obey(ctx context.Context, line string) {
	if line == "" || strings.HasPrefix(line, "#") {
		return
	}
	if !strings.HasPrefix(line, ":") {
		s.answer(ctx, line)
		return
	}
	step, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(line, ":step")))
	if err != nil {
		s.fail(exitError, errors.New("the one command is :step K, where K is a number; Ctrl-D leaves"))
		return
	}
	if err := s.goTo(step); err != nil {
		s.fail(exitError, err)
	} else if s.typed {
		s.sayStep()
	}
}

func (s *evalSession) sayStep() {
	s.con.notef("This is the state after step %d of %d, and :step K goes to another.", s.step, len(s.run.Steps))
}

// readUntil reads a line, unless the context ends first. A read cannot be interrupted, so it is left behind.
func readUntil(ctx context.Context, read func() (string, error)) (string, error) {
	if ctx.Err() != nil {
		return "", context.Cause(ctx)
	}
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = read()
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// plainLines gives each line as soon as it has come, since whoever wrote it may be waiting for the answer.
func plainLines(input io.Reader) func() (string, error) {
	var lines *bufio.Scanner
	return func() (string, error) {
		if lines == nil {
			decoded, err := decodedIfMarked(input)
			if err != nil {
				return "", err
			}
			lines = bufio.NewScanner(decoded)
			lines.Buffer(nil, syntax.MaxFileSize)
		}
		switch {
		case lines.Scan():
			return lines.Text(), nil
		case errors.Is(lines.Err(), bufio.ErrTooLong):
			return "", text.TooLarge("a line of standard input", syntax.MaxFileSize)
		}
		return "", cmp.Or(lines.Err(), io.EOF)
	}
}

// decodedIfMarked decodes only what may start with a byte order mark, and so is a file. A decoder holds the end of a line
// back until it has seen what follows. Each expression is decoded by itself in any case.
func decodedIfMarked(input io.Reader) (io.Reader, error) {
	const firstBytesOfMarks = "\xef\xfe\xff"
	buffered := bufio.NewReader(input)
	first, err := buffered.Peek(1)
	if err == nil && strings.IndexByte(firstBytesOfMarks, first[0]) >= 0 {
		return text.NewReader(buffered), nil
	}
	return buffered, err
}

func prompted(w io.Writer, read func() (string, error)) func() (string, error) {
	return func() (string, error) {
		_, _ = io.WriteString(w, prompt) // the answers do not depend on it
		return read()
	}
}

// editedLines lets the user edit a line and recall earlier ones. The terminal is raw only meanwhile, so that Ctrl-C
// can stop a slow expression.
func editedLines() func() (string, error) {
	editor := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, prompt)
	input := int(os.Stdin.Fd())
	return func() (string, error) {
		before, err := term.MakeRaw(input)
		if err != nil {
			return "", err
		}
		if width, height, err := term.GetSize(input); err == nil && width > 0 {
			_ = editor.SetSize(width, height) // it fails only to redraw a line, and there is none yet
		}
		line, err := editor.ReadLine()
		return line, cmp.Or(term.Restore(input, before), err)
	}
}
