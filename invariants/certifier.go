package invariants

import (
	"context"
	"fmt"
	"time"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/traced"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Each trace holds the text of its spec, so the traces of all properties would grow with the square of their number.
// An instance keeps as many as make for mostQuotedBytes, but never fewer than leastTraces.
const (
	mostQuotedBytes = 1 << 20
	leastTraces     = 8
)

// Making and writing a trace cannot be stopped halfway, so one that would outlast the run's time is not begun.
// The figures are of engine.TraceBytes.
const (
	traceBytesPerSecond = 200 << 20
	quickTraceBytes     = 64 << 20 // are made even when the time is up
	bytesPerQuoted      = 96       // take as long as one byte of the spec, which is parsed to certify a trace and again to show it
)

// certifier makes the traces of one instance: one for each piece of evidence, which a proof shares with one of its cells.
type certifier struct {
	ctx        context.Context
	made       map[*engine.Evidence]*traces.Trace
	quoted     int64 // the bytes of the spec's text
	mostTraces int
	memory     int64 // the run's budget
	spent      int64 // by the traces that were admitted
}

func newCertifier(ctx context.Context, spec *ir.Spec, memory int64) *certifier {
	quoted := 1
	for _, file := range spec.Files {
		quoted += len(file.Text)
	}
	return &certifier{
		ctx: ctx, memory: memory, made: map[*engine.Evidence]*traces.Trace{},
		quoted: int64(quoted), mostTraces: max(leastTraces, mostQuotedBytes/quoted),
	}
}

// tooManyTraces is the one excuse that no budget has a part in.
const tooManyTraces = "its trace is left out, because there are so many; --property with its name gives it"

// admit counts a trace against the budgets, or says why it is left out.
func (c *certifier) admit(evidence *engine.Evidence) (excuse string) {
	if len(c.made) >= c.mostTraces {
		return tooManyTraces
	}
	var bytes int64
	for k := range evidence.Run.Steps {
		bytes += engine.TraceBytes(evidence.Run.State(k + 1))
	}
	leftOut := "its trace of " + text.Count(len(evidence.Run.Steps), "step") + " is left out, because "
	switch {
	case c.spent+bytes > c.memory:
		return fmt.Sprintf("%sit does not fit in the memory budget of %s", leftOut, humanize.IBytes(uint64(c.memory)))
	case !c.hasTimeFor(c.spent + bytes + int64(len(c.made))*c.quoted*bytesPerQuoted):
		return leftOut + "there is no time left to write it"
	}
	c.spent += bytes
	return ""
}

func (c *certifier) hasTimeFor(bytes int64) bool {
	if bytes <= quickTraceBytes {
		return true
	}
	deadline, limited := c.ctx.Deadline()
	return c.ctx.Err() == nil && (!limited || float64(bytes-quickTraceBytes) < time.Until(deadline).Seconds()*traceBytesPerSecond)
}

func (c *certifier) traceOf(evidence *engine.Evidence) (*traces.Trace, error) {
	if evidence == nil || c.made[evidence] != nil {
		return c.made[evidence], nil
	}
	var err error
	c.made[evidence], err = traced.Certify(evidence.Run, evidence.Property)
	return c.made[evidence], err
}
