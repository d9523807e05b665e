package lsp

import (
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/cespare/xxhash/v2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// locator turns spans into the editor's locations during one request, and reads each file once.
type locator struct {
	*server
	known map[fileID]editorFile
}

type editorFile struct {
	address uri.URI
	text    *editorText
}

func (s *server) newLocator() *locator { return &locator{s, map[fileID]editorFile{}} }

func (l *locator) locate(span ir.Span) (protocol.Location, error) {
	id := l.idOf(span.File)
	if l.known[id].text == nil {
		found, err := l.find(span.File)
		if err != nil {
			return protocol.Location{}, err
		}
		l.known[id] = found
	}
	return protocol.Location{URI: l.known[id].address, Range: l.known[id].text.rangeOf(span)}, nil
}

func (l *locator) find(file *ir.File) (editorFile, error) {
	if file.Bundled {
		path, err := copyOfBundled(file)
		return editorFile{uri.File(path), newEditorText(file.Text)}, err
	}
	if d := l.documentAt(file.Name); d != nil {
		return editorFile{d.address, d.text}, nil
	}
	data, err := os.ReadFile(file.Name)
	if err != nil {
		return editorFile{}, err
	}
	// An editor obeys and hides a byte order mark, but leaves accents as they are.
	content, _, err := transform.String(unicode.BOMOverride(transform.Nop), string(data))
	return editorFile{uri.File(absolute(file.Name)), newEditorText(content)}, err
}

// copyOfBundled puts a bundled spec where an editor can open it.
func copyOfBundled(file *ir.File) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	version := fmt.Sprintf("%016x", xxhash.Sum64String(file.Text))
	path := filepath.Join(cache, "arrowcheck", "bundled", version, filepath.FromSlash(file.Name)+".ioa")
	if err := outfile.MakeDir(filepath.Dir(path)); err != nil {
		return "", err
	}
	return path, outfile.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, file.Text)
		return err
	})
}
