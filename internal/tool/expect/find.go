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
	seen := map[string]bool{}
	for _, path := range paths {
		names, err := specsAt(path)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if clean := filepath.Clean(name); !seen[clean] {
				seen[clean] = true
				found = append(found, name)
			}
		}
	}
	return found, nil
}

func specsAt(path string) ([]string, error) {
	if !isFolder(path) {
		return []string{path}, nil
	}
	var w folderWalk
	if err := w.enter(path); err != nil {
		return nil, err
	}
	if len(w.specs) == 0 {
		return nil, fmt.Errorf("found no spec (.ioa file) under %s", path)
	}
	return w.specs, nil
}

// folderWalk follows links, which filepath.WalkDir does not, and enters no folder twice.
type folderWalk struct {
	entered []fs.FileInfo
	specs   []string
}

func (w *folderWalk) enter(dir string) error {
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(w.entered, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
		return nil
	}
	w.entered = append(w.entered, info)
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		switch {
		case strings.HasPrefix(entry.Name(), "."):
		case isFolder(path):
			if err := w.enter(path); err != nil {
				return err
			}
		case strings.EqualFold(filepath.Ext(path), ".ioa"):
			w.specs = append(w.specs, path)
		}
	}
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
