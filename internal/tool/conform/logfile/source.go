// Package logfile reads the log of an implementation, which has a JSON object on each line, in the terms of a spec.
// docs/conform.md describes the format.
//
// A log is read more than once: [Scan] finds what must be known before an instance can be chosen, and a [Decoder]
// turns the lines into entries for one set of nodes.
package logfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// maxLineBytes is the longest line of a log.
const maxLineBytes = 1 << 20

// Log is a log that can be read more than once.
type Log struct {
	Name    string
	Content *io.SectionReader
}

// Place is a line of a log, counted from 1.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Open opens a log; "-" is standard input. What comes through a pipe is kept in a temporary file until release.
func Open(ctx context.Context, path string) (log Log, release func(), err error) {
	if path == "-" {
		return adopt(ctx, "stdin", os.Stdin)
	}
	file, err := os.Open(path)
	if err != nil {
		return Log{}, nil, err
	}
	return adopt(ctx, path, file)
}

// adopt makes a log of an open file, and takes over the duty to close it.
func adopt(ctx context.Context, name string, file *os.File) (Log, func(), error) {
	release := func() { _ = file.Close() }
	info, err := file.Stat()
	if err == nil && info.Mode().IsRegular() {
		return Log{name, io.NewSectionReader(file, 0, info.Size())}, release, nil
	}
	defer release()
	if err != nil {
		return Log{}, nil, err
	}
	if info.IsDir() {
		return Log{}, nil, fmt.Errorf("%s is a folder; name the log files in it", name)
	}
	return spool(ctx, name, file)
}

func spool(ctx context.Context, name string, pipe io.Reader) (Log, func(), error) {
	file, err := os.CreateTemp("", "arrowcheck-log")
	if err != nil {
		return Log{}, nil, fmt.Errorf("cannot keep a copy of %s: %w", name, err)
	}
	_ = os.Remove(file.Name()) // where an open file can go, even a killed run leaves nothing behind
	release := func() {
		_ = file.Close()
		_ = os.Remove(file.Name())
	}
	var size int64
	copied := make(chan error, 1)
	go func() {
		var err error
		size, err = io.Copy(file, pipe)
		copied <- err
	}()
	select {
	case <-ctx.Done():
		err = context.Cause(ctx)
	case err = <-copied:
	}
	if err != nil {
		release()
		return Log{}, nil, fmt.Errorf("while reading %s: %w", name, err)
	}
	return Log{Name: name, Content: io.NewSectionReader(file, 0, size)}, release, nil
}

// Line is a line that is not blank.
type Line struct {
	Place
	text string
}

// lines reads the log from its start. An error is the last thing that it yields.
func (l Log) lines() iter.Seq2[Line, error] {
	return func(yield func(Line, error) bool) {
		source := &failureNoter{Reader: text.NewReader(io.NewSectionReader(l.Content, 0, l.Content.Size()))}
		scanner := bufio.NewScanner(source)
		scanner.Buffer(nil, maxLineBytes)
		scanner.Split(func(data []byte, atEnd bool) (int, []byte, error) {
			return splitLine(data, atEnd && !source.failed)
		})
		at := Place{l.Name, 1}
		for ; scanner.Scan(); at.Line++ {
			// Joining files leaves their byte order marks at the starts of lines.
			content := strings.TrimSpace(strings.TrimPrefix(scanner.Text(), "\uFEFF"))
			if content != "" && !yield(Line{at, content}, nil) {
				return
			}
		}
		if err := scanner.Err(); errors.Is(err, bufio.ErrTooLong) {
			yield(Line{}, fmt.Errorf("%s: the line is longer than the limit of %d MiB", at, maxLineBytes>>20))
		} else if err != nil {
			yield(Line{}, fmt.Errorf("%s: %w", at, err))
		}
	}
}

// failureNoter tells the end of a text from a failure, after which half a line must not pass for the last one.
type failureNoter struct {
	io.Reader
	failed bool
}

func (f *failureNoter) Read(p []byte) (int, error) {
	n, err := f.Reader.Read(p)
	f.failed = err != nil && !errors.Is(err, io.EOF)
	return n, err
}

// splitLine is bufio.ScanLines that also takes a lone carriage return for a line's end.
func splitLine(data []byte, atEnd bool) (advance int, token []byte, err error) {
	advance, token, err = bufio.ScanLines(data, atEnd)
	within := token
	if advance == 0 {
		within = data[:max(0, len(data)-1)] // a line feed may follow the last byte
	}
	if end := bytes.IndexByte(within, '\r'); end >= 0 {
		return end + 1, data[:end], nil
	}
	return advance, token, err
}
