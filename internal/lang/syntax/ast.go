// Package syntax reads the text of one spec file into a tree. It knows nothing of names or types.
package syntax

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

// The limits on one file. They keep every later walk of the tree short and shallow.
const (
	MaxFileSize = 1 << 20
	MaxNesting  = 500 // brackets, blocks, and operators in one chain
)

// File is a parsed spec file.
type File struct {
	Source *ir.File
	Decls  []*Decl

	// Skipped holds the words of what could not be parsed. One of them may have been declared there,
	// so it is no news that it is unknown.
	Skipped map[string]bool

	// Choices holds the words that the grammar allows where Placeholder stands, if it allows no others there.
	Choices []string
}

// Placeholder is a word that no spec uses. An editor puts it where the user is typing, to learn what could stand there.
const Placeholder = "ǁhereǁ"

// Word is a name or the content of a string, with its place.
type Word struct {
	Text string
	Span ir.Span
}

// Decl is a declaration. Which fields are set depends on its keyword.
type Decl struct {
	Keyword string
	Span    ir.Span
	Name    Word // also the operand of extends and topology, the rule of fairness, and the verdict of expect
	Text    string

	Fields []*Field // parameters, or the fields of a record or a message
	Words  []Word   // an enum's values, a pattern's fields, a proof's claims, a channel's kinds, or the names in expect and fairness
	Given  []Word
	Target Word // a pattern's message, the rule after "on", the request, the namespace of drop, a service, or a strength
	Sender Word
	Grant  Word

	Ghost, Global, Volatile, In bool // of a var

	Order              Word // of network and channel, whose capacity is Value
	Lossy, Duplicating bool

	Members []*Decl // of a role, whose count is Value

	Type   *Type
	Value  *Expr // also a condition, the left side of leadsto, and the number of crashes
	Among  *Expr // of crashes
	Goal   *Expr
	When   *Expr
	Assume *Expr
	Body   []*Stmt

	Lo, Hi   int  // of sizes and expect
	AllSizes bool // of expect
	Settings []Setting
}

// Field is a name with a type.
type Field struct {
	Name  Word
	Type  *Type
	Ghost bool
}

// Setting is one item after "with".
type Setting struct {
	Name  Word
	Value *Expr
}

// TypeKind is the form of a type.
type TypeKind uint8

// The forms of a type.
const (
	NamedType    TypeKind = iota // Name
	RangeType                    // Lo..Hi
	OptionalType                 // Elem?
	SetType                      // set of Elem
	SeqType                      // seq[Hi] of Elem
	MapType                      // map Key to Elem
)

// Type is a type as it is written.
type Type struct {
	Kind      TypeKind
	Span      ir.Span
	Name      string
	Lo, Hi    *Expr
	Key, Elem *Type
}

// ExprKind is the form of an expression.
type ExprKind uint8

// The forms of an expression; a, b, c and d are its Args, and x is its Local.
const (
	Name    ExprKind = iota // Word, which may be true, false, none or self
	Number                  // Int
	String                  // Word
	Paren                   // (a)
	Unary                   // Word a
	Binary                  // a Word b
	IfElse                  // if a then b else c
	Dot                     // a.Word
	Index                   // a[b]
	Slice                   // a[b..c]
	LetIn                   // let x = a: b
	Call                    // a(b, ...)
	Set                     // {a, ...}
	Seq                     // [a, ...]
	Fold                    // Word x in a: b, for the quantifiers, and Word(x in a: b); More are further names after x
	SeqOf                   // [c for x in a if b]; b may be nil
	SetOf                   // {c for x in a if b}; b may be nil
	MapOf                   // {Word: b for x in a}, where Word is x
	GraphOf                 // [c -> d for x in a if b]; b may be nil
)

// Expr is an expression.
type Expr struct {
	Kind  ExprKind
	Span  ir.Span
	Word  Word
	Local Word
	More  []Word
	Int   int64
	Args  []*Expr

	height int
}

// Stmt is a statement. Which fields are set depends on its kind.
type Stmt struct {
	Kind       ir.StmtKind
	Span       ir.Span
	Name       Word   // a local, a message, an event or a proc
	Text       string // of an assert
	Target     *Expr
	Value      *Expr
	Args       []*Expr
	Body, Else []*Stmt
}
