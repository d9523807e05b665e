package traces

import (
	"fmt"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// hardened escapes two more kinds of character in JSON. One is the control codes that JSON allows and a terminal obeys.
// The other is accents after an escape: reading composes accents, and would make one letter of \t and a dot above.
func hardened(json []byte) []byte {
	const del = 0x7f
	out, escapeEnd := make([]byte, 0, len(json)), -1
	for at := 0; at < len(json); {
		c, size := utf8.DecodeRune(json[at:])
		switch {
		case c == '\\':
			if size = len(`\t`); json[at+1] == 'u' {
				size = len(`\u0000`)
			}
			out, escapeEnd = append(out, json[at:at+size]...), at+size
		case c >= del && (unicode.In(c, unicode.Cc, unicode.Bidi_Control) || at == escapeEnd && unicode.IsMark(c)):
			for _, unit := range utf16.AppendRune(nil, c) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			escapeEnd = at + size
		default:
			out = append(out, json[at:at+size]...)
		}
		at += size
	}
	return out
}
