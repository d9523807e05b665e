package syntax

// The words that the grammar knows.
var (
	// reservedWords cannot name a value, since an expression or a statement could not be told from them.
	reservedWords = []string{
		"and", "else", "exists", "false", "forall", "if", "implies", "in", "leadsto", "none", "not", "or", "self", "then", "true",
	}
	literalWords = []string{"false", "none", "self", "true"}

	declarationWords = []string{
		"action", "allow", "bound", "channel", "const", "cost", "crashes", "def", "discard", "drop", "enum", "event", "expect",
		"extends", "fairness", "ghost", "global", "implements", "init", "initially", "input", "invariant", "liveness", "message",
		"network", "proc", "proof", "protocol", "reachable", "receive", "record", "restart", "role", "serializable", "sizes",
		"step", "temporal", "topology", "type", "var", "volatile",
	}
	// memberWords start the declarations that a role may hold.
	memberWords = []string{"action", "def", "discard", "drop", "fairness", "init", "input", "proc", "receive", "restart", "var"}

	statementWords = []string{"choose", "for", "if", "let", "send"}
	// hideableStatements start a statement only in a spec that has no proc of that name.
	hideableStatements = []string{"assert", "emit", "return"}
)

// symbols lists the punctuation, each symbol before those that it begins with.
var symbols = []string{
	"==", "!=", "<=", ">=", "..", "->",
	"=", "<", ">", "+", "-", "*", "/", "%", "□", "◇", "(", ")", "[", "]", "{", "}", ",", ":", ";", ".", "?",
}

// mathSymbols are other spellings, for specs pasted from papers. Each stands for one or two tokens.
var mathSymbols = map[rune]string{
	'≠': "!=", '≤': "<=", '≥': ">=", '⩽': "<=", '⩾': ">=", '∧': "and", '∨': "or", '¬': "not", '⇒': "implies", '⟹': "implies",
	'∈': "in", '∉': "not in", '∀': "forall", '∃': "exists", '→': "->", '⟶': "->", '⊥': "none", '−': "-", '×': "*", '∅': "{ }",
	'↝': "leadsto", '⇝': "leadsto", '∪': "+", '∩': "*", '◻': "□", '◊': "◇", '⋄': "◇", '♢': "◇",
}

// foreignSymbols come from other languages. Each is an error, and is then read as what was meant.
var foreignSymbols = []struct{ wrong, right string }{
	{"===", "=="}, {"!==", "!="}, {"==>", "implies"}, {"<=>", "=="}, {"...", ".."}, {"…", ".."},
	{"&&", "and"}, {"||", "or"}, {`/\`, "and"}, {`\/`, "or"}, {"=>", "implies"}, {"~>", "leadsto"},
	{":=", "="}, {"←", "="}, {"≔", "="}, {"<>", "!="}, {"/=", "!="}, {"=<", "<="},
	{"&", "and"}, {"|", "or"}, {"!", "not"}, {"~", "not"}, {"–", "-"}, {"—", "-"}, {"∖", "-"},
}

// otherMeanings are the foreign symbols whose usual replacement may not be what was meant, with the rest of the hint.
var otherMeanings = map[string]string{
	"&":  ", or `*` for the intersection of sets",
	"|":  ", or `+` for the union of sets",
	"<>": ", or `eventually` in a `temporal` property",
}
