// Package outfile writes files so that a failure or a signal never leaves half of one.
package outfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/natefinch/atomic"
)

// Write replaces the file at path with all that render writes, or leaves it as it was.
func Write(path string, render func(io.Writer) error) error {
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	if err := replace(path, &content); err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

func replace(path string, content *bytes.Buffer) error {
	info, err := os.Stat(path)
	isNew := errors.Is(err, fs.ErrNotExist)
	switch {
	case isNew:
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		// A rename would put a file in the place of a device or a pipe.
		return os.WriteFile(path, content.Bytes(), 0o644)
	default:
		// Likewise in the place of a link.
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
	}
	if err := atomic.WriteFile(path, content); err != nil || !isNew {
		return err
	}
	return os.Chmod(path, 0o644) // temporary files are private
}

// CheckWritable fails if Write would, as far as can be told without writing. It saves a long run from a typing slip.
func CheckWritable(path string) error {
	info, err := os.Stat(path)
	switch {
	case err == nil && info.IsDir():
		err = errors.New("it is a folder")
	case err == nil && !info.Mode().IsRegular():
	default:
		err = probe(filepath.Dir(path))
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, cause(err))
	}
	return nil
}

// MakeDir creates a folder if it is missing, and checks that files can be made in it.
func MakeDir(dir string) error {
	err := os.MkdirAll(dir, 0o755)
	if err == nil {
		err = probe(dir)
	}
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", dir, cause(err))
	}
	return nil
}

func probe(dir string) error {
	file, err := os.CreateTemp(dir, ".arrowcheck")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// cause drops the name of the operation and of the temporary file.
func cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
