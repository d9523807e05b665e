package eval

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

// ItemOf returns the item of a record or message that a field access reads.
func ItemOf(e *ir.Expr) int { return itemOf(e) }
