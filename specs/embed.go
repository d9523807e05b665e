// Package specs holds the bundled specs.
package specs

import (
	"embed"
	"io/fs"
	"slices"
	"strings"
)

const extension = ".ioa"

//go:embed *.ioa */*.ioa
var files embed.FS

// Names lists the bundled specs in order. One in a subfolder has a name such as "folder/spec".
func Names() []string {
	var names []string
	// Walking embedded files cannot fail.
	_ = fs.WalkDir(files, ".", func(path string, _ fs.DirEntry, _ error) error {
		if name, isSpec := strings.CutSuffix(path, extension); isSpec {
			names = append(names, name)
		}
		return nil
	})
	slices.Sort(names)
	return names
}

// Source returns the text of a bundled spec, and whether there is one of that name.
func Source(name string) (string, bool) {
	source, err := files.ReadFile(name + extension)
	return string(source), err == nil
}
