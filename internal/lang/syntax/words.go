package syntax

// The words that the grammar knows.
var (
	// reservedWords cannot name a value, since an expression or a statement could not be told from them.
	reservedWords = []string{
		"and", "else", "exists", "false", "forall", "if", "implies", "in", "leadsto", "none", "not", "or", "self", "then", "true",
	}
	literalWords = []string{"false", "none", "self", "true"}

	declarationWords = []string{
		"action", "allow", "bound", "const", "cost", "def", "drop", "enum", "expect", "extends", "ghost", "input", "invariant",
		"liveness", "message", "network", "proc", "proof", "protocol", "reachable", "receive", "record", "serializable", "sizes",
		"step", "topology", "var",
	}
	statementWords = []string{"choose", "for", "if", "let", "send"}
)

// symbols lists the punctuation, each symbol before those that it begins with.
var symbols = []string{
	"==", "!=", "<=", ">=", "..", "->",
	"=", "<", ">", "+", "-", "*", "/", "%", "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "?",
}

// mathSymbols are other spellings, for specs pasted from papers. Each stands for one or two tokens.
var mathSymbols = map[rune]string{
	'≠': "!=", '≤': "<=", '≥': ">=", '⩽': "<=", '⩾': ">=", '∧': "and", '∨': "or", '¬': "not", '⇒': "implies", '⟹': "implies",
	'∈': "in", '∉': "not in", '∀': "forall", '∃': "exists", '→': "->", '⟶': "->", '⊥': "none", '−': "-", '×': "*", '∅': "{ }",
	'↝': "leadsto", '⇝': "leadsto",
}

// foreignSymbols come from other languages. Each is an error, and is then read as what was meant.
var foreignSymbols = []struct{ wrong, right string }{
	{"===", "=="}, {"!==", "!="}, {"==>", "implies"}, {"<=>", "=="}, {"...", ".."}, {"…", ".."},
	{"&&", "and"}, {"||", "or"}, {`/\`, "and"}, {`\/`, "or"}, {"=>", "implies"}, {"~>", "leadsto"},
	{":=", "="}, {"←", "="}, {"≔", "="}, {"<>", "!="}, {"/=", "!="}, {"=<", "<="},
	{"&", "and"}, {"|", "or"}, {"!", "not"}, {"~", "not"}, {"–", "-"}, {"—", "-"}, {"∪", "+"}, {"∖", "-"},
}
