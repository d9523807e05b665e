package playground

import (
	"errors"
	"fmt"
	"sort"
	"unicode/utf16"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
)

// fileName is what errors and traces call the text in the editor.
const fileName = "spec.ioa"

// diagnosis is what the editor shows as the user types.
type diagnosis struct {
	Problems   []problem `json:"problems"`
	Properties []string  `json:"properties"`
}

// problem is an error. Its ends count UTF-16 units from the start of the text, as JavaScript does.
type problem struct {
	From    int    `json:"from"`
	To      int    `json:"to"`
	Message string `json:"message"`
}

func load(source string) (*ir.Spec, error) { return resolve.ParseAlone(fileName, []byte(source)) }

func diagnose(source string) diagnosis {
	d := diagnosis{Problems: []problem{}, Properties: []string{}}
	spec, err := load(source)
	if err == nil {
		for _, property := range spec.Properties {
			d.Properties = append(d.Properties, property.Name)
		}
		return d
	}
	faults, placed := errors.AsType[syntax.Errors](err)
	if !placed {
		d.Problems = append(d.Problems, problem{Message: text.Printable(err.Error())})
	}
	for _, fault := range faults {
		d.Problems = append(d.Problems, problemOf(fault, source))
	}
	return d
}

// problemOf puts an error in an inherited spec at the start of the text, and names its real place.
func problemOf(fault *syntax.Error, source string) problem {
	span := fault.Span
	if span.File == nil || span.File.Bundled {
		return problem{Message: text.Printable(fmt.Sprintf("%s: %s", span, fault.Message))}
	}
	return problem{
		From:    editorOffset(source, span.File.Text, span.Start),
		To:      editorOffset(source, span.File.Text, span.End),
		Message: text.Printable(fault.Message),
	}
}

// editorOffset finds a byte of the decoded text in the source. The two differ if decoding composed an accent or
// dropped a byte order mark.
func editorOffset(source, decoded string, offset int) int {
	if source == decoded {
		return utf16Length([]rune(source[:offset]))
	}
	runes := []rune(source)
	passes := func(count int) bool {
		prefix, _ := text.Decode([]byte(string(runes[:count+1]))) // whole runes always decode
		return len(prefix) > offset
	}
	return utf16Length(runes[:sort.Search(len(runes), passes)])
}

func utf16Length(runes []rune) int { return len(utf16.Encode(runes)) }
