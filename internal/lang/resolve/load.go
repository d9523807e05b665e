// Package resolve turns spec files into a checked ir.Spec: it merges inherited declarations, binds names,
// checks types, and enforces that rules are local and that ghosts stay ghosts.
//
// Faults in a spec come back as a syntax.Errors; a file that cannot be read gives a plain error.
package resolve

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/specs"
)

const extension = ".ioa"

// Load reads a bundled spec or a file. See namesBeforeFiles for a name that is both.
func Load(nameOrPath string) (*ir.Spec, error) {
	file, err := Open(nameOrPath)
	if err != nil {
		return nil, err
	}
	return build(file, openBase)
}

// LoadBundled reads a bundled spec, whatever files there are.
func LoadBundled(name string) (*ir.Spec, error) {
	file, err := openBundled(name)
	if err != nil {
		return nil, err
	}
	return build(file, openBase)
}

// Open reads the text of a bundled spec or a file, without checking it.
func Open(nameOrPath string) (*ir.File, error) {
	if file, err := openBundled(nameOrPath); err == nil && !yieldsToFile(nameOrPath) {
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
func Parse(name string, source []byte) (*ir.Spec, error) { return parse(name, source, openBase) }

// ParseAlone is Parse where there are no files, so the spec can extend and implement only bundled ones.
func ParseAlone(name string, source []byte) (*ir.Spec, error) {
	return parse(name, source, func(from *ir.File, target string) (*ir.File, error) {
		if !from.Bundled && strings.HasSuffix(target, extension) {
			return nil, fmt.Errorf("there are no files here; name a bundled spec, or paste the text of %q into this one", target)
		}
		return openBase(from, target)
	})
}

func parse(name string, source []byte, open opener) (*ir.Spec, error) {
	if len(source) > syntax.MaxFileSize {
		return nil, text.TooLarge(name, syntax.MaxFileSize)
	}
	content, err := text.Decode(source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return build(&ir.File{Name: name, Text: content}, open)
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
	// The files are listed in the order in which they were opened.
	rest := files[1:]
	return build(files[0], func(_ *ir.File, target string) (*ir.File, error) {
		if len(rest) == 0 {
			return nil, fmt.Errorf("the text of %q is missing", target)
		}
		next := rest[0]
		rest = rest[1:]
		return next, nil
	})
}

func build(source *ir.File, open opener) (*ir.Spec, error) {
	c := newChecker(open)
	c.load(source)
	if len(c.errors) > 0 {
		return nil, c.sortedErrors()
	}
	c.spec.Names = c
	return c.spec, nil
}

// load reads and checks a spec. The checker then holds the spec or its errors.
func (c *checker) load(source *ir.File) {
	if c.parseChain(source) {
		c.untilStopped(c.check)
		c.untilStopped(c.loadServices)
	}
}

func (c *checker) sortedErrors() syntax.Errors {
	slices.SortStableFunc(c.errors, func(a, b *syntax.Error) int {
		if a.Span.File != b.Span.File {
			return c.level(a.Span) - c.level(b.Span)
		}
		return a.Span.Start - b.Span.Start
	})
	return c.errors
}
