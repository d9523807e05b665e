// Package outfile is the one way in which the program writes a file. A failure or a signal never leaves half of one,
// and no output takes the place of an input.
package outfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// New files and folders allow all that the umask does.
const (
	fileMode   = 0o666
	folderMode = 0o777
)

// Write replaces the file at path with all that render writes, or leaves it as it was. It follows symbolic links,
// even to a file that is still to be made. A device, a pipe or an open descriptor such as /dev/stdout is written to,
// and not replaced.
func Write(path string, render func(io.Writer) error) error {
	return deliver(path, render, replaceFile)
}

// Append is Write for a file that others have written to before: it adds to the end.
func Append(path string, render func(io.Writer) error) error {
	return deliver(path, render, appendToFile)
}

// deliver renders the whole content before it touches the destination. toFile stores it in a plain file.
func deliver(path string, render func(io.Writer) error, toFile func(path string, content []byte) error) error {
	var content bytes.Buffer
	if err := render(&content); err != nil {
		return err
	}
	to, err := locate(path)
	if err != nil {
		return cannotWrite(path, err)
	}
	switch to.kind {
	case plainFile:
		err = toFile(to.path, content.Bytes())
	case device:
		err = appendToFile(to.path, content.Bytes())
	case openDescriptor:
		err = writeToDescriptor(to.descriptor, content.Bytes())
	}
	return cannotWrite(path, err)
}

func appendToFile(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, fileMode)
	if err != nil {
		return err
	}
	return writeAndClose(file, content)
}

func writeAndClose(file *os.File, content []byte) error {
	_, err := file.Write(content)
	return errors.Join(err, file.Close())
}

// CheckWritable fails if Write would, as far as can be told without writing. It saves a long run from a typing slip.
func CheckWritable(path string) error {
	to, err := locate(path)
	if err == nil && to.kind == plainFile {
		err = probe(filepath.Dir(to.path))
	}
	return cannotWrite(path, err)
}

// MakeDir creates a folder if it is missing, and checks that files can be made in it.
func MakeDir(dir string) error {
	target, err := followLinks(dir)
	if err != nil {
		target = dir // its parents are still to be made
	}
	err = os.MkdirAll(target, folderMode)
	if err == nil {
		err = probe(target)
	}
	return cannotWrite("in "+dir, err)
}

// probe makes a file in the folder, and removes it again.
func probe(dir string) error {
	file, err := os.CreateTemp(dir, ".arrowcheck")
	if err != nil {
		return err
	}
	return errors.Join(file.Close(), os.Remove(file.Name()))
}

// cannotWrite words an error, if there is one, without the name of the operation or of a temporary file.
func cannotWrite(where string, err error) error {
	if err == nil {
		return nil
	}
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathError.Err
	} else if linkError, ok := errors.AsType[*os.LinkError](err); ok {
		err = linkError.Err
	}
	return fmt.Errorf("cannot write %s: %w", where, err)
}
