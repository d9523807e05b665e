package ir

// Walker visits expressions in source order and follows calls into defs, each def once.
type Walker struct {
	Visit func(*Expr)
	seen  map[*Def]bool
}

// Expr visits e, which may be nil, and all that it contains or calls.
func (w *Walker) Expr(e *Expr) {
	if e == nil {
		return
	}
	w.Visit(e)
	for _, arg := range e.Args {
		w.Expr(arg)
	}
	if e.Op == OpCall && !w.seen[e.Def] {
		if w.seen == nil {
			w.seen = map[*Def]bool{}
		}
		w.seen[e.Def] = true
		w.Expr(e.Def.Body)
	}
}

// Block visits every expression of the statements.
func (w *Walker) Block(block []*Stmt) {
	EachStmt(block, func(stmt *Stmt) {
		for _, operand := range stmt.Operands() {
			w.Expr(operand)
		}
	})
}

// Rule visits the guards and the body of a rule.
func (w *Walker) Rule(rule *Rule) {
	w.Expr(rule.When)
	w.Expr(rule.Assume)
	w.Block(rule.Body)
}

// Property visits the expressions of a property, and of all that a proof claims or is given. It does not enter
// a service, which is a spec of its own.
func (w *Walker) Property(property *Property) {
	seen := map[*Property]bool{}
	var visit func(...*Property)
	visit = func(properties ...*Property) {
		for _, p := range properties {
			if !seen[p] {
				seen[p] = true
				for _, binding := range p.Over {
					w.Expr(binding.Domain)
				}
				w.Formula(p.Formula)
				w.Expr(p.Cond)
				w.Expr(p.Goal)
				visit(p.Claims...)
				visit(p.Given...)
			}
		}
	}
	visit(property)
}

// Formula visits the atoms of f, which may be nil, and the sets of its quantifiers.
func (w *Walker) Formula(f *Formula) {
	if f == nil {
		return
	}
	w.Expr(f.Domain)
	w.Expr(f.Cond)
	for _, arg := range f.Args {
		w.Formula(arg)
	}
}

// EachStmt calls visit for each statement of a block, and of the blocks inside it.
func EachStmt(block []*Stmt, visit func(*Stmt)) {
	for _, stmt := range block {
		visit(stmt)
		EachStmt(stmt.Body, visit)
		EachStmt(stmt.Else, visit)
	}
}

// Operands lists the statement's own expressions, without those of its blocks.
func (s *Stmt) Operands() []*Expr {
	var operands []*Expr
	for _, selector := range s.Path {
		if selector.Index != nil {
			operands = append(operands, selector.Index)
		}
	}
	operands = append(operands, s.Args...)
	if s.Value != nil {
		operands = append(operands, s.Value)
	}
	return operands
}
