package ir

// Bound cuts off the states where Cond is false.
type Bound struct {
	Name string
	Span Span
	Cond *Expr
}

// PropertyKind is the keyword that declares a property.
type PropertyKind string

// The kinds of property.
const (
	Invariant    PropertyKind = "invariant"
	Reachable    PropertyKind = "reachable"
	Step         PropertyKind = "step"
	Liveness     PropertyKind = "liveness"
	Serializable PropertyKind = "serializable"
	Proof        PropertyKind = "proof"
	Temporal     PropertyKind = "temporal"
	Implements   PropertyKind = "implements"
)

// PropertyKinds lists every kind.
func PropertyKinds() []PropertyKind {
	return []PropertyKind{Invariant, Reachable, Step, Liveness, Serializable, Proof, Temporal, Implements}
}

// Property is a claim. Which fields are set depends on its kind.
type Property struct {
	Name, Text string
	Span       Span // the whole declaration
	Kind       PropertyKind

	Cond *Expr // invariant, reachable and step; the left side of leadsto
	On   *Rule // step, or nil; Cond may use self and the very Locals of the rule's Params and Sender

	Over []Binding // liveness: the leading foralls
	Goal *Expr     // liveness: the right side of leadsto

	Request, Grant *Rule // serializable

	Claims []*Property // proof: invariants
	Given  []*Property // proof: invariants and proofs, without a cycle

	Formula *Formula // temporal
	Service *Service // implements
}

// Binding runs Local over a constant set: one that reads no state, though it may use the Locals of the bindings around it.
type Binding struct {
	Local  *Local
	Domain *Expr
}

// Formula is a claim about a whole execution. Each largest part that has no temporal operator is one Atom.
type Formula struct {
	Op      FormulaOp
	Span    Span
	Args    []*Formula
	Cond    *Expr // of an Atom
	Binding       // of ForAll and Exists

	Key Expr // empty; its address stands for the formula where premises are noted by their expressions
}

// FormulaOp is the form of a formula; a and b are its Args.
type FormulaOp uint8

// The forms of a formula.
const (
	Atom FormulaOp = iota // Cond is true in the first state
	Not
	And
	Or
	Implies
	Always
	Eventually
	Until   // a until b, where b must come
	LeadsTo // always (a implies eventually b)
	ForAll
	Exists
)

// Service is the spec whose histories an implements property allows. It runs on the same number of nodes, and has a
// tree only if the implementing spec does. Its own implements properties are left out.
type Service struct {
	Spec *Spec
	// Events gives, by the Index of each event of the implementing spec, the service's event of that name, or nil if it
	// is hidden. Their fields are alike in number and in form, though enums, ranges and optionals may differ.
	Events []*Event
	// Consts gives, for each constant of the service that the implementing spec declares too, the latter's.
	// Their types are alike as the fields of events are.
	Consts map[*Const]*Const
}

// Expect is what the test command must find.
type Expect struct {
	Span               Span
	Holds              bool
	Properties         []string         // none means all; may name well_formed and proofs
	MinNodes, MaxNodes int              // both 0 with AllSizes
	AllSizes           bool             // "at all"; Properties then names proofs only
	Consts             map[*Const]*Expr // constant expressions, which may use N
	Tree, Network      string           // as on the command line, or empty
	Lose, Duplicate    int
	Crash              *int // nil keeps the spec's own number
}

// Allow silences the warnings about a rule, a message or a property.
type Allow struct {
	Name, Why string
	Span      Span
}
