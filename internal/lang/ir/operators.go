package ir

// Operator is what is known of an Op without running it. The zero value of each field is the safe answer.
type Operator struct {
	Name string // its spelling or, if it has none, a noun for it

	// Total says that the operator never faults, though its operands may, and it may pass one of the checker's limits.
	Total bool

	Symmetry NodeUse
	Why      string // if it can cut the symmetry, the rest of the sentence "this line ..."

	// Signature is set if the types are fixed. The type checker then needs no code for the operator.
	Signature *Signature
}

// NodeUse says what an operator can tell about nodes, and so which renamings of them it survives.
type NodeUse uint8

// The uses of nodes.
const (
	Numbers   NodeUse = iota // it may depend on their numbers
	Orders                   // it depends on their numbers if its first operand holds nodes
	Lists                    // it depends on their numbers if its first operand is a set that holds nodes
	FixesRoot                // it tells the root from the others
	Blind                    // it survives every automorphism of the topology that keeps the roles
)

// Signature gives the way in which an operator is written, and its types.
type Signature struct {
	Notation Notation
	Result   *Type
	Params   []*Type
}

// Notation is where an operator's name stands.
type Notation uint8

// The notations.
const (
	Function Notation = iota // name(a, b)
	Prefix                   // name a
	Infix                    // a name b
)

// Ops lists every operator.
func Ops() []Op {
	ops := make([]Op, numOps)
	for i := range ops {
		ops[i] = Op(i)
	}
	return ops
}

// Info returns the operator's row of the table.
func (op Op) Info() Operator { return operators[op] }

// String gives the operator's name, which several may share.
func (op Op) String() string { return operators[op].Name }

var (
	boolean    = &Type{Kind: BoolType}
	integer    = &Type{Kind: IntType}
	node       = &Type{Kind: NodeType}
	graph      = &Type{Kind: GraphType}
	nodeSet    = &Type{Kind: SetType, Elem: node}
	integerSet = &Type{Kind: SetType, Elem: integer}
)

func function(result *Type, params ...*Type) *Signature { return &Signature{Function, result, params} }
func prefix(result *Type, params ...*Type) *Signature   { return &Signature{Prefix, result, params} }
func infix(result *Type, params ...*Type) *Signature    { return &Signature{Infix, result, params} }

// A variable or a field can fault because it may be an undefined ghost. The type checker allows toward only on a tree
// and succ only on a ring, where they follow the automorphisms.
var operators = [numOps]Operator{
	OpLiteral:      {Name: "a literal", Total: true, Symmetry: Blind},
	OpNone:         {Name: "none", Total: true, Symmetry: Blind},
	OpConst:        {Name: "a constant", Total: true, Symmetry: Blind},
	OpLocal:        {Name: "a local name", Total: true, Symmetry: Blind},
	OpVar:          {Name: "a variable", Symmetry: Blind},
	OpGlobal:       {Name: "a global variable", Symmetry: Blind},
	OpLet:          {Name: "let", Total: true, Symmetry: Blind},
	OpCall:         {Name: "a def", Symmetry: Blind},
	OpConvert:      {Name: "a conversion", Symmetry: Blind},
	OpNodeCount:    {Name: "N", Total: true, Symmetry: Blind},
	OpAll:          {Name: "all values", Total: true, Symmetry: Blind},
	OpRole:         {Name: "a role", Total: true, Symmetry: Blind},
	OpRoleNode:     {Name: "a role's node", Total: true, Symmetry: Blind},
	OpDown:         {Name: "down", Total: true, Symmetry: Blind},
	OpSelf:         {Name: "self", Total: true, Symmetry: Blind},
	OpRoot:         {Name: "root", Total: true, Symmetry: FixesRoot, Why: "mentions root"},
	OpTopology:     {Name: "T", Total: true, Symmetry: Blind},
	OpQuiet:        {Name: "quiet", Symmetry: Blind},
	OpBag:          {Name: "the messages of a kind", Total: true, Symmetry: Blind},
	OpAfter:        {Name: "after", Total: true, Symmetry: Blind},
	OpNeighbors:    {Name: "neighbors", Total: true, Symmetry: Blind},
	OpToward:       {Name: "toward", Total: true, Symmetry: Blind},
	OpSucc:         {Name: "succ", Total: true, Symmetry: Blind},
	OpID:           {Name: "id", Total: true, Symmetry: Numbers, Why: "takes the number of a node", Signature: function(integer, node)},
	OpNode:         {Name: "node", Symmetry: Numbers, Why: "picks a node by its number", Signature: function(node, integer)},
	OpNot:          {Name: "not", Total: true, Symmetry: Blind, Signature: prefix(boolean, boolean)},
	OpAnd:          {Name: "and", Total: true, Symmetry: Blind, Signature: infix(boolean, boolean, boolean)},
	OpOr:           {Name: "or", Total: true, Symmetry: Blind, Signature: infix(boolean, boolean, boolean)},
	OpImplies:      {Name: "implies", Total: true, Symmetry: Blind, Signature: infix(boolean, boolean, boolean)},
	OpIf:           {Name: "if", Total: true, Symmetry: Blind},
	OpOneOf:        {Name: "one_of", Total: true, Symmetry: Blind},
	OpEqual:        {Name: "==", Total: true, Symmetry: Blind},
	OpNotEqual:     {Name: "!=", Total: true, Symmetry: Blind},
	OpLess:         {Name: "<", Total: true, Symmetry: Orders, Why: "compares nodes by number"},
	OpLessEqual:    {Name: "<=", Total: true, Symmetry: Orders, Why: "compares nodes by number"},
	OpGreater:      {Name: ">", Total: true, Symmetry: Orders, Why: "compares nodes by number"},
	OpGreaterEqual: {Name: ">=", Total: true, Symmetry: Orders, Why: "compares nodes by number"},
	OpNegate:       {Name: "-", Total: true, Symmetry: Blind, Signature: prefix(integer, integer)},
	OpAdd:          {Name: "+", Symmetry: Blind},
	OpSubtract:     {Name: "-", Symmetry: Blind},
	OpMultiply:     {Name: "*", Symmetry: Blind},
	OpDivide:       {Name: "/", Symmetry: Blind, Signature: infix(integer, integer, integer)},
	OpModulo:       {Name: "%", Symmetry: Blind, Signature: infix(integer, integer, integer)},
	OpMin:          {Name: "min", Total: true, Symmetry: Orders, Why: "takes the lowest of some nodes"},
	OpMax:          {Name: "max", Total: true, Symmetry: Orders, Why: "takes the highest of some nodes"},
	OpMinOf:        {Name: "min", Symmetry: Orders, Why: "takes the lowest of some nodes"},
	OpMaxOf:        {Name: "max", Symmetry: Orders, Why: "takes the highest of some nodes"},
	OpRecord:       {Name: "a record", Symmetry: Blind},
	OpField:        {Name: "a field", Symmetry: Blind},
	OpFrom:         {Name: "from", Total: true, Symmetry: Blind},
	OpTo:           {Name: "to", Total: true, Symmetry: Blind},
	OpSet:          {Name: "a set", Total: true, Symmetry: Blind},
	OpRange:        {Name: "..", Total: true, Symmetry: Blind, Signature: infix(integerSet, integer, integer)},
	OpUnion:        {Name: "+", Total: true, Symmetry: Blind},
	OpDifference:   {Name: "-", Total: true, Symmetry: Blind},
	OpIntersection: {Name: "*", Total: true, Symmetry: Blind},
	OpSubsets:      {Name: "subsets", Total: true, Symmetry: Blind},
	OpSubset:       {Name: "subset", Total: true, Symmetry: Blind},
	OpIn:           {Name: "in", Total: true, Symmetry: Blind},
	OpSize:         {Name: "size", Symmetry: Blind},
	OpSeq:          {Name: "a sequence", Total: true, Symmetry: Blind},
	OpConcat:       {Name: "+", Total: true, Symmetry: Blind},
	OpHead:         {Name: "head", Symmetry: Blind},
	OpLast:         {Name: "last", Symmetry: Blind},
	OpSlice:        {Name: "a slice", Total: true, Symmetry: Blind},
	OpTail:         {Name: "tail", Symmetry: Blind},
	OpIndex:        {Name: "an index", Symmetry: Blind},
	OpForall:       {Name: "forall", Total: true, Symmetry: Blind},
	OpExists:       {Name: "exists", Total: true, Symmetry: Blind},
	OpCount:        {Name: "count", Total: true, Symmetry: Blind},
	OpSum:          {Name: "sum", Symmetry: Blind},
	OpSetOf:        {Name: "a set comprehension", Total: true, Symmetry: Blind},
	OpSeqOf:        {Name: "a sequence comprehension", Total: true, Symmetry: Lists, Why: "lists nodes in the order of their numbers"},
	OpMapOf:        {Name: "a map", Symmetry: Blind},
	OpGraphOf:      {Name: "a graph", Total: true, Symmetry: Blind},
	OpJoin:         {Name: "+", Total: true, Symmetry: Blind},
	OpAcyclic:      {Name: "acyclic", Total: true, Symmetry: Blind, Signature: function(boolean, graph)},
	OpReaches:      {Name: "reaches", Total: true, Symmetry: Blind, Signature: function(boolean, graph, node, node)},
	OpReaching:     {Name: "reaching", Total: true, Symmetry: Blind, Signature: function(nodeSet, graph, node)},
	OpSink:         {Name: "sink", Symmetry: Blind, Signature: function(node, graph, node)},
	OpInTree:       {Name: "in_tree", Total: true, Symmetry: Blind, Signature: function(boolean, graph)},
	OpSpanningTree: {Name: "spanning_tree", Total: true, Symmetry: Blind, Signature: function(boolean, graph)},
	OpBetween:      {Name: "between", Symmetry: Blind, Signature: function(nodeSet, graph, node, node)},
}
