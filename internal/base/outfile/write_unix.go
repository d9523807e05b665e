//go:build unix

package outfile

import (
	"os"
	"path/filepath"
	"syscall"

	"github.com/google/renameio/v2"
)

// replaceFile keeps the permissions of a file that exists. The temporary file is made beside it,
// so that it gets the folder's group.
func replaceFile(path string, content []byte) error {
	return renameio.WriteFile(path, content, fileMode, renameio.WithTempDir(filepath.Dir(path)))
}

// writeToDescriptor writes through a copy, which shares the descriptor's place in the file. Opening it anew would not.
func writeToDescriptor(descriptor int, content []byte) error {
	duplicate, err := syscall.Dup(descriptor)
	if err != nil {
		return err
	}
	return writeAndClose(os.NewFile(uintptr(duplicate), ""), content)
}
