package trace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// digest is the same however the JSON is laid out. It leaves out the steps' states, which are most of a trace and
// which Run confirms.
//
// Saved traces depend on every detail of this, and on a field that a later format adds being left out when it is empty.
func digest(t *tracefile.Trace) string {
	bare := *t
	bare.Digest = ""
	bare.Steps = make([]tracefile.Step, len(t.Steps))
	for i, step := range t.Steps {
		step.State = nil
		bare.Steps[i] = step
	}
	plain, _ := jsonvalue.Unmarshal(jsonvalue.MustMarshal(bare)) // it was just encoded
	hash := sha256.New()
	writeCanonical(hash, plain)
	return hex.EncodeToString(hash.Sum(nil))
}

// writeCanonical writes JSON's values in a form that owes nothing to an encoder's choice of escapes.
func writeCanonical(hash io.Writer, plain any) {
	write := func(format string, args ...any) { _, _ = fmt.Fprintf(hash, format, args...) } // a hash takes everything
	switch v := plain.(type) {
	case nil:
		write("null;")
	case string:
		composed := norm.NFC.String(v)
		write("s%d:%s", len(composed), composed)
	case []any:
		write("a%d:", len(v))
		for _, element := range v {
			writeCanonical(hash, element)
		}
	case map[string]any:
		write("o%d:", len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			writeCanonical(hash, key)
			writeCanonical(hash, v[key])
		}
	default:
		write("%v;", v)
	}
}
