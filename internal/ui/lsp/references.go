package lsp

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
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

// family is the specs that can speak of the names in one: those that it extends, and all that extend one of these.
// Each is analysed by itself, since a variant does not look at the declarations that it replaces.
type family []*resolve.Analysis

func (s *server) familyOf(d *document) family {
	var members family
	var ancestors []string
	for _, file := range d.analysis.Files {
		if file.Source.Bundled {
			members = append(members, resolve.Analyze(file.Source, s.unsaved))
		} else {
			ancestors = append(ancestors, idOf(file.Source).name)
		}
	}
	for _, path := range s.specPaths(d, ancestors) {
		content, isOpen := s.unsaved(path)
		if !isOpen {
			content, _ = text.ReadFile(path, syntax.MaxFileSize) // what cannot be read mentions nothing
		}
		isAncestor := slices.Contains(ancestors, path)
		if !isAncestor && !strings.Contains(content, "extends") {
			continue
		}
		analysis := analyze(path, content, s.unsaved)
		if slices.ContainsFunc(ancestors, func(ancestor string) bool { return reads(analysis, ancestor) }) {
			members = append(members, analysis)
		}
	}
	return members
}

// specPaths lists the given files, the open ones, and the specs in the workspace and in a document's folder.
func (s *server) specPaths(d *document, given []string) []string {
	paths := slices.Clone(given)
	for _, other := range s.open {
		paths = append(paths, other.path)
	}
	searched := 0
	for _, folder := range append([]string{filepath.Dir(d.path)}, s.folders...) {
		_ = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
			searched++
			switch {
			case searched > maxSearchedEntries:
				return fs.SkipAll
			case err != nil, entry.IsDir() && path != folder && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules"):
				return fs.SkipDir
			case entry.Type().IsRegular() && strings.EqualFold(filepath.Ext(path), ".ioa"):
				paths = append(paths, path)
			}
			return nil
		})
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// namesOf finds every name that means what is declared at a place. A declaration and those that replace it count as one.
func (f family) namesOf(declared place) (names []ir.Span, declarations map[place]bool) {
	declarations = map[place]bool{declared: true}
	found := map[place]ir.Span{}
	for known := 0; known < len(declarations); {
		known = len(declarations)
		for _, analysis := range f {
			for _, mention := range analysis.Mentions {
				places := mention.Meaning().Places
				if !slices.ContainsFunc(places, func(span ir.Span) bool { return declarations[placeOf(span)] }) {
					continue
				}
				found[placeOf(mention.Name.Span)] = mention.Name.Span
				for _, span := range places {
					declarations[placeOf(span)] = true
					found[placeOf(span)] = span
				}
			}
		}
	}
	return slices.SortedFunc(maps.Values(found), func(a, b ir.Span) int {
		return cmp.Or(strings.Compare(idOf(a.File).name, idOf(b.File).name), a.Start-b.Start)
	}), declarations
}

func (s *server) References(_ context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	d, mention, err := s.mentionAt(params.TextDocumentPositionParams)
	if mention == nil {
		return nil, err
	}
	names, declarations := s.familyOf(d).namesOf(placeOf(mention.Meaning().Places[0]))
	locator := s.newLocator()
	var locations []protocol.Location
	for _, name := range names {
		if declarations[placeOf(name)] && !params.Context.IncludeDeclaration {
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
