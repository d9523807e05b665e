// Package ir is a spec after name resolution and type checking. It does not depend on the number of nodes,
// and nothing changes it once it is built.
package ir

// Spec is a protocol and its claims, with inherited declarations merged in. A replacement keeps the place of
// the declaration that it replaces. Each Index field is the declaration's position in its slice here.
type Spec struct {
	Name, Text         string
	Files              []*File // the spec's own file, then those that it extends, nearest first
	MinNodes, MaxNodes int
	Topology           Topology
	Fifo               bool

	Consts     []*Const // each after those that it uses
	Enums      []*Enum
	Records    []*Record
	Messages   []*Message
	Vars       []*Var
	Defs       []*Def
	Rules      []*Rule
	Bounds     []*Bound
	Properties []*Property // without the built-in well_formed
	Expects    []*Expect
	Allows     []*Allow

	Request, Grant *Rule // those that the cost line names, or nil
}

// WellFormed is the name of the built-in property that no rule faults.
const WellFormed = "well_formed"

// Topology is the family of the graph T.
type Topology uint8

// The topologies.
const (
	Complete Topology = iota
	Tree
	Ring
)

// Const is an integer or boolean. Its value may use N and other constants.
type Const struct {
	Name  string
	Span  Span
	Index int
	Value *Expr
}

// Enum is an enumeration.
type Enum struct {
	Name   string
	Span   Span
	Values []string
}

// Field is one part of a record or a message.
type Field struct {
	Name  string
	Span  Span
	Type  *Type
	Ghost bool
}

// Record is a record type. Records are not recursive.
type Record struct {
	Name   string
	Span   Span
	Fields []*Field
}

// Message is a kind of message.
type Message struct {
	Name   string
	Span   Span
	Index  int
	Fields []*Field // without from and to
}

// Var is a variable that every node has. Init reads no variable and no message.
type Var struct {
	Name   string
	Span   Span
	Index  int
	Type   *Type
	Ghost  bool
	Init   *Expr
	InitIn bool // Init is a set or a sequence, and each node starts with any element
}

// Local is a parameter, a let or a bound variable. Its identity is its address.
type Local struct {
	Name  string
	Span  Span
	Type  *Type
	Ghost bool // in a rule: its value depends on a ghost, so a fault in computing it only makes it undefined
}

// Def is a named expression. Its body may use self, which is then the caller's.
type Def struct {
	Name   string
	Span   Span
	Index  int
	Params []*Local
	Body   *Expr
}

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
}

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
)

// Property is a claim. Which fields are set depends on its kind.
type Property struct {
	Name, Text string
	Span       Span // the whole declaration
	Kind       PropertyKind

	Cond *Expr // invariant, reachable and step; the left side of leadsto
	On   *Rule // step, or nil; Cond may use self and the very Locals of the rule's Params and Sender

	Nodes []*Local // liveness: the leading foralls
	Goal  *Expr    // liveness: the right side of leadsto

	Request, Grant *Rule // serializable

	Claims []*Property // proof: invariants
	Given  []*Property // proof: invariants and proofs, without a cycle
}

// Expect is what the test command must find.
type Expect struct {
	Span               Span
	Holds              bool
	Properties         []string // none means all; may name well_formed and proofs
	MinNodes, MaxNodes int
	Consts             map[*Const]*Expr // constant expressions, which may use N
	Tree, Network      string           // as on the command line, or empty
	Lose, Duplicate    int
}

// Allow silences the warnings about a rule, a message or a property.
type Allow struct {
	Name, Why string
	Span      Span
}

// Property finds a property by name, or returns nil.
func (s *Spec) Property(name string) *Property {
	for _, property := range s.Properties {
		if property.Name == name {
			return property
		}
	}
	return nil
}

// Rule finds a rule by name, or returns nil.
func (s *Spec) Rule(name string) *Rule {
	for _, rule := range s.Rules {
		if rule.Name == name {
			return rule
		}
	}
	return nil
}
