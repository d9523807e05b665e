package cost

import (
	"cmp"
	"encoding/json"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/invariants"
)

const reportFormat = 1

// Report holds the costs of a spec's instances. Its verdict is "holds" if every figure was found and no bound on a
// ratio is broken, and "violated" if one is broken or a step faults.
type Report struct {
	Format    int                `json:"format"`
	Command   string             `json:"command"`
	Verdict   invariants.Verdict `json:"verdict"`
	Request   string             `json:"request"`
	Grant     string             `json:"grant"`
	Instances []*Instance        `json:"instances"`
	Notes     []string           `json:"notes,omitempty"`
	Stopped   string             `json:"stopped,omitempty"` // the budget or signal that ended the run
}

// Instance holds the figures of one instance. For each that is missing, Reasons says why.
type Instance struct {
	Spec    string             `json:"spec"`
	Nodes   int                `json:"nodes"`
	Tree    string             `json:"tree,omitempty"`
	Verdict invariants.Verdict `json:"verdict"`

	Symmetry    *big.Int `json:"symmetry"`
	States      int      `json:"states"` // quiet states, or their orbits
	Transitions int      `json:"transitions"`
	Complete    bool     `json:"complete"`
	CutBy       string   `json:"cut_by,omitempty"` // a bound, within which min, max and delay were taken

	Messages          Messages  `json:"messages"`
	Delay             *Figure   `json:"delay"`
	AmortizedSequence *Sequence `json:"amortized_sequence,omitempty"`
	*Weighted
	*Finite

	faulted bool

	Exact   map[string]string `json:"exact"` // each exact figure as a fraction, by name
	Reasons map[string]string `json:"reasons,omitempty"`
}

// Messages are the messages between distinct nodes for one request.
type Messages struct {
	Min       *Figure `json:"min"`
	Max       *Figure `json:"max"`
	Mean      *Figure `json:"mean"`
	Amortized *Figure `json:"amortized"`
}

// Weighted holds the figures that need a weighted network.
type Weighted struct {
	Stretch       *Figure            `json:"stretch"`
	StretchPair   []string           `json:"stretch_pair"`
	Ratio         *Figure            `json:"ratio"`
	Pair          []string           `json:"pair,omitempty"` // two nodes that attain the ratio by asking in turn
	RatioSequence *Sequence          `json:"ratio_sequence,omitempty"`
	Bound         *Figure            `json:"bound"`
	BoundVerdict  invariants.Verdict `json:"bound_verdict"`
}

// Sequence is a serial execution without end: the lead, and then the cycle over and over.
type Sequence struct {
	Root  string    `json:"root"`
	Lead  []Request `json:"lead"`
	Cycle []Request `json:"cycle"`
}

// Request is one request of a sequence.
type Request struct {
	Node     string `json:"node"`
	Messages int    `json:"messages"`
}

// Figure is a number. In JSON it is the nearest floating-point number.
type Figure struct {
	Value    float64
	Fraction *big.Rat // or nil, if Value is only known to be within the tolerance
}

func exact(fraction *big.Rat) *Figure {
	nearest, _ := fraction.Float64()
	return &Figure{nearest, fraction}
}

func whole(n int) *Figure { return exact(big.NewRat(int64(n), 1)) }

// MarshalJSON writes the figure as a number.
func (f *Figure) MarshalJSON() ([]byte, error) { return json.Marshal(f.Value) }

// longestFraction is the most characters in which a fraction is still worth reading.
const longestFraction = 15

// String gives "3", "11/6 (1.833)" or, for a figure with no short fraction, "~1.833333".
func (f *Figure) String() string {
	switch {
	case f.Fraction != nil && f.Fraction.IsInt():
		return f.Fraction.RatString()
	case f.Fraction == nil || len(f.Fraction.RatString()) > longestFraction:
		return "~" + strconv.FormatFloat(f.Value, 'f', 6, 64)
	default:
		return f.Fraction.RatString() + " (" + strconv.FormatFloat(math.Round(f.Value*1000)/1000, 'f', -1, 64) + ")"
	}
}

func (f *Figure) compare(other *Figure) int {
	if f.Fraction != nil && other.Fraction != nil {
		return f.Fraction.Cmp(other.Fraction)
	}
	if math.Abs(f.Value-other.Value) <= 2*tolerance {
		return 0
	}
	return cmp.Compare(f.Value, other.Value)
}

type namedFigure struct {
	name string
	*Figure
}

func (i *Instance) figures() []namedFigure {
	figures := []namedFigure{
		{"min", i.Messages.Min}, {"max", i.Messages.Max}, {"mean", i.Messages.Mean},
		{"amortized", i.Messages.Amortized}, {"delay", i.Delay},
	}
	if i.Weighted != nil {
		figures = append(figures, namedFigure{"stretch", i.Stretch}, namedFigure{"ratio", i.Ratio}, namedFigure{"bound", i.Bound})
	}
	if i.Finite != nil {
		figures = slices.Insert(figures, len(figures)-1, namedFigure{"finite", i.FiniteRatio}) // before the bound
	}
	return figures
}

// judgeBound compares one more ratio with the bound. One that breaks it decides.
func (w *Weighted) judgeBound(ratio *Figure) {
	if ratio.compare(w.Bound) > 0 {
		w.BoundVerdict = invariants.Violated
	} else if w.BoundVerdict != invariants.Violated {
		w.BoundVerdict = invariants.Holds
	}
}

// settle fills in the fractions, gives the reason to each missing figure that has none yet, and decides the verdict.
func (i *Instance) settle(reason string) {
	for _, figure := range i.figures() {
		if figure.Figure == nil {
			i.Reasons[figure.name] = cmp.Or(i.Reasons[figure.name], reason)
		} else if figure.Fraction != nil {
			i.Exact[figure.name] = figure.Fraction.RatString()
		}
	}
	if i.Finite != nil && i.FiniteRatio == nil && i.BoundVerdict == invariants.Holds {
		i.BoundVerdict = invariants.Unknown // only the long run is known to keep it
	}
	if i.Weighted != nil && i.BoundVerdict == invariants.Violated {
		i.Verdict = invariants.Violated
	}
	if i.Verdict == invariants.Unknown && len(i.Reasons) == 0 {
		i.Verdict = invariants.Holds
	}
}
