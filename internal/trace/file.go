package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

const maxFileSize = 512 << 20

// Read opens a saved trace, runs it on the spec that it holds and judges it. It refuses a trace that was cut short,
// edited, or written in a newer format. The JSON may be laid out in any way.
func Read(path string) (*tracefile.Trace, error) {
	content, err := text.ReadFile(path, maxFileSize)
	if err != nil {
		return nil, err
	}
	t, err := parse(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Parse is Read for a trace that is in memory.
func Parse(data []byte) (*tracefile.Trace, error) {
	if len(data) > maxFileSize {
		return nil, text.TooLarge("the trace", maxFileSize)
	}
	content, err := text.Decode(data)
	if err != nil {
		return nil, err
	}
	return parse(content)
}

func parse(content string) (*tracefile.Trace, error) {
	t := &tracefile.Trace{}
	decoder := json.NewDecoder(strings.NewReader(content))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(t); err != nil || t.Format != tracefile.Format {
		return nil, unreadable(content, err)
	}
	if strings.TrimSpace(content[decoder.InputOffset():]) != "" {
		return nil, fmt.Errorf("line %d: more text follows the trace", lineAt(content, decoder.InputOffset()))
	}
	if err := verify(t); err != nil {
		return nil, fmt.Errorf("the trace was edited or damaged: %w", err)
	}
	return t, nil
}

// unreadable names the cause when a file is not a trace of this format.
func unreadable(content string, err error) error {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("line %d: this is not JSON, so it is not a trace: %w", lineAt(content, syntax.Offset), err)
	}
	var head struct {
		Format  json.RawMessage
		Verdict any
	}
	_ = json.Unmarshal([]byte(content), &head) // whatever does not fit stays zero
	format, notWhole := strconv.Atoi(cmp.Or(string(head.Format), "0"))
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("the file is empty")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the file is truncated: it ends in the middle of the trace")
	case head.Verdict != nil:
		return errors.New("this is a report, not a trace; --trace-dir saves traces")
	case notWhole != nil:
		return fmt.Errorf(`this is not a trace, or a tool rewrote its numbers: "format" is %.20s, not %d`, head.Format, tracefile.Format)
	case format != tracefile.Format:
		return wrongFormat(format)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("line %d: %s cannot be a JSON %s", lineAt(content, mismatch.Offset), mismatch.Field, mismatch.Value)
	}
	return fmt.Errorf("the trace was edited or damaged: %s", strings.TrimPrefix(err.Error(), "json: "))
}

func wrongFormat(format int) error {
	if format > tracefile.Format {
		return fmt.Errorf("the trace has format %d, which is newer than this version of arrowcheck reads (%d)", format, tracefile.Format)
	}
	return fmt.Errorf(`this is not a trace: it lacks "format": %d`, tracefile.Format)
}

func lineAt(content string, offset int64) int {
	return strings.Count(content[:min(int(offset), len(content))], "\n") + 1
}

// verify checks all that a trace says: its steps, its verdict, and by its digest the rest.
func verify(t *tracefile.Trace) error {
	e, property, err := Run(t)
	if err != nil {
		return err
	}
	if err := verifyVerdict(t, e, property); err != nil {
		return err
	}
	if t.Digest != digest(t) {
		return errors.New("its digest does not match its content")
	}
	return nil
}

func verifyVerdict(t *tracefile.Trace, e *execution.Execution, property *ir.Property) error {
	if t.Property == nil {
		return claim.CheckStart(e)
	}
	_, finding, err := claim.Confirm(e, cmp.Or(property, claim.WellFormed))
	if err != nil {
		return err
	}
	if KindOf(finding) != t.Kind || finding.Steps != len(t.Steps) {
		return fmt.Errorf("its steps are not a %s that ends at the last of them", t.Kind)
	}
	return nil
}

// Save writes the trace into an existing folder, all at once, and returns the file's path. The file's name ends in
// the start of the digest, so that only an equal trace is replaced.
func Save(t *tracefile.Trace, dir string) (string, error) {
	subject := string(t.Kind)
	if t.Property != nil {
		subject = t.Property.Name
	}
	spec := t.Instance.Protocol
	if len(t.Files) > 0 {
		spec = strings.TrimSuffix(filepath.Base(t.Files[0].Name), ".ioa")
	}
	name := fmt.Sprintf("%s-%s-n%d-%.12s.json", fileWord(spec), fileWord(subject), len(t.Instance.Nodes), fileWord(t.Digest))
	path := filepath.Join(dir, name)
	return path, outfile.Write(path, func(w io.Writer) error { return WriteJSON(w, t) })
}

var unsafeInName = regexp.MustCompile(`[^\pL\pN_]+`)

func fileWord(s string) string {
	return fmt.Sprintf("%.24s", strings.Trim(unsafeInName.ReplaceAllString(s, "-"), "-"))
}

// WriteJSON puts each step on a line of its own and indents the rest, which keeps a long trace small.
func WriteJSON(w io.Writer, t *tracefile.Trace) error {
	frame := *t
	frame.Steps = []tracefile.Step{}
	flat, err := jsonvalue.Marshal(frame)
	if err != nil {
		return err
	}
	var indented, out bytes.Buffer
	if err := json.Indent(&indented, flat, "", "  "); err != nil {
		return err
	}
	const opening = "\n  \"steps\": ["
	before, after, _ := strings.Cut(indented.String(), opening)
	out.WriteString(before + opening)
	for i, step := range t.Steps {
		line, err := jsonvalue.Marshal(step)
		if err != nil {
			return err
		}
		ending := ","
		if i == len(t.Steps)-1 {
			ending = "\n  "
		}
		fmt.Fprintf(&out, "\n    %s%s", line, ending)
	}
	out.WriteString(after + "\n")
	_, err = w.Write(jsonvalue.Hardened(out.Bytes()))
	return err
}
