package resolve

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/specs"
)

// opener finds the file that another one extends or implements.
type opener func(from *ir.File, target string) (*ir.File, error)

func openBase(from *ir.File, target string) (*ir.File, error) {
	name, isPath := strings.CutSuffix(target, extension)
	switch {
	case !isPath:
		return openBundled(name)
	case from.Bundled:
		return openBundled(path.Join(path.Dir(from.Name), name))
	case filepath.IsAbs(target):
		return openNamed("", target)
	}
	return openNamed(filepath.Dir(from.Name), target)
}

// openNamed opens a file whose name stood in a spec. Decoding the spec composed the name's accents, while a file that
// comes from a Mac often has them decomposed.
func openNamed(folder, name string) (*ir.File, error) {
	file, err := openFile(filepath.Join(folder, name))
	if errors.Is(err, fs.ErrNotExist) {
		return openFile(spelledAsOnDisk(folder, name))
	}
	return file, err
}

// spelledAsOnDisk joins a path, and decomposes each of its parts that exists only in that form.
func spelledAsOnDisk(folder, name string) string {
	parent, last := filepath.Split(filepath.Clean(name))
	if last == "" {
		return filepath.Join(folder, name)
	}
	if parent != "" {
		folder = spelledAsOnDisk(folder, parent)
	}
	composed := filepath.Join(folder, last)
	decomposed := filepath.Join(folder, norm.NFD.String(last))
	if !exists(composed) && exists(decomposed) {
		return decomposed
	}
	return composed
}

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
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

// parseChain parses a file and those that it extends, and reports whether it found them all.
func (c *checker) parseChain(source *ir.File) bool {
	skimmed, complete := c.skimChain(source)
	c.firstLanguage = !slices.ContainsFunc(skimmed, usesLaterDeclarations)
	for level, file := range skimmed {
		hiders := skimmed[level:]
		if c.firstLanguage {
			hiders = skimmed
		}
		c.files = append(c.files, syntax.Parse(file.Source, syntax.Hiding(hiders), &c.errors))
	}
	return complete
}

// skimChain finds the files of a spec, which must all be known before any can be parsed.
func (c *checker) skimChain(source *ir.File) (files []*syntax.File, complete bool) {
	for {
		file := syntax.Skim(source)
		files = append(files, file)
		c.spec.Files = append(c.spec.Files, source)
		at := slices.IndexFunc(file.Decls, func(d *syntax.Decl) bool { return d.Keyword == "extends" })
		if at < 0 {
			return files, !file.Skipped["extends"]
		}
		target := file.Decls[at].Name
		base, err := c.open(source, target.Text)
		switch {
		case err != nil:
			c.errors.Add(target.Span, "%v", err)
		case slices.ContainsFunc(c.spec.Files, func(seen *ir.File) bool { return sameFile(seen, base) }):
			c.errors.Add(target.Span, "a cycle of `extends`: %s is, or extends, this file", base.Name)
		case len(files) > maxExtends:
			c.errors.Add(target.Span, "`extends` goes more than %d files deep", maxExtends)
		default:
			source = base
			continue
		}
		return files, false
	}
}

func sameFile(a, b *ir.File) bool {
	return a.Bundled == b.Bundled && filepath.Clean(a.Name) == filepath.Clean(b.Name) && a.Text == b.Text
}

// laterKeywords start the declarations that the first version of the language did not have.
var laterKeywords = []string{
	"channel", "crashes", "discard", "event", "fairness", "implements", "init", "initially", "restart", "role", "temporal", "type",
}

func usesLaterDeclarations(file *syntax.File) bool {
	return slices.ContainsFunc(file.Decls, func(d *syntax.Decl) bool {
		return d.Global || d.Volatile || slices.Contains(laterKeywords, d.Keyword)
	})
}
