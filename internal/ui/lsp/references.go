package lsp

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// maxSearchedEntries limits the search of a workspace for variants, which may be a whole home folder.
const maxSearchedEntries = 50_000

// family is the specs that depend on the names in one: those that it extends, and all that extend or implement one of
// these. Each is analysed by itself, since a variant does not look at the declarations that it replaces.
type family struct {
	members  []*resolve.Analysis
	complete bool // no folder was too large to search
}

func (s *server) familyOf(d *document) family {
	var f family
	var ancestors []string
	for _, file := range d.analysis.Files {
		if file.Source.Bundled {
			f.members = append(f.members, resolve.Analyze(file.Source, s.unsaved))
		} else {
			ancestors = append(ancestors, filepath.Clean(file.Source.Name))
		}
	}
	var paths []string
	paths, f.complete = s.specPaths(d)
	paths = append(paths, ancestors...)
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		content, isOpen := s.unsaved(path)
		if !isOpen {
			content, _ = text.ReadFile(path, syntax.MaxFileSize) // what cannot be read mentions nothing
		}
		namesAFile := strings.Contains(content, "extends") || strings.Contains(content, "implements")
		if !namesAFile && !slices.Contains(ancestors, path) {
			continue
		}
		analysis := analyze(path, content, s.unsaved)
		if slices.ContainsFunc(ancestors, func(ancestor string) bool { return s.reads(analysis, ancestor) }) {
			f.members = append(f.members, analysis)
		}
	}
	return f
}

// specPaths lists the open files, and the specs in the workspace and in a document's folder.
func (s *server) specPaths(d *document) (paths []string, complete bool) {
	for _, other := range s.open {
		if !isSnapshot(other.address) {
			paths = append(paths, other.path)
		}
	}
	folders := slices.Clone(s.folders)
	if folder := filepath.Dir(d.path); d.address.IsFile() && folder != d.path { // Neovim calls a buffer without a name "/"
		folders = append(folders, folder)
	}
	complete = true
	for _, folder := range folders {
		found, all := specsUnder(folder)
		paths = append(paths, found...)
		complete = complete && all
	}
	return paths, complete
}

func specsUnder(folder string) (paths []string, complete bool) {
	searched := 0
	folder += string(filepath.Separator) // so that it may be a link
	_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		searched++
		switch {
		case searched > maxSearchedEntries:
			return fs.SkipAll
		case err != nil, entry.IsDir() && path != folder && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
			return fs.SkipDir
		case strings.EqualFold(filepath.Ext(path), ".ioa") && isRegular(path):
			paths = append(paths, path)
		}
		return nil
	})
	return paths, searched <= maxSearchedEntries
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// namesOf finds every name that means what is declared at a place. A declaration and those that replace it count as one.
func (s *server) namesOf(mention *resolve.Mention, f family) (names []ir.Span, declarations map[place]bool) {
	declarations = map[place]bool{s.placeOf(mention.Meaning().Places[0]): true}
	found := map[place]ir.Span{}
	for known := 0; known < len(declarations); {
		known = len(declarations)
		for _, analysis := range f.members {
			for _, other := range analysis.Mentions {
				places := other.Meaning().Places
				if !slices.ContainsFunc(places, func(span ir.Span) bool { return declarations[s.placeOf(span)] }) {
					continue
				}
				found[s.placeOf(other.Name.Span)] = other.Name.Span
				for _, span := range places {
					declarations[s.placeOf(span)] = true
					found[s.placeOf(span)] = span
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b ir.Span) int {
		return cmp.Or(strings.Compare(s.idOf(a.File).name, s.idOf(b.File).name), a.Start-b.Start)
	}), declarations
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	d, mention, err := s.mentionAt(params.TextDocumentPositionParams)
	if mention == nil {
		return nil, err
	}
	names, declarations := s.namesOf(mention, s.familyOf(d))
	locator := s.newLocator()
	var locations []protocol.Location
	for _, name := range names {
		if declarations[s.placeOf(name)] && !params.Context.IncludeDeclaration {
			continue
		}
		location, err := locator.locate(name)
		if err != nil {
			return nil, err
		}
		locations = append(locations, location)
	}
	return locations, nil
}
