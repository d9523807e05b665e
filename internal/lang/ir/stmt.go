package ir

// Stmt is a statement. Which fields are set depends on its kind.
type Stmt struct {
	Kind StmtKind
	Span Span

	Var     *Var
	Path    []Selector
	Local   *Local
	Message *Message
	Event   *Event
	Text    string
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
	Assign StmtKind = iota // Var, which may be global, then Path, = Value; Value has the type of the part, and no step of Path is optional
	Let                    // Local = Value, for the rest of the block; never a bag
	If                     // if Value { Body } else { Else }
	For                    // for Local in Value { Body }: a sequence, or a set of integers, enum values or nodes
	Choose                 // choose Local in Value, a set or a sequence, for the rest of the block
	Send                   // send Message(Args) to Value
	Call                   // Body with Params bound to Args: a proc's own copy for this call, with Locals of its own
	Return                 // ends the innermost Call or, outside any, the rule
	Assert                 // faults unless Value is true; Text may be empty
	Emit                   // emit Event(Args), each checked against its field's type; Args may read ghosts
)
