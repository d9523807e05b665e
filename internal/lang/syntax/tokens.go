package syntax

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Token is a word, a number, a text or a symbol as it is spelled, with what the parser took it for.
type Token struct {
	ir.Span
	StartsItem    bool // a declaration or a statement
	StartsOperand bool // an expression or a type: a bracket here is no call, index or block, and a minus negates
}

// Tokens lists the tokens of a file. Between them stand only blanks and comments. Its error is an Errors.
func Tokens(source *ir.File, hidden Hidden) ([]Token, error) {
	var errors Errors
	p := newParser(source, hidden, &errors)
	p.declarations()
	if len(errors) > 0 {
		slices.SortStableFunc(errors, func(a, b *Error) int { return a.Span.Start - b.Span.Start })
		return nil, errors
	}
	var tokens []Token
	for i, t := range p.tokens {
		sharesSymbol := i > 0 && t.start == p.tokens[i-1].start // as the two halves of ∅ do
		if t.kind != endToken && !sharesSymbol {
			tokens = append(tokens, Token{ir.Span{File: source, Start: t.start, End: t.end}, t.startsItem, t.startsOperand})
		}
	}
	return tokens, nil
}

// IsName reports whether a text is one word that may name a value.
func IsName(text string) bool {
	var errors Errors
	first := scan(&ir.File{Text: text}, &errors)[0]
	return len(errors) == 0 && first.kind == wordToken && first.text == text && !first.is(reservedWords...)
}

// DeclarationWords lists the words that start a declaration.
func DeclarationWords() []string { return slices.Clone(declarationWords) }

// BodyWords lists the words of statements and expressions.
func BodyWords() []string { return slices.Concat(statementWords, hideableStatements, reservedWords) }
