package page

import (
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/trace"
	"github.com/arrowcheck/arrowcheck/traces"
)

// Ending is what a trace shows about its property. [Film.Show] fills in the parts that refer to the document.
type Ending struct {
	Kind       traces.Kind `json:"kind"`
	Property   source      `json:"property"`
	Says       string      `json:"says"`
	Reason     *reason     `json:"reason"`
	Starvation *starvation `json:"starvation,omitempty"`
	Induction  *induction  `json:"induction,omitempty"`
	Serial     *serialRun  `json:"serial,omitempty"`

	title    string
	property *ir.Property // nil for a walk or an execution, which have only a title
	finding  *claim.Finding
	why      claim.Reason
}

// induction refers to the document's claims.
type induction struct {
	Hypotheses []int `json:"hypotheses"`
	Broken     *int  `json:"broken,omitempty"`
}

var titles = map[traces.Kind]string{
	traces.Counterexample: "Counterexample to ",
	traces.Witness:        "Witness of ",
	traces.Induction:      "Counterexample to the induction of ",
	traces.Walk:           "Random walk of ",
	traces.Execution:      "Execution of ",
}

// ErrShowsNothing says that an execution neither violates its property nor is a witness of it.
var ErrShowsNothing = errors.New("the trace shows nothing about its property")

// EndingOf judges the execution of a trace of some kind. A walk and an execution need no property.
func EndingOf(kind traces.Kind, e *execution.Execution, property *ir.Property) (*Ending, error) {
	if kind == traces.Walk || kind == traces.Execution {
		return &Ending{title: titles[kind] + text.Printable(e.Machine.Spec.Name)}, nil
	}
	if property == nil {
		property = claim.WellFormed
	}
	finding, err := claim.Decide(e, property)
	if err != nil {
		return nil, err
	}
	if finding == nil {
		return nil, ErrShowsNothing
	}
	ending := &Ending{
		Kind:     traces.Kind(trace.KindOf(finding)),
		Property: sourceOf(property.Name, property.Span),
		Says:     text.Printable(property.Text),
		property: property,
		finding:  finding,
		why:      claim.Explain(e, property, finding),
	}
	ending.title = titles[ending.Kind] + ending.Property.Name
	if property.Kind == ir.Serializable {
		ending.Serial = serialRunOf(e.With(e.Steps[:finding.Steps]), property)
	}
	return ending, nil
}

// tie points an ending at the parts of the document that it speaks of.
func (f *Film) tie(ending *Ending) {
	ending.Reason = f.reason(ending.why, ending.why.State)
	if ending.finding.Lasso {
		ending.Starvation = f.starvation(ending)
	}
	if ending.finding.Induction {
		ending.Induction = f.induction(ending)
	}
}

func (f *Film) induction(ending *Ending) *induction {
	assumed := slices.Concat(ending.property.Claims, claim.Givens(ending.property))
	marks := &induction{Hypotheses: []int{}}
	for i, c := range f.document.Claims {
		if slices.Contains(assumed, c.property) {
			marks.Hypotheses = append(marks.Hypotheses, i)
		}
		if c.property == ending.finding.Claim {
			marks.Broken = &i
		}
	}
	return marks
}
