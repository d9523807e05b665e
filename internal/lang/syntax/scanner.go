package syntax

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	stringToken
	symbolToken
	badToken // already reported
)

type token struct {
	kind       tokenKind
	opensLine  bool // only error recovery looks at this
	text       string
	start, end int

	startsItem, startsOperand bool // the parser notes these for Tokens
}

type scanner struct {
	file      *ir.File
	errors    *Errors
	tokens    []token
	start, at int
	opensLine bool
}

// scan splits a file into tokens, the last of which is an endToken.
func scan(file *ir.File, errors *Errors) []token {
	s := &scanner{file: file, errors: errors, opensLine: true}
	if nul := strings.IndexByte(file.Text, 0); nul >= 0 {
		s.start = nul
		s.at = len(file.Text)
		s.report("this is not a text file, or it is UTF-16 without a byte order mark; save it as UTF-8")
	}
	for s.at < len(file.Text) && !errors.Full() {
		s.start = s.at
		s.next()
	}
	s.start = len(strings.TrimRightFunc(file.Text, unicode.IsSpace))
	s.at = s.start
	s.emit(endToken, "")
	return s.tokens
}

func (s *scanner) rest() string { return s.file.Text[s.at:] }

func (s *scanner) report(format string, args ...any) {
	s.errors.Add(ir.Span{File: s.file, Start: s.start, End: s.at}, format, args...)
}

func (s *scanner) emit(kind tokenKind, text string) {
	s.tokens = append(s.tokens, token{kind: kind, text: text, start: s.start, end: s.at, opensLine: s.opensLine})
	s.opensLine = false
}

// emitAs emits the tokens of the usual spelling of what was just read.
func (s *scanner) emitAs(spelling string) {
	for _, text := range strings.Fields(spelling) {
		if first, _ := utf8.DecodeRuneInString(text); unicode.IsLetter(first) {
			s.emit(wordToken, text)
		} else {
			s.emit(symbolToken, text)
		}
	}
}

func (s *scanner) take(accept func(rune) bool) string {
	s.at = len(s.file.Text) - len(strings.TrimLeftFunc(s.rest(), accept))
	return s.file.Text[s.start:s.at]
}

func isDigit(r rune) bool    { return '0' <= r && r <= '9' }
func isWordPart(r rune) bool { return r == '_' || unicode.In(r, unicode.L, unicode.M, unicode.N) }

// IsLineBreak is true for whatever an editor may show as one, so that no claim hides at the end of a comment.
func IsLineBreak(r rune) bool { return strings.ContainsRune("\n\v\f\u0085\u2028\u2029", r) }

func isOnLine(r rune) bool { return !IsLineBreak(r) }

func (s *scanner) next() {
	r, width := utf8.DecodeRuneInString(s.rest())
	switch {
	case unicode.IsSpace(r) || r == '\uFEFF' || r == '\u200B':
		s.at += width
		s.opensLine = s.opensLine || !isOnLine(r)
	case r == '#':
		s.take(isOnLine)
	case strings.HasPrefix(s.rest(), "//"):
		s.take(isOnLine)
		s.report("`//` does not start a comment; write `#`")
	case strings.HasPrefix(s.rest(), "/*"):
		_, after, _ := strings.Cut(s.rest(), "*/")
		s.at = len(s.file.Text) - len(after)
		s.report("`/*` does not start a comment; write `#` on each line")
	case isDigit(r):
		s.number()
	case r == '_' || unicode.IsLetter(r):
		s.emit(wordToken, s.take(isWordPart))
	case (r == '\'' || r == '′' || r == '’') && s.followsWord():
		s.at += width
		s.report("a name cannot have a prime; in a `step` property, write `after(x)` for the next value of x")
	case strings.ContainsRune(`"'“”„‘’«`, r):
		s.at += width
		s.quoted(r)
	case mathSymbols[r] != "":
		s.at += width
		s.emitAs(mathSymbols[r])
	case s.temporalPair():
	case !s.symbol():
		s.at += width
		s.report("the character %q has no meaning here", r)
		s.emit(badToken, string(r))
	}
}

func (s *scanner) followsWord() bool {
	last, _ := utf8.DecodeLastRuneInString(s.file.Text[:s.at])
	return isWordPart(last)
}

func (s *scanner) number() {
	digits := s.take(isDigit)
	if rest := s.rest(); len(rest) > 1 && rest[0] == '.' && isDigit(rune(rest[1])) {
		s.at++
	}
	if whole := s.take(isWordPart); whole != digits {
		s.report("`%s` is neither an integer nor a name; write digits only, and `*` to multiply", whole)
		s.emit(badToken, whole)
		return
	}
	s.emit(numberToken, digits)
}

// temporalPair reads the operators that Spin and TLA+ write with "<>" and "[]", if one of them stands here.
// A lone "[]" is a sequence, and a "<>" after an operand is a comparison, so those are left alone.
func (s *scanner) temporalPair() bool {
	rest := s.rest()
	var words string
	switch {
	case strings.HasPrefix(rest, "<>[]"):
		words = "eventually always"
	case strings.HasPrefix(rest, "[]<>"):
		words = "always eventually"
	case strings.HasPrefix(rest, "<>") && s.expectsOperand():
		words = "eventually"
	default:
		return false
	}
	s.at += len("<>") * len(strings.Fields(words))
	s.report("`%s` is not an operator; write `%s`, in a `temporal` property", s.file.Text[s.start:s.at], words)
	s.emit(badToken, words)
	return true
}

// expectsOperand reports whether the last token leaves an expression unfinished.
func (s *scanner) expectsOperand() bool {
	return len(s.tokens) > 0 && s.tokens[len(s.tokens)-1].is(":", "(", "and", "or", "not", "implies", "always", "□")
}

// symbol reads the longest symbol here, if there is one.
func (s *scanner) symbol() bool {
	longest := ""
	for _, symbol := range symbols {
		if strings.HasPrefix(s.rest(), symbol) {
			longest = symbol
			break
		}
	}
	for _, symbol := range foreignSymbols {
		if len(symbol.wrong) > len(longest) && strings.HasPrefix(s.rest(), symbol.wrong) {
			s.at += len(symbol.wrong)
			s.report("`%s` is not an operator; write `%s`%s", symbol.wrong, symbol.right, otherMeanings[symbol.wrong])
			s.emitAs(symbol.right)
			return true
		}
	}
	s.at += len(longest)
	s.emitAs(longest)
	return longest != ""
}

var escapes = map[rune]rune{'"': '"', '\\': '\\', 'n': '\n', 't': '\t'}

// quoted reads the rest of a string. One that opens with the wrong quote is read to its likely end.
func (s *scanner) quoted(opener rune) {
	closers := `"`
	if opener != '"' {
		s.report("%c is not a quote that starts a text; write straight double quotes: \"...\"", opener)
		closers = `"“”»`
		if strings.ContainsRune(`'‘’`, opener) {
			closers = `'’`
		}
	}
	var content strings.Builder
	escaped := false
	for s.at < len(s.file.Text) && s.rest()[0] != '\n' {
		r, width := utf8.DecodeRuneInString(s.rest())
		s.at += width
		switch {
		case escaped && escapes[r] == 0:
			s.report(`this text has the unknown escape \%c; write \\, \", \n or \t`, r)
		case escaped:
			content.WriteRune(escapes[r])
		case strings.ContainsRune(closers, r):
			s.emit(stringToken, content.String())
			return
		case r != '\\':
			content.WriteRune(r)
		}
		escaped = !escaped && r == '\\'
	}
	s.report("this text does not end on its line; close it with a straight double quote: \"")
	s.emit(badToken, content.String())
}
