// Package text turns users' files into text, and users' text into something that is safe to print.
package text

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// ErrEncoding is the error for bytes that are neither UTF-8 nor marked as UTF-16.
var ErrEncoding = errors.New("the text is not UTF-8; save the file as UTF-8")

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// NewReader decodes a stream: it obeys and removes a byte order mark, and composes accents (NFC).
// Line ends stay as they are. At the first byte that is not text, Read returns ErrEncoding.
func NewReader(r io.Reader) io.Reader {
	return reader{transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator, norm.NFC))}
}

type reader struct{ decoded io.Reader }

func (r reader) Read(p []byte) (int, error) {
	n, err := r.decoded.Read(p)
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		err = ErrEncoding
	}
	return n, err
}

// Decode decodes a whole file as NewReader does, and makes every line end "\n".
func Decode(data []byte) (string, error) {
	decoded, err := io.ReadAll(NewReader(bytes.NewReader(data)))
	content := lineEnds.Replace(string(decoded))
	if err != nil && endsInsideCharacter(data) {
		err = fmt.Errorf("the file is truncated inside a character, or %w", err)
	}
	if err != nil {
		return "", fmt.Errorf("line %d: %w", strings.Count(content, "\n")+1, err)
	}
	return content, nil
}

func endsInsideCharacter(data []byte) bool {
	for at := max(0, len(data)-utf8.UTFMax); at < len(data); at++ {
		if !utf8.FullRune(data[at:]) {
			return utf8.Valid(data[:at])
		}
	}
	return false
}

// ReadFile reads and decodes a file of at most limit bytes. It never reads more than that. Its errors name the file.
func ReadFile(path string, limit int64) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.Size() > limit {
		return "", TooLarge(path, limit)
	}
	return ReadAll(file, path, limit)
}

// ReadAll is ReadFile for a stream, which its errors call by that name.
func ReadAll(r io.Reader, name string, limit int64) (string, error) {
	data, err := io.ReadAll(io.LimitReader(r, limit+1))
	if err != nil {
		return "", err
	}
	if int64(len(data)) > limit {
		return "", TooLarge(name, limit)
	}
	content, err := Decode(data)
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	return content, nil
}

// HasContent reports whether a path names a regular file that is not empty. An empty one may be only the output that
// the shell has made for this very command, as in "arrowcheck show arrow > arrow".
func HasContent(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular() && info.Size() > 0
}

// TooLarge is the error for a file of more than limit bytes.
func TooLarge(name string, limit int64) error {
	if limit%(1<<20) == 0 {
		return fmt.Errorf("%s: the file is larger than the limit of %d MiB", name, limit>>20)
	}
	return fmt.Errorf("%s: the file is larger than the limit of %d bytes", name, limit)
}
