//go:build !unix

package outfile

import (
	"bytes"
	"errors"

	"github.com/natefinch/atomic"
)

func replaceFile(path string, content []byte) error {
	return atomic.WriteFile(path, bytes.NewReader(content))
}

// writeToDescriptor is not reached, because only Unix gives descriptors a path.
func writeToDescriptor(int, []byte) error { return errors.ErrUnsupported }
