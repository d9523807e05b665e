package expect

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
		if isFolder(path) {
			var err error
			if names, err = specsUnder(path, new([]fs.FileInfo)); err != nil {
				return nil, err
			} else if len(names) == 0 {
				return nil, fmt.Errorf("found no spec (.ioa file) under %s", path)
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

// specsUnder follows links, but enters no folder twice.
func specsUnder(dir string, entered *[]fs.FileInfo) (names []string, err error) {
	info, err := os.Stat(dir)
	if err != nil || slices.ContainsFunc(*entered, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil, err
	}
	*entered = append(*entered, info)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		switch path := filepath.Join(dir, entry.Name()); {
		case strings.HasPrefix(entry.Name(), "."):
		case isFolder(path):
			below, err := specsUnder(path, entered)
			if err != nil {
				return nil, err
			}
			names = append(names, below...)
		case strings.EqualFold(filepath.Ext(path), ".ioa"):
			names = append(names, path)
		}
	}
	return names, nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
