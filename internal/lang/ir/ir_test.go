package ir

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryOperatorHasARow(t *testing.T) {
	for _, op := range Ops() {
		info := op.Info()
		require.NotEmpty(t, info.Name, "operator %d", op)
		assert.Equal(t, info.Symmetry == Blind, info.Why == "", "%s gives a reason just if it can cut the symmetry", op)
	}
}

func TestAnUnknownOperatorGetsTheSafeAnswers(t *testing.T) {
	var unknown Operator
	assert.False(t, unknown.Total)
	assert.Equal(t, Numbers, unknown.Symmetry)
}

func TestARecordIsOrderedAndHoldsNodesByItsFields(t *testing.T) {
	record := func(types ...*Type) *Type {
		made := &Type{Kind: RecordType, Record: &Record{}}
		for _, field := range types {
			made.Record.Fields = append(made.Record.Fields, &Field{Type: field})
		}
		return made
	}
	assert.True(t, record(integer, record(node)).Ordered())
	assert.False(t, record(integer, record(boolean)).Ordered())
	assert.True(t, record(integer, record(nodeSet)).HoldsNode())
	assert.False(t, record(integerSet, boolean).HoldsNode())
}

func TestRefuseNamesTheLine(t *testing.T) {
	file := &File{Name: "a.ioa", Text: "sizes 2\nnetwork fifo lossy"}
	spec := &Spec{Uses: []Use{{LossyChannel, Span{File: file, Start: 8}}}}
	require.NoError(t, spec.Refuse("cost", Crashing))
	assert.EqualError(t, spec.Refuse("cost", Crashing, LossyChannel), "a.ioa:2:1: cost cannot take a spec with a `lossy` channel")
}
