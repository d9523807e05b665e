package lsp

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// document is a spec that is open in the editor.
type document struct {
	address  uri.URI
	path     string
	text     *editorText
	analysis *resolve.Analysis // of the text and of the files that it names, as they were at the last change

	// The verdicts by property are about the analysis, and go with it. So do the checks that still run.
	verdicts   map[string]protocol.Diagnostic
	checks     context.Context
	stopChecks context.CancelFunc
}

func (d *document) forgetVerdicts() {
	if d.stopChecks != nil {
		d.stopChecks()
	}
	d.verdicts = map[string]protocol.Diagnostic{}
}

func (d *document) owns(span ir.Span) bool { return span.File == d.analysis.Files[0].Source }

var errNotOpen = errors.New("the editor has not opened this file")

func (s *server) document(id protocol.TextDocumentIdentifier) (*document, error) {
	if d := s.open[id.URI]; d != nil {
		return d, nil
	}
	return nil, errNotOpen
}

// documentAt finds an open file by any of its names. If it is open under several, the given one goes first.
func (s *server) documentAt(path string) (found *document) {
	for _, d := range s.open {
		if d.path == filepath.Clean(path) {
			return d
		}
		if s.realPath(d.path) == s.realPath(path) && (found == nil || d.path < found.path) {
			found = d
		}
	}
	return found
}

// unsaved is the resolve.Overlay of the open documents.
func (s *server) unsaved(path string) (string, bool) {
	if d := s.documentAt(path); d != nil {
		return d.text.decoded, true
	}
	return "", false
}

func (s *server) setText(address uri.URI, content string) error {
	d := s.open[address]
	if d == nil {
		d = &document{address: address, path: pathOf(address)}
		s.open[address] = d
	}
	d.text = newEditorText(content)
	errs := []error{s.update(d)}
	for _, other := range s.open {
		if other != d && (other.analysis.Spec == nil || s.reads(other.analysis, d.path)) {
			errs = append(errs, s.update(other))
		}
	}
	return errors.Join(errs...)
}

func (s *server) refresh() error {
	var errs []error
	for _, d := range s.open {
		errs = append(errs, s.update(d))
	}
	return errors.Join(errs...)
}

// update analyses a document again, and tells the editor. Its verdicts stay if no text has changed.
func (s *server) update(d *document) error {
	fresh := analyze(d.path, d.text.decoded, s.unsaved)
	if d.analysis == nil || fresh.Spec == nil || !sameTexts(d.analysis, fresh) {
		d.forgetVerdicts()
		d.checks, d.stopChecks = context.WithCancel(s.ctx)
	}
	d.analysis = fresh
	return s.publish(d)
}

func sameTexts(a, b *resolve.Analysis) bool {
	return slices.EqualFunc(a.Sources, b.Sources, func(a, b *ir.File) bool { return *a == *b })
}

// current is document, updated if a file that it reads has changed on disk. Not every editor reports that.
func (s *server) current(id protocol.TextDocumentIdentifier) (*document, error) {
	d, err := s.document(id)
	if err != nil || sameTexts(d.analysis, analyze(d.path, d.text.decoded, s.unsaved)) {
		return d, err
	}
	return d, s.update(d)
}

func analyze(path, content string, unsaved resolve.Overlay) *resolve.Analysis {
	if len(content) <= syntax.MaxFileSize {
		return resolve.Analyze(&ir.File{Name: path, Text: content}, unsaved)
	}
	empty := &ir.File{Name: path}
	analysis := resolve.Analyze(empty, unsaved)
	analysis.Errors = syntax.Errors{{Span: ir.Span{File: empty}, Message: text.TooLarge(filepath.Base(path), syntax.MaxFileSize).Error()}}
	return analysis
}

func (s *server) publish(d *document) error {
	diagnostics := []protocol.Diagnostic{}
	for _, fault := range d.analysis.Errors {
		at := fault.Span
		message := fault.Message
		if !d.owns(at) {
			message = fmt.Sprintf("%s: %s", at, message)
			at = d.firstImport()
		}
		diagnostics = append(diagnostics, diagnostic(d.text.rangeOf(at), protocol.DiagnosticSeverityError, message))
	}
	for _, declaration := range d.properties() {
		if verdict, checked := d.verdicts[declaration.Name.Text]; checked {
			diagnostics = append(diagnostics, verdict)
		}
	}
	return s.client.PublishDiagnostics(s.ctx, &protocol.PublishDiagnosticsParams{URI: d.address, Diagnostics: diagnostics})
}

// firstImport is where an error in another file is shown: at the name after extends or, failing that, implements.
func (d *document) firstImport() (at ir.Span) {
	for _, declaration := range slices.Backward(d.analysis.Files[0].Decls) {
		switch declaration.Keyword {
		case "extends":
			return declaration.Name.Span
		case string(ir.Implements):
			at = declaration.Target.Span
		}
	}
	return at
}

func diagnostic(at protocol.Range, severity protocol.DiagnosticSeverity, message string) protocol.Diagnostic {
	return protocol.Diagnostic{
		Range: at, Severity: severity, Source: protocol.NewOptional("arrowcheck"), Message: protocol.String(text.Printable(message)),
	}
}
