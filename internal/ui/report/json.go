package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/tool/mutate"
	"github.com/arrowcheck/arrowcheck/invariants"
)

const maxReportBytes = 256 << 20

// WriteJSON writes the form that scripts and merge read.
func WriteJSON(w io.Writer, doc Document) error { return EncodeJSON(w, doc.data()) }

// EncodeJSON writes any command's result in the layout of a report.
func EncodeJSON(w io.Writer, data any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(data)
}

// Stored is a JSON report that merge takes. Exactly one field is set.
type Stored struct {
	Run      *invariants.Report
	Mutation *mutate.Report
}

// ReadFile reads a JSON report.
func ReadFile(path string) (Stored, error) {
	content, err := text.ReadFile(path, maxReportBytes)
	if err != nil {
		return Stored{}, err
	}
	stored, err := parse([]byte(content))
	if err != nil {
		return Stored{}, fmt.Errorf("%s is not a report that --format json wrote: %w", path, err)
	}
	return stored, nil
}

func parse(content []byte) (stored Stored, err error) {
	var head struct {
		Format  int
		Command string
	}
	if err := json.Unmarshal(content, &head); err != nil {
		return stored, err
	}
	switch {
	case head.Format == 0 || head.Command == "":
		err = errors.New(`it lacks "format" or "command"`)
	case head.Command == mutate.Command:
		err = json.Unmarshal(content, &stored.Mutation)
	default:
		err = json.Unmarshal(content, &stored.Run)
	}
	return stored, err
}
