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
}

// Op is an operator. Comments give its operands; a, b and c are Args[0], Args[1] and Args[2].
type Op uint8

// The operators.
const (
	OpLiteral Op = iota // Int: an integer, 0 or 1 for a bool, or the position of an enum's value
	OpNone
	OpConst     // Const
	OpLocal     // Local
	OpVar       // Var of the node a; for a bare name, a is OpSelf
	OpCall      // Def applied to Args
	OpConvert   // a as Type, which differs only in optionals, at any depth; faults on a none that does not fit
	OpNodeCount // N
	OpAll       // the set of all nodes, or of all values of an enum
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
	OpLess // the four orderings take integers, nodes or values of one enum
	OpLessEqual
	OpGreater
	OpGreaterEqual

	OpNegate
	OpAdd
	OpSubtract
	OpMultiply
	OpDivide
	OpModulo
	OpMin   // of a and b: integers, nodes or values of one enum
	OpMax   // likewise
	OpMinOf // of the set a; faults if it is empty
	OpMaxOf // likewise

	OpRecord // Type.Record built from Args, each checked against its field's type
	OpField  // field number Int of the record or message a
	OpFrom   // of the message a
	OpTo     // of the message a

	OpSet        // {Args...}
	OpRange      // a..b
	OpUnion      // of the sets a and b
	OpDifference // of the sets a and b
	OpSubset     // of the sets a and b
	OpIn         // a is in the set, sequence or bag b; "not in" is OpNot of this
	OpSize       // of the set, sequence or bag a
	OpSeq        // [Args...]
	OpConcat     // of the sequences a and b
	OpHead       // of the sequence a
	OpTail       // of the sequence a; faults if it is empty
	OpIndex      // a[b], of a sequence or a map

	// Each binder runs Local over the set, sequence or bag a. A filter that the source leaves out is the literal true.
	OpForall  // body b
	OpExists  // body b
	OpCount   // body b
	OpSum     // body b
	OpSetOf   // filter b, element c
	OpMapOf   // the value b for each key in the set a; faults unless a is all nodes, all of an enum, or a range
	OpGraphOf // filter b, edge from c to Args[3]

	OpJoin         // of the graphs a and b
	OpAcyclic      // graph a
	OpReaches      // graph a, from b, to c
	OpReaching     // graph a, to b
	OpSink         // graph a, from b
	OpInTree       // graph a
	OpSpanningTree // graph a
	OpBetween      // graph a, nodes b and c
)

// Binds reports whether the operator binds Local in all operands but the first.
func (op Op) Binds() bool { return OpForall <= op && op <= OpGraphOf }

// Stmt is a statement. Which fields are set depends on its kind.
type Stmt struct {
	Kind StmtKind
	Span Span

	Var     *Var
	Path    []Selector
	Local   *Local
	Message *Message
	Value   *Expr
	Args    []*Expr
	Params  []*Local
	Body    []*Stmt
	Else    []*Stmt

	// Ghost marks an if whose condition depends on a ghost. Its branches hold nothing but lets, ifs, calls and
	// assignments to ghosts. If the condition faults, every variable that either branch assigns becomes undefined.
	Ghost bool
}

// Selector picks part of a variable: the element at Index of a map or sequence or, if Index is nil, a record's field.
type Selector struct {
	Index *Expr
	Field int
}

// StmtKind is the form of a statement.
type StmtKind uint8

// The statements.
const (
	Assign StmtKind = iota // Var, then Path, = Value; Value has the type of the part, and no step of Path is optional
	Let                    // Local = Value, for the rest of the block; never a bag
	If                     // if Value { Body } else { Else }
	For                    // for Local in Value { Body }: a sequence, or a set of integers, enum values or nodes
	Choose                 // choose Local in Value, a set or a sequence, for the rest of the block
	Send                   // send Message(Args) to Value
	Call                   // Body with Params bound to Args: a proc's own copy for this call, with Locals of its own
)
