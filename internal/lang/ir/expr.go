package ir

import "math"

// The range of integers. The two lowest int64 values are kept for none and for an undefined ghost.
const (
	MaxInt = math.MaxInt64 - 1
	MinInt = -MaxInt
)

// Expr is a typed expression. Every conversion is explicit: an operand has exactly (by Type.Same) the type that its
// operator needs, and both sides of a comparison, both branches of an if and all elements of a literal have one type.
// No type is left open: none, {} and [] have the type that their context gives them, or else one over bool.
type Expr struct {
	Op   Op
	Type *Type
	Span Span
	Args []*Expr

	Int     int64
	Const   *Const
	Var     *Var
	Local   *Local
	Def     *Def
	Message *Message
	Role    *Role
}

// Op is an operator. Comments give its operands; a, b and c are Args[0], Args[1] and Args[2].
// Each has a row in the table of operators.go.
type Op uint8

// The operators.
const (
	OpLiteral Op = iota // Int: an integer, 0 or 1 for a bool, or the position of an enum's value
	OpNone
	OpConst     // Const
	OpLocal     // Local
	OpVar       // Var of the node a; for a bare name, a is OpSelf. It faults if Var has a role that a is not in.
	OpGlobal    // Var, which is global
	OpLet       // b with Local bound to a, which is evaluated first and is never a bag
	OpCall      // Def applied to Args
	OpConvert   // a as Type, which differs only in optionals, at any depth; faults on a none that does not fit
	OpNodeCount // N
	OpAll       // the set of all nodes, or of all values of an enum
	OpRole      // the set of the nodes of Role
	OpRoleNode  // the one node of Role, which has no count
	OpDown      // the set of nodes that have crashed and not restarted
	OpSelf
	OpRoot
	OpTopology // T
	OpQuiet
	OpBag   // the messages of the kind Message that are in transit
	OpAfter // a in the next state; not nested, and not inside a def

	OpNeighbors // of the node a
	OpToward    // the next node from a to b
	OpSucc      // of the node a
	OpID        // the number of the node a
	OpNode      // the node with the number a

	OpNot
	OpAnd
	OpOr
	OpImplies
	OpIf    // if a then b else c
	OpOneOf // exactly one of Args; all are evaluated

	OpEqual // any type but a bag or a graph
	OpNotEqual
	OpLess // the four orderings take two values of one type for which Type.Ordered is true
	OpLessEqual
	OpGreater
	OpGreaterEqual

	OpNegate
	OpAdd
	OpSubtract
	OpMultiply
	OpDivide
	OpModulo
	OpMin   // of a and b, which are ordered as for OpLess
	OpMax   // likewise
	OpMinOf // of the set a; faults if it is empty
	OpMaxOf // likewise

	OpRecord // Type.Record built from Args, each checked against its field's type
	OpField  // field number Int of the record or message a
	OpFrom   // of the message a
	OpTo     // of the message a

	OpSet          // {Args...}
	OpRange        // a..b
	OpUnion        // of the sets a and b
	OpDifference   // of the sets a and b
	OpIntersection // of the sets a and b
	OpSubsets      // the set of all subsets of the set a
	OpSubset       // of the sets a and b
	OpIn           // a is in the set, sequence or bag b; "not in" is OpNot of this
	OpSize         // of the set, sequence or bag a
	OpSeq          // [Args...]
	OpConcat       // of the sequences a and b
	OpHead         // of the sequence a
	OpLast         // of the sequence a; faults if it is empty
	OpSlice        // a[b..c]: the elements at those positions, ends included, that the sequence a has; it never faults
	OpTail         // of the sequence a; faults if it is empty
	OpIndex        // a[b], of a sequence or a map

	// Each binder runs Local over the set, sequence or bag a. A filter that the source leaves out is the literal true.
	OpForall  // body b
	OpExists  // body b
	OpCount   // body b
	OpSum     // body b
	OpSetOf   // filter b, element c
	OpSeqOf   // filter b, element c; a is a sequence, or a set of integers, enum values or nodes, taken upwards
	OpMapOf   // the value b for each key in the set a; faults unless a is all of Type.Key (nodes, a role, an enum) or a range
	OpGraphOf // filter b, edge from c to Args[3]

	OpJoin         // of the graphs a and b
	OpAcyclic      // graph a
	OpReaches      // graph a, from b, to c
	OpReaching     // graph a, to b
	OpSink         // graph a, from b
	OpInTree       // graph a
	OpSpanningTree // graph a
	OpBetween      // graph a, nodes b and c

	numOps
)

// Binds reports whether the operator binds Local in all operands but the first.
// OpLet is not one of them, since its first operand is the value of Local and not a collection.
func (op Op) Binds() bool { return OpForall <= op && op <= OpGraphOf }
