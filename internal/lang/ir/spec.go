// Package ir is a spec after name resolution and type checking. It does not depend on the number of nodes,
// and nothing changes it once it is built.
package ir

// Spec is a protocol and its claims, with inherited declarations merged in. A replacement keeps the place of
// the declaration that it replaces. Each Index field is the declaration's position in its slice here.
type Spec struct {
	Name, Text         string
	Files              []*File // the spec's own file, then those that it extends, nearest first, then those of its services
	MinNodes, MaxNodes int
	SizesLine          Span // has no File if the sizes are the default
	Topology           Topology

	// Channels always has the channel of the network line first.
	Channels []*Channel
	Discards []*Discard
	Crashes  *Crashes // or nil

	// Roles number the nodes in this order. If there are any, every node has one, and the topology is complete.
	Roles []*Role
	// SizedByRoles says that no role's count uses N, so N is their sum and MinNodes and MaxNodes mean nothing.
	SizedByRoles bool

	// Init runs at each node before the first state. It is a Call for the outer block and then, for each role with a
	// block, an If on self's role around a Call. It touches no global and emits nothing.
	Init      []*Stmt
	Initially []*Initially

	Consts     []*Const // each after those that it uses
	Enums      []*Enum
	Records    []*Record
	Messages   []*Message
	Events     []*Event
	Vars       []*Var // those of nodes; two roles may each have one of the same name
	Globals    []*Var
	Defs       []*Def
	Rules      []*Rule
	Bounds     []*Bound
	Properties []*Property // without the built-in well_formed
	Expects    []*Expect
	Allows     []*Allow

	Request, Grant *Rule // those that the cost line names, or nil

	Uses []Use // the first use of each feature, in the order of the features

	// Names is what package resolve knows of the spec's names, so that it can check an expression against them later.
	Names any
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

// Const is an integer, a boolean, or a set or a sequence that holds no node. Its value may use N and other constants.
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
	Name    string
	Span    Span
	Index   int
	Fields  []*Field // without from and to
	Channel *Channel
}

// Event is something that a node shows to the outside.
type Event struct {
	Name   string
	Span   Span
	Index  int
	Fields []*Field
}

// Role is a run of nodes with variables and rules of their own.
type Role struct {
	Name  string
	Span  Span
	Index int
	Count *Expr // a constant expression; nil for a role of one node, which the role's name stands for
}

// Initially keeps only the initial states where Cond is true.
type Initially struct {
	Name string
	Span Span
	Cond *Expr
}

// Var is a variable of each node, of each node of a role, or of the whole system.
// Init reads no variable and no message, nor self if the variable is global.
type Var struct {
	Name   string
	Span   Span
	Index  int
	Type   *Type
	Ghost  bool
	Init   *Expr
	InitIn bool // Init is a set or a sequence, and each node starts with any element

	Role     *Role // only its nodes have the variable; nil for all
	Global   bool  // Index is then a position in Spec.Globals
	Volatile bool  // a crash resets it to Init; never with InitIn or Global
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
