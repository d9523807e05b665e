package lsp

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/cespare/xxhash/v2"
	"go.lsp.dev/uri"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
)

// place is a stretch of a file, in a form that is equal in every analysis that reads the file.
type place struct {
	fileID
	start, end int
}

// fileID is the same for a file under each of its names.
type fileID struct {
	name    string
	bundled bool
}

// realPaths remembers where paths lead once their links are followed. It is kept for one message of the editor.
type realPaths map[string]string

func (known realPaths) realPath(path string) string {
	if known[path] == "" {
		known[path] = followLinks(path)
	}
	return known[path]
}

// followLinks also takes a file that has not been saved yet.
func followLinks(path string) string {
	path = absolute(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
}

func absolute(path string) string {
	if whole, err := filepath.Abs(path); err == nil {
		return whole
	}
	return filepath.Clean(path)
}

func (known realPaths) idOf(file *ir.File) fileID {
	if file.Bundled {
		return fileID{file.Name, true}
	}
	return fileID{known.realPath(file.Name), false}
}

func (known realPaths) placeOf(span ir.Span) place {
	return place{known.idOf(span.File), span.Start, span.End}
}

// reads reports whether a spec extends or implements the file, or is that file.
func (known realPaths) reads(analysis *resolve.Analysis, path string) bool {
	wanted := fileID{known.realPath(path), false}
	return slices.ContainsFunc(analysis.Sources, func(file *ir.File) bool { return known.idOf(file) == wanted })
}

// isSnapshot reports whether an address shows a file as it once was, as git:/specs/a.ioa?HEAD does beside a diff.
func isSnapshot(address uri.URI) bool { return !address.IsFile() && address.Scheme() != "untitled" }

// pathOf names a document. A snapshot stays in its file's folder, to find what it extends, but is not taken for the file.
func pathOf(address uri.URI) string {
	path := filepath.Clean(address.FsPath())
	if isSnapshot(address) {
		return fmt.Sprintf("%s@%x", path, xxhash.Sum64String(string(address)))
	}
	return path
}
