package claim

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Reason says why an execution shows what it does.
type Reason struct {
	Lines    []string
	Span     ir.Span // the part of the spec that decides it
	State    int     // the state that the witnesses belong to
	Nodes    []int   // ascending
	Messages []value.Message
	Starved  []Starved // of an execution that loops or stops
}

// Explain gives the reason for what Decide found.
func Explain(e *execution.Execution, property *ir.Property, finding *Finding) Reason {
	j := newJudge(e)
	x := &explainer{judge: j, Explainer: explain.New(j.runner), names: e.Machine.Graph.Names}
	KindOf(property).explain(x, property, finding)
	slices.Sort(x.Nodes)
	slices.SortFunc(x.Messages, value.CompareMessages)
	return Reason{
		Lines:    x.lines,
		Span:     x.Span,
		State:    finding.Steps,
		Nodes:    slices.Compact(x.Nodes),
		Starved:  x.starved,
		Messages: slices.CompactFunc(x.Messages, value.Message.Equal),
	}
}

// explainer gathers the lines of a reason. The nodes, messages and span to mark are those of its Explainer.
type explainer struct {
	*judge
	*explain.Explainer
	names   []string
	lines   []string
	starved []Starved
}

func (x *explainer) say(format string, args ...any) {
	x.lines = append(x.lines, fmt.Sprintf(format, args...))
}

func (x *explainer) tell(lines []string) { x.lines = append(x.lines, lines...) }
