package lsp

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/arrowcheck/arrowcheck/internal/lang/format"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// Formatting leaves a file with a fault in its syntax alone: the diagnostics show that fault already.
func (s *server) Formatting(_ context.Context, params *protocol.DocumentFormattingParams) ([]protocol.TextEdit, error) {
	d, err := s.document(params.TextDocument)
	if err != nil || len(d.text.decoded) > syntax.MaxFileSize {
		return nil, err
	}
	result, syntaxErr := format.Source(d.analysis.Sources[0], syntax.Hiding(d.analysis.Files))
	if syntaxErr == nil && result != d.text.decoded {
		return []protocol.TextEdit{{Range: d.text.rangeOf(ir.Span{End: len(d.text.decoded)}), NewText: result}}, nil
	}
	return nil, nil
}

var (
	wordPart = `[\pL\pM\pN_]*`

	// The line before the cursor: what leads up to a word, and as much of the word as has been typed.
	typedSoFar   = regexp.MustCompile(`^(.*?)` + wordPart + `$`)
	restOfWord   = regexp.MustCompile(`^` + wordPart)
	inTextOrNote = regexp.MustCompile(`^(?:[^"#]|"(?:[^"\\]|\\.)*")*(?:#.*|"(?:[^"\\]|\\.)*)$`)
)

// endings are tried in turn after the word at the cursor, to make a half-written line one that can be parsed.
var endings = []string{
	"", " to self", " { }", ": true", ")", ": true)", " leadsto true",
	" = 0", ") { }", ": weak", ` ""`, " at 1", " -> grant", " when true",
}

// Completion puts a placeholder where the cursor is, and offers the names that the checker would have taken there.
func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	d, err := s.document(params.TextDocument)
	if err != nil {
		return nil, err
	}
	content := d.text.decoded
	cursor := d.text.offset(params.Position)
	lineStart := strings.LastIndexByte(content[:cursor], '\n') + 1
	lead := typedSoFar.FindStringSubmatch(content[lineStart:cursor])[1]
	if inTextOrNote.MatchString(lead) || strings.HasSuffix(lead, "..") && lineStart+len(lead) == cursor {
		return protocol.CompletionItemSlice{}, nil
	}
	before := content[:lineStart+len(lead)]
	after := content[cursor+len(restOfWord.FindString(content[cursor:])):]
	candidates := slices.Concat(d.analysis.Everything(), resolve.Keywords(syntax.BodyWords()))
	for _, ending := range endings {
		if fitting, found := analyze(d.path, before+syntax.Placeholder+ending+after, s.unsaved).Candidates(); found {
			candidates = fitting
			break
		}
	}
	if strings.TrimSpace(lead) == "" {
		candidates = slices.Concat(candidates, resolve.Keywords(syntax.DeclarationWords()))
	}
	return completionItems(candidates), nil
}

func completionItems(candidates []resolve.Candidate) protocol.CompletionItemSlice {
	items := protocol.CompletionItemSlice{}
	for _, candidate := range candidates {
		item := protocol.CompletionItem{Label: candidate.Name, Kind: protocol.CompletionItemKindValue}
		if candidate.Keyword {
			item.Kind = protocol.CompletionItemKindKeyword
		}
		if meaning := candidate.Meaning; meaning != nil {
			icons, _ := iconsOf(meaning.Kind)
			item.Kind = icons.completion
			item.Detail = protocol.NewOptional(strings.TrimSuffix(meaning.Kind+": "+meaning.Type, ": "))
		}
		items = append(items, item)
	}
	slices.SortStableFunc(items, func(a, b protocol.CompletionItem) int { return strings.Compare(a.Label, b.Label) })
	return slices.CompactFunc(items, func(a, b protocol.CompletionItem) bool { return a.Label == b.Label })
}
