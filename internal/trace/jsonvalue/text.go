package jsonvalue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Hardened escapes two more kinds of character in JSON. One is the control codes that JSON allows and a terminal obeys.
// The other is accents after an escape: reading composes accents, and would make one letter of \t and a dot above.
func Hardened(source []byte) []byte {
	const del = 0x7f
	out := make([]byte, 0, len(source))
	escapeEnd := -1 // where the last escape ends
	for at := 0; at < len(source); {
		c, size := utf8.DecodeRune(source[at:])
		switch {
		case c == '\\':
			size = len(`\t`)
			if source[at+1] == 'u' {
				size = len(`\u0000`)
			}
			out = append(out, source[at:at+size]...)
			escapeEnd = at + size
		case c >= del && (unicode.In(c, unicode.Cc, unicode.Bidi_Control) || at == escapeEnd && unicode.IsMark(c)):
			for _, unit := range utf16.AppendRune(nil, c) {
				out = fmt.Appendf(out, `\u%04x`, unit)
			}
			escapeEnd = at + size
		default:
			out = append(out, source[at:at+size]...)
		}
		at += size
	}
	return out
}

// Marshal encodes on one line, and without escaping HTML.
func Marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// MustMarshal is Marshal for what cannot fail to be encoded.
func MustMarshal(v any) []byte {
	encoded, err := Marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}

// Unmarshal decodes JSON into maps, slices and scalars, and rounds no number.
func Unmarshal(raw []byte) (plain any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&plain)
	return plain, err
}

// Compact returns JSON in one form, whatever its spacing, its escapes and the order of its keys.
// For what is missing or is not JSON it returns the word "nothing", which equals no JSON and reads well in an error.
func Compact(raw []byte) []byte {
	plain, err := Unmarshal(raw)
	if err != nil {
		return []byte("nothing")
	}
	return MustMarshal(plain)
}

// Same reports whether two texts are the same JSON, however they are laid out.
func Same(a, b json.RawMessage) bool {
	return bytes.Equal(a, b) || bytes.Equal(Compact(a), Compact(b))
}

// Brief writes the start of a value much as a spec would, for a message.
func Brief(raw json.RawMessage) string {
	if Same(raw, []byte("null")) {
		return "none"
	}
	return fmt.Sprintf("%.60s", strings.ReplaceAll(string(Compact(raw)), `"`, ""))
}
