package value

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

// someTypes has a type of each form, over a role whose nodes are 1 and 2.
func someTypes() []*Type {
	number := &Type{Kind: ir.IntType, Lo: -1, Hi: 1}
	node := &Type{Kind: ir.NodeType, Lo: 1, Hi: 2, HasNodes: true}
	optional := &Type{Kind: ir.OptionalType, Elem: node, HasNodes: true}
	nodes := &Type{Kind: ir.SetType, Elem: node, HasNodes: true}
	return []*Type{
		number, node, optional, nodes,
		{Kind: ir.OptionalType, Elem: nodes, HasNodes: true},
		{Kind: ir.SetType, Elem: optional, HasNodes: true},
		{Kind: ir.SeqType, Max: 2, Elem: optional, HasNodes: true},
		{Kind: ir.MapType, Key: node, Elem: number, HasNodes: true},
		{Kind: ir.RecordType, Fields: []*Type{number, nodes}, HasNodes: true},
	}
}

func keyOf(v Value) string { return string(AppendKey(nil, v)) }

func TestATypeListsCountsAndContainsTheSameValues(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i, form := range someTypes() {
		all := form.Values()
		require.Len(t, all, form.Count(1000), "type %d", i)
		assert.Equal(t, 2, form.Count(1), "a count stops just past its limit")
		for j, a := range all {
			require.True(t, form.Contains(a))
			require.True(t, Equal(a, a.Clone()))
			for k, b := range all {
				require.Equal(t, j == k, Equal(a, b))
				require.Equal(t, j == k, keyOf(a) == keyOf(b))
				require.Equal(t, Compare(a, b), -Compare(b, a))
			}
		}
		for range 50 {
			drawn := form.Random(rng)
			require.True(t, slices.ContainsFunc(all, func(v Value) bool { return Equal(v, drawn) }))
		}
	}
}

func TestRenamingStaysInATypeAndCanBeUndone(t *testing.T) {
	swap := []uint8{0, 2, 1}
	for _, form := range someTypes() {
		moved := false
		for _, v := range form.Values() {
			renamed := form.Permute(v, swap)
			require.True(t, form.Contains(renamed))
			require.True(t, Equal(v, form.Permute(renamed, swap)))
			moved = moved || !Equal(v, renamed)
		}
		assert.Equal(t, form.HasNodes, moved)
	}
}

func TestNoneIsNotTheSetOfNode63(t *testing.T) {
	last := Word(uint64(NodeSet(0).With(63)))
	assert.Equal(t, None.N, last.N)
	assert.False(t, last.IsNone() || Equal(last, None) || keyOf(last) == keyOf(None))
}

func TestACloneSharesNothing(t *testing.T) {
	original := Compound(0, []Value{Compound(0, []Value{Word(1)}), None})
	clone := original.Clone()
	original.At(0).Items()[0] = Word(2)
	assert.EqualValues(t, 1, clone.At(0).At(0).N)
	assert.True(t, clone.At(1).IsNone())
}

func TestNodeRanges(t *testing.T) {
	assert.Equal(t, []int{2, 3}, slices.Collect(NodeRange(2, 3).All()))
	assert.Equal(t, 64, NodeRange(0, 63).Size())
	assert.Zero(t, NodeRange(3, 2))
}
