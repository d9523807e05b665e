package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// covers includes the end of a span, where the cursor stands after typing it.
func covers(span ir.Span, offset int) bool { return span.Start <= offset && offset <= span.End }

// mentionAt finds the name under the cursor. It is nil if there is none, or if an error hides what it means.
func (s *server) mentionAt(at protocol.TextDocumentPositionParams) (*document, *resolve.Mention, error) {
	d, err := s.current(at.TextDocument)
	if err != nil {
		return nil, nil, err
	}
	offset := d.text.offset(at.Position)
	for i, mention := range d.analysis.Mentions {
		if d.owns(mention.Name.Span) && covers(mention.Name.Span, offset) {
			return d, &d.analysis.Mentions[i], nil
		}
	}
	return d, nil, nil
}

func (s *server) Hover(_ context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	d, mention, err := s.mentionAt(params.TextDocumentPositionParams)
	if mention == nil {
		return nil, err
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: fenced(describe(mention.Meaning()))},
		Range:    new(d.text.rangeOf(mention.Name.Span)),
	}, nil
}

// maxHoverLines is how much of a declaration a hover shows.
const maxHoverLines = 15

// describe gives a declaration as it is written, under its comment, with what the text does not say itself.
func describe(meaning *resolve.Meaning) string {
	declaration := meaning.Declaration
	if declaration == nil {
		return strings.TrimSuffix(meaning.Name+": "+meaning.Type, ": ")
	}
	lines := strings.Split(declaration.Span.Text(), "\n")
	if len(lines) > maxHoverLines {
		lines = append(lines[:maxHoverLines], "  # ...")
	}
	lines = append(commentAbove(declaration.Span), lines...)
	if meaning.Type != "" && meaning.Kind != "var" {
		lines = append(lines, "# type: "+meaning.Type)
	}
	if meaning.Role != "" {
		lines = append(lines, "# in the role "+meaning.Role)
	}
	return strings.Join(lines, "\n")
}

func commentAbove(span ir.Span) (comment []string) {
	above := strings.Split(span.File.Text[:span.Start], "\n")
	for _, line := range slices.Backward(above[:len(above)-1]) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "#") {
			break
		}
		comment = append(comment, line)
	}
	slices.Reverse(comment)
	return comment
}

// fenced makes a block of Markdown from which no text in a spec can break out.
func fenced(code string) string {
	fence := "```"
	if strings.Contains(code, fence) {
		fence = strings.Repeat("`", strings.Count(code, "`")+1)
	}
	return fmt.Sprintf("%sioa\n%s\n%[1]s", fence, code)
}

// Definition leads from a use to its declaration, from a declaration to the inherited one that it replaces, and from the
// name after extends or implements to that file.
func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	d, mention, err := s.mentionAt(params.TextDocumentPositionParams)
	if err != nil {
		return nil, err
	}
	target := ir.Span{File: d.fileNamedAt(d.text.offset(params.Position))}
	if mention != nil {
		places := mention.Meaning().Places
		target = places[0]
		if len(places) > 1 && target == mention.Name.Span {
			target = places[1]
		}
	}
	if target.File == nil {
		return nil, nil
	}
	location, err := s.newLocator().locate(target)
	return &location, err
}

func (d *document) fileNamedAt(offset int) *ir.File {
	files := d.analysis.Files
	spec := d.analysis.Spec
	for _, declaration := range files[0].Decls {
		switch {
		case declaration.Keyword == "extends" && covers(declaration.Name.Span, offset) && len(files) > 1:
			return files[1].Source
		case declaration.Keyword == string(ir.Implements) && covers(declaration.Target.Span, offset) && spec != nil:
			return spec.Property(declaration.Name.Text).Service.Spec.Files[0]
		}
	}
	return nil
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	d, err := s.document(params.TextDocument)
	if err != nil {
		return nil, err
	}
	return protocol.DocumentSymbolSlice(d.outline(d.analysis.Files[0].Decls)), nil
}

func (d *document) outline(declarations []*syntax.Decl) []protocol.DocumentSymbol {
	symbols := []protocol.DocumentSymbol{}
	for _, declaration := range declarations {
		icons, listed := iconsOf(declaration.Keyword)
		if !listed {
			continue
		}
		symbols = append(symbols, protocol.DocumentSymbol{
			Name:           declaration.Name.Text,
			Detail:         new(declaration.Keyword),
			Kind:           icons.outline,
			Range:          d.text.rangeOf(declaration.Span),
			SelectionRange: d.text.rangeOf(declaration.Name.Span),
			Children:       d.outline(declaration.Members),
		})
	}
	return symbols
}
