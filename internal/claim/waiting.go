package claim

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// Waiting lists the nodes that the leading foralls of a liveness property stand for, in a violation of it.
func (f *Finding) Waiting() (nodes []int) {
	for local, v := range f.scene.Locals {
		if local.Type.Kind == ir.NodeType {
			nodes = append(nodes, int(v.N))
		}
	}
	slices.Sort(nodes)
	return slices.Compact(nodes)
}
