package runner

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find lists the specs that the paths name: each that is no folder as it is, and the .ioa files under each folder.
// Hidden files and folders are passed over. A folder with no spec is an error, since a gate on nothing always opens.
func Find(paths []string) ([]string, error) {
	var found []string
	for _, path := range paths {
		names := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if names, err = specsUnder(path); err != nil {
				return nil, err
			}
		}
		for _, name := range names {
			if !slices.ContainsFunc(found, func(other string) bool { return filepath.Clean(other) == filepath.Clean(name) }) {
				found = append(found, name)
			}
		}
	}
	return found, nil
}

func specsUnder(dir string) ([]string, error) {
	var names []string
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		hidden := err == nil && path != "." && strings.HasPrefix(entry.Name(), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", dir, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".ioa"):
			names = append(names, filepath.Join(dir, path))
		}
		return nil
	})
	if err == nil && len(names) == 0 {
		err = fmt.Errorf("found no spec (.ioa file) under %s", dir)
	}
	return names, err
}
