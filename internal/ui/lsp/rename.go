package lsp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// Rename refuses whatever could change the meaning of a spec.
func (s *server) Rename(_ context.Context, params *protocol.RenameParams) (*protocol.WorkspaceEdit, error) {
	d, mention, err := s.mentionAt(params.TextDocumentPositionParams)
	if mention == nil {
		return nil, cmp.Or(err, errors.New("there is no declared name here"))
	}
	newName := norm.NFC.String(params.NewName)
	if !syntax.IsName(newName) {
		return nil, fmt.Errorf("%q cannot be a name", newName)
	}
	members := s.familyOf(d)
	names, _ := members.namesOf(placeOf(mention.Meaning().Places[0]))
	if err := s.checkRenaming(members, names, newName); err != nil {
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
	return &protocol.WorkspaceEdit{Changes: changes}, nil
}

// checkRenaming tries it out. Each spec that it touches must be free of errors before and after, and each name in it
// must still mean the same declaration.
func (s *server) checkRenaming(members family, names []ir.Span, newName string) error {
	edited := map[string]string{}
	for _, name := range slices.Backward(names) {
		if name.File.Bundled {
			return fmt.Errorf("%s belongs to the bundled spec %s, which cannot change", name.Text(), name.File.Name)
		}
		path := idOf(name.File).name
		content := cmp.Or(edited[path], name.File.Text)
		edited[path] = content[:name.Start] + newName + content[name.End:]
	}
	overlay := func(path string) (string, bool) {
		if content, found := edited[filepath.Clean(path)]; found {
			return content, true
		}
		return s.unsaved(path)
	}
	for _, before := range members {
		if !slices.ContainsFunc(names, func(name ir.Span) bool { return reads(before, idOf(name.File).name) }) {
			continue
		}
		if len(before.Errors) > 0 {
			return fmt.Errorf("an error may hide a use of the name; fix it first: %s: %s", before.Errors[0].Span, before.Errors[0].Message)
		}
		own := before.Sources[0]
		after := analyze(own.Name, cmp.Or(edited[own.Name], own.Text), overlay)
		if len(after.Errors) > 0 {
			return fmt.Errorf("that would give an error: %s: %s", after.Errors[0].Span, after.Errors[0].Message)
		}
		if !slices.Equal(bindings(before), bindings(after)) {
			return fmt.Errorf("%s means something else in %s already", newName, filepath.Base(own.Name))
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
