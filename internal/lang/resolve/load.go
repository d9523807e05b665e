// Package resolve turns spec files into a checked ir.Spec: it merges inherited declarations, binds names,
// checks types, and enforces that rules are local and that ghosts stay ghosts.
//
// Faults in a spec come back as a syntax.Errors; a file that cannot be read gives a plain error.
package resolve

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/specs"
)

const extension = ".ioa"

// Load reads a bundled spec or, if there is none of that name, a file.
func Load(nameOrPath string) (*ir.Spec, error) {
	file, err := Open(nameOrPath)
	if err != nil {
		return nil, err
	}
	return build(file, openBase)
}

// Open reads the text of a bundled spec or a file, without checking it.
func Open(nameOrPath string) (*ir.File, error) {
	if file, err := openBundled(nameOrPath); err == nil {
		return file, nil
	}
	file, err := openFile(nameOrPath)
	if errors.Is(err, fs.ErrNotExist) {
		hint := syntax.DidYouMean(nameOrPath, specs.Names())
		return nil, fmt.Errorf("%q is neither a bundled spec nor a file%s", nameOrPath, hint)
	}
	return file, err
}

// Parse reads a spec from memory. Errors call it name, and a path after extends is relative to name's folder.
func Parse(name string, source []byte) (*ir.Spec, error) {
	if len(source) > syntax.MaxFileSize {
		return nil, text.TooLarge(name, syntax.MaxFileSize)
	}
	content, err := text.Decode(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return build(&ir.File{Name: name, Text: content}, openBase)
}

// Source is Parse for a spec that needs no name.
func Source(source string) (*ir.Spec, error) { return Parse("spec"+extension, []byte(source)) }

// FromFiles rebuilds a spec from its Files, and reads nothing else.
func FromFiles(files []*ir.File) (*ir.Spec, error) {
	if len(files) == 0 || slices.Contains(files, nil) {
		return nil, errors.New("the text of the spec is missing")
	}
	for _, file := range files {
		if len(file.Text) > syntax.MaxFileSize {
			return nil, text.TooLarge(file.Name, syntax.MaxFileSize)
		}
	}
	return build(files[0], func(from *ir.File, target string) (*ir.File, error) {
		if next := slices.Index(files, from) + 1; next < len(files) {
			return files[next], nil
		}
		return nil, fmt.Errorf("the text of %q is missing", target)
	})
}

// opener finds the file that another one extends.
type opener func(from *ir.File, target string) (*ir.File, error)

func openBase(from *ir.File, target string) (*ir.File, error) {
	name, isPath := strings.CutSuffix(target, extension)
	switch {
	case !isPath:
		return openBundled(name)
	case from.Bundled:
		return openBundled(path.Join(path.Dir(from.Name), name))
	case filepath.IsAbs(target):
		return openFile(target)
	}
	return openFile(filepath.Join(filepath.Dir(from.Name), target))
}

func openBundled(name string) (*ir.File, error) {
	source, found := specs.Source(name)
	if !found {
		hint := syntax.DidYouMean(name, specs.Names())
		if hint == "" {
			hint = "; the path of a file must end in " + extension
		}
		return nil, fmt.Errorf("no bundled spec is called %q%s", name, hint)
	}
	content, err := text.Decode([]byte(source))
	return &ir.File{Name: name, Bundled: true, Text: content}, err
}

func openFile(name string) (*ir.File, error) {
	content, err := text.ReadFile(name, syntax.MaxFileSize)
	if err != nil {
		return nil, err
	}
	return &ir.File{Name: name, Text: content}, nil
}

func build(source *ir.File, open opener) (*ir.Spec, error) {
	c := newChecker()
	if c.parseChain(source, open) {
		c.check()
	}
	if len(c.errors) == 0 {
		return c.spec, nil
	}
	slices.SortStableFunc(c.errors, func(a, b *syntax.Error) int {
		if a.Span.File != b.Span.File {
			return c.level(a.Span) - c.level(b.Span)
		}
		return a.Span.Start - b.Span.Start
	})
	return nil, c.errors
}

// parseChain parses a file and those that it extends, and reports whether it found them all.
func (c *checker) parseChain(source *ir.File, open opener) bool {
	for {
		file := syntax.Parse(source, &c.errors)
		c.files, c.spec.Files = append(c.files, file), append(c.spec.Files, source)
		at := slices.IndexFunc(file.Decls, func(d *syntax.Decl) bool { return d.Keyword == "extends" })
		if at < 0 {
			return !file.Skipped["extends"]
		}
		target := file.Decls[at].Name
		base, err := open(source, target.Text)
		switch {
		case err != nil:
			c.errors.Add(target.Span, "%v", err)
		case slices.ContainsFunc(c.spec.Files, func(seen *ir.File) bool { return sameFile(seen, base) }):
			c.errors.Add(target.Span, "a cycle of `extends`: %s is, or extends, this file", base.Name)
		case len(c.files) > maxExtends:
			c.errors.Add(target.Span, "`extends` goes more than %d files deep", maxExtends)
		default:
			source = base
			continue
		}
		return false
	}
}

func sameFile(a, b *ir.File) bool {
	return a.Bundled == b.Bundled && filepath.Clean(a.Name) == filepath.Clean(b.Name) && a.Text == b.Text
}
