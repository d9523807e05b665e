package lsp

import (
	"slices"

	"go.lsp.dev/protocol"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// icons are how an editor shows one kind of name, in the outline and among completions.
type icons struct {
	outline    protocol.SymbolKind
	completion protocol.CompletionItemKind
}

var (
	variableIcons = icons{protocol.SymbolKindVariable, protocol.CompletionItemKindVariable}
	typeIcons     = icons{protocol.SymbolKindStruct, protocol.CompletionItemKindStruct}
	eventIcons    = icons{protocol.SymbolKindEvent, protocol.CompletionItemKindEvent}
	functionIcons = icons{protocol.SymbolKindFunction, protocol.CompletionItemKindFunction}
	ruleIcons     = icons{protocol.SymbolKindMethod, protocol.CompletionItemKindMethod}
	propertyIcons = icons{protocol.SymbolKindProperty, protocol.CompletionItemKindProperty}

	iconsByKind = map[string]icons{
		"const":      {protocol.SymbolKindConstant, protocol.CompletionItemKindConstant},
		"enum":       {protocol.SymbolKindEnum, protocol.CompletionItemKindEnum},
		"enum value": {protocol.SymbolKindEnumMember, protocol.CompletionItemKindEnumMember},
		"field":      {protocol.SymbolKindField, protocol.CompletionItemKindField},
		"role":       {protocol.SymbolKindClass, protocol.CompletionItemKindClass},
		"channel":    {protocol.SymbolKindInterface, protocol.CompletionItemKindInterface},

		"var": variableIcons, "local": variableIcons,
		"record": typeIcons, "type": typeIcons,
		"message": eventIcons, "event": eventIcons,
		"def": functionIcons, "proc": functionIcons,
		"input": ruleIcons, "action": ruleIcons, "receive": ruleIcons, "init": ruleIcons, "restart": ruleIcons,
		"bound": propertyIcons, "initially": propertyIcons,
	}
)

func isProperty(keyword string) bool {
	return slices.Contains(ir.PropertyKinds(), ir.PropertyKind(keyword))
}

// iconsOf is false for a declaration that names nothing new.
func iconsOf(kind string) (icons, bool) {
	if isProperty(kind) {
		return propertyIcons, true
	}
	found, ok := iconsByKind[kind]
	return found, ok
}
