package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// Rename refuses whatever could change the meaning of a spec.
func (s *server) Rename(ctx context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	d, mention, err := s.mentionAt(params.TextDocumentPositionParams)
	if mention == nil {
		return nil, cmp.Or(err, errors.New("there is no declared name here"))
	}
	newName := norm.NFC.String(params.NewName)
	if !syntax.IsName(newName) {
		return nil, fmt.Errorf("%q cannot be a name", newName)
	}
	f := s.familyOf(d)
	names, _ := s.namesOf(mention, f)
	if err := s.checkRenaming(f.members, names, newName); err != nil {
		return nil, err
	}
	locator := s.newLocator()
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, name := range names {
		location, err := locator.locate(name)
		if err != nil {
			return nil, err
		}
		changes[location.URI] = append(changes[location.URI], protocol.TextEdit{Range: location.Range, NewText: newName})
	}
	if !f.complete {
		err = s.client.ShowMessage(ctx, &protocol.ShowMessageParams{
			Type:    protocol.MessageTypeWarning,
			Message: fmt.Sprintf("A folder has more than %d files, so a variant that is not open may still have the old name.", maxSearchedEntries),
		})
	}
	return &protocol.WorkspaceEdit{Changes: changes}, err
}

// renamedTexts gives the new text of each file by its real path. The names are in the order of their files and places.
func (s *server) renamedTexts(names []ir.Span, newName string) (map[string]string, error) {
	byPath := map[string][]ir.Span{}
	for _, name := range names {
		if name.File.Bundled {
			return nil, fmt.Errorf("%s belongs to the bundled spec %s, which cannot change", name.Text(), name.File.Name)
		}
		path := s.realPath(name.File.Name)
		byPath[path] = append(byPath[path], name)
	}
	edited := map[string]string{}
	for path, inFile := range byPath {
		old := inFile[0].File.Text
		var content strings.Builder
		copied := 0
		for _, name := range inFile {
			if name.File.Text != old {
				return nil, fmt.Errorf("%s is open under two names, with different texts; close one", filepath.Base(path))
			}
			content.WriteString(old[copied:name.Start] + newName)
			copied = name.End
		}
		edited[path] = content.String() + old[copied:]
	}
	return edited, nil
}

// checkRenaming tries it out. Each spec that it touches must be free of errors before and after, and each name in it
// must still mean the same declaration.
func (s *server) checkRenaming(members []*resolve.Analysis, names []ir.Span, newName string) error {
	edited, err := s.renamedTexts(names, newName)
	if err != nil {
		return err
	}
	paths := slices.Collect(maps.Keys(edited))
	overlay := func(path string) (string, bool) {
		if content, found := edited[s.realPath(path)]; found {
			return content, true
		}
		return s.unsaved(path)
	}
	for _, before := range members {
		if !slices.ContainsFunc(paths, func(path string) bool { return s.reads(before, path) }) {
			continue
		}
		if len(before.Errors) > 0 {
			return fmt.Errorf("an error may hide a use of the name; fix it first: %s: %s", before.Errors[0].Span, before.Errors[0].Message)
		}
		own := before.Sources[0]
		after := analyze(own.Name, cmp.Or(edited[s.realPath(own.Name)], own.Text), overlay)
		if len(after.Errors) > 0 {
			return fmt.Errorf("that would give an error: %s: %s", after.Errors[0].Span, after.Errors[0].Message)
		}
		if !slices.Equal(bindings(before), bindings(after)) {
			return fmt.Errorf("%s means something else in %s already, or one use of the old name covers several roles", newName, filepath.Base(own.Name))
		}
		if !slices.Equal(sharedWithServices(before.Spec), sharedWithServices(after.Spec)) {
			return fmt.Errorf("%s and its service match that constant or enum value by its name", filepath.Base(own.Name))
		}
	}
	return nil
}

// bindings gives, for each mention, the first that means the same. Renaming keeps the order in which they are found.
func bindings(analysis *resolve.Analysis) []int {
	first := map[ir.Span]int{}
	var list []int
	for i, mention := range analysis.Mentions {
		declared := mention.Meaning().Places[0]
		if _, seen := first[declared]; !seen {
			first[declared] = i
		}
		list = append(list, first[declared])
	}
	return list
}

// sharedWithServices lists the constants and enum values that a spec has in common with those that it implements.
func sharedWithServices(spec *ir.Spec) (shared []string) {
	namesIn := func(spec *ir.Spec) (names []string) {
		for _, constant := range spec.Consts {
			names = append(names, constant.Name)
		}
		for _, enum := range spec.Enums {
			names = append(names, enum.Values...)
		}
		return names
	}
	ours := namesIn(spec)
	for _, property := range spec.Properties {
		if property.Service != nil {
			shared = append(shared, slices.DeleteFunc(namesIn(property.Service.Spec), func(name string) bool { return !slices.Contains(ours, name) })...)
		}
	}
	return shared
}
