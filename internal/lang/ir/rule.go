package ir

// RuleKind says who takes a rule and whether it is fair.
type RuleKind uint8

// The kinds of rule.
const (
	Input RuleKind = iota
	Action
	Receive
)

// Rule is an input, an action or a receive.
type Rule struct {
	Name    string
	Span    Span // the whole declaration
	Index   int
	Kind    RuleKind
	Params  []*Local // of an input or action, its parameters; of a receive, none or one for each field
	Message *Message // of a receive
	Sender  *Local   // of a receive, or nil
	When    *Expr    // or nil
	Assume  *Expr    // of an input, or nil
	Body    []*Stmt

	Role *Role // only its nodes take the rule; nil for all

	// Restart marks the one action that a node takes when it is down, and only then. It brings the node up. Its Body
	// has the form of Spec.Init, and its When, if some nodes have no block, tests self's role.
	Restart bool

	// Fairness is that of the fairness line or else the default: none for an input, strong for a receive from a
	// lossy channel, and weak for the rest.
	Fairness     Fairness
	ForEach      []int // positions in Params: each value of these has a duty of its own. Never on a receive.
	FairnessLine Span  // its File is nil if there is no such line
}

// RestartName is the name of the rule that the restart blocks make up.
const RestartName = "restart"

// Fairness says how long an execution may put off a rule that is enabled.
type Fairness uint8

// The kinds of fairness, from the weakest up.
const (
	Unfair Fairness = iota // for ever
	Weak                   // not if it stays enabled
	Strong                 // not if it is enabled again and again
)

// String gives the word of a fairness line.
func (f Fairness) String() string {
	return [...]string{Unfair: "none", Weak: "weak", Strong: "strong"}[f]
}
