package invariants

import (
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// instanceJob is the search of one instance.
type instanceJob struct {
	config              machine.Config // its Properties are the selected ones
	symmetry, keepGoing bool
	workers             int
	maxStates           int64          // 0 for no limit
	maxMessages         int            // for reachableFacts: stop once a state has more than this many in transit; 0 for no limit
	memory              *memory.Budget // shared by searches that run side by side
	progress            func(states int64, depth int)
}

// instanceOutcome is what the search of one instance found.
type instanceOutcome struct {
	// result starts as newInstanceResult(config). A reachable property with no witness in a complete, uncut
	// search is violated, without a trace.
	result InstanceResult
	usage
}

// usage is what a search put to use.
type usage struct {
	fired          []int64           // by the rule's index
	sent, received []bool            // by the message's index
	premiseSeen    map[*ir.Expr]bool // by the implies expression, or by a liveness property's Cond
}
