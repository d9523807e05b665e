package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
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

// ReadFile reads the JSON report of a run.
func ReadFile(path string) (*invariants.Report, error) {
	content, err := text.ReadFile(path, maxReportBytes)
	if err != nil {
		return nil, err
	}
	run, err := parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s is not a report that --format json wrote: %w", path, err)
	}
	return run, nil
}

func parse(content string) (*invariants.Report, error) {
	run := new(invariants.Report)
	if err := json.Unmarshal([]byte(content), run); err != nil {
		return nil, err
	}
	if run.Format == 0 || run.Command == "" {
		return nil, errors.New(`it lacks "format" or "command"`)
	}
	return run, nil
}
