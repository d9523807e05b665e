package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

// checkCommand checks one property. Its argument is a checkRequest.
const checkCommand = "arrowcheck.check"

type checkRequest struct {
	URI      uri.URI `json:"uri"`
	Property string  `json:"property"`
}

// The limits of a check in the editor.
const (
	smallSize   = 3
	checkStates = 2_000_000
	checkMemory = 512 << 20
	checkTime   = 30 * time.Second
)

var errOutOfTime = fmt.Errorf("the editor's limit of %v passed", checkTime)

// properties lists the document's own, if it has no errors.
func (d *document) properties() []*syntax.Decl {
	if d.analysis.Spec == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.analysis.Files[0].Decls), func(declaration *syntax.Decl) bool { return !isProperty(declaration.Keyword) })
}

func (d *document) commandFor(property *syntax.Decl) protocol.Command {
	argument, _ := json.Marshal(checkRequest{d.address, property.Name.Text}) // two strings always have a JSON form
	return protocol.Command{Title: "Check " + property.Name.Text, Command: checkCommand, Arguments: []protocol.LSPAny{argument}}
}

func (s *server) CodeLens(_ context.Context, params *protocol.CodeLensParams) ([]protocol.CodeLens, error) {
	d, err := s.document(params.TextDocument)
	if err != nil {
		return nil, err
	}
	var lenses []protocol.CodeLens
	for _, property := range d.properties() {
		lenses = append(lenses, protocol.CodeLens{Range: d.text.rangeOf(property.Name.Span), Command: d.commandFor(property)})
	}
	return lenses, nil
}

func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
	d, err := s.document(params.TextDocument)
	if err != nil {
		return nil, err
	}
	var actions []protocol.CommandOrCodeAction
	for _, property := range d.properties() {
		if at := d.text.rangeOf(property.Span); at.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= at.End.Line {
			actions = append(actions, new(d.commandFor(property)))
		}
	}
	return actions, nil
}

// ExecuteCommand starts a check. Its verdict comes as a diagnostic, unless the spec has changed by then.
func (s *server) ExecuteCommand(_ context.Context, params *protocol.ExecuteCommandParams) (protocol.LSPAny, error) {
	var request checkRequest
	if params.Command != checkCommand || len(params.Arguments) != 1 || json.Unmarshal(params.Arguments[0], &request) != nil {
		return nil, errors.New("the one command is " + checkCommand + ", with an object that has a uri and a property")
	}
	d, err := s.current(protocol.TextDocumentIdentifier{URI: request.URI})
	if err != nil {
		return nil, err
	}
	properties := d.properties()
	at := slices.IndexFunc(properties, func(property *syntax.Decl) bool { return property.Name.Text == request.Property })
	if at < 0 {
		return nil, fmt.Errorf("the spec has errors, or no property %q", request.Property)
	}
	return protocol.LSPAny("null"), s.startCheck(d, properties[at].Name)
}

const checking = "checking..."

func (s *server) startCheck(d *document, name syntax.Word) error {
	if d.verdicts[name.Text].Message == protocol.String(checking) {
		return nil
	}
	at := d.text.rangeOf(name.Span)
	ctx := d.checks
	spec := d.analysis.Spec
	go func() {
		severity, message := verdictOn(ctx, spec, name.Text)
		s.mutex.Lock()
		defer s.mutex.Unlock()
		if ctx.Err() == nil {
			d.verdicts[name.Text] = diagnostic(at, severity, message)
			_ = s.publish(d) // it fails only if the editor has gone
		}
	}()
	d.verdicts[name.Text] = diagnostic(at, protocol.DiagnosticSeverityHint, checking)
	return s.publish(d)
}

// verdictOn gives the last line of a report on one property, which says how far the verdict reaches.
func verdictOn(ctx context.Context, spec *ir.Spec, property string) (protocol.DiagnosticSeverity, string) {
	ctx, cancel := context.WithTimeoutCause(ctx, checkTime, errOutOfTime)
	defer cancel()
	report, err := decide(ctx, spec, property)
	if err != nil {
		return protocol.DiagnosticSeverityError, err.Error()
	}
	message := strings.ReplaceAll(report.String(), spec.Files[0].Name, spec.Name)
	if result := report.Property(property); report.Verdict == invariants.Violated && result != nil && result.Reason != "" {
		message += "; " + result.Reason
	}
	for _, warning := range report.Warnings {
		message += "; warning: " + warning.Message
	}
	switch {
	case report.Verdict == invariants.Violated:
		return protocol.DiagnosticSeverityError, message
	case report.Verdict == invariants.Holds && len(report.Warnings) == 0:
		return protocol.DiagnosticSeverityInformation, message
	}
	return protocol.DiagnosticSeverityWarning, message
}

func decide(ctx context.Context, spec *ir.Spec, property string) (*invariants.Report, error) {
	options := invariants.Options{Properties: []string{property}, MaxStates: checkStates, MaxMemory: checkMemory}
	kind := spec.Property(property).Kind
	if !spec.SizedByRoles && kind != ir.Reachable { // whose witness may need the largest size
		options.MinNodes = spec.MinNodes
		options.MaxNodes = min(spec.MaxNodes, max(spec.MinNodes, smallSize))
	}
	sealed := (*model.Spec)(ir.Seal(spec))
	if kind == ir.Proof {
		return invariants.Prove(ctx, sealed, invariants.ProofOptions{Options: options})
	}
	return invariants.Check(ctx, sealed, options)
}
