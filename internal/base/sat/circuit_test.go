package sat

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func never() error { return nil }

const inputs = 12

// signal is a wire with its value under every setting of the inputs, worked out without the circuit.
type signal struct {
	lit   Lit
	table [1 << inputs / 64]uint64
}

func (s signal) not() signal {
	s.lit = s.lit.Not()
	for i := range s.table {
		s.table[i] = ^s.table[i]
	}
	return s
}

func (s signal) at(setting int) bool { return s.table[setting/64]>>(setting%64)&1 == 1 }

func inputSignals(c *Circuit) []signal {
	signals := make([]signal, inputs)
	for i := range signals {
		signals[i].lit = c.Input()
		for setting := range 1 << inputs {
			signals[i].table[setting/64] |= uint64(setting>>i&1) << (setting % 64)
		}
	}
	return signals
}

func randomGate(c *Circuit, rng *rand.Rand, x, y, z signal) (out signal) {
	kind := rng.IntN(4)
	out.lit = []func() Lit{
		func() Lit { return c.And(x.lit, y.lit) }, func() Lit { return c.Or(x.lit, y.lit, z.lit) },
		func() Lit { return c.If(x.lit, y.lit, z.lit) }, func() Lit { return c.If(x.lit, y.lit.Not(), y.lit) },
	}[kind]()
	for i := range out.table {
		x, y, z := x.table[i], y.table[i], z.table[i]
		out.table[i] = [...]uint64{x & y, x | y | z, x&y | ^x&z, x ^ y}[kind]
	}
	return out
}

// Each circuit grows between its searches, as the encoder's do.
func TestSolveAgreesWithTruthTables(t *testing.T) {
	answers := map[bool]int{}
	for seed := range uint64(150) {
		c, rng := New(), rand.New(rand.NewPCG(seed, 0))
		if seed%2 == 0 {
			c.solver.lessonRoom = 3
		}
		signals := inputSignals(c)
		some := func() signal {
			s := signals[rng.IntN(len(signals))]
			return []signal{s, s.not()}[rng.IntN(2)]
		}
		for range 30 {
			for range 10 {
				signals = append(signals, randomGate(c, rng, some(), some(), some()))
			}
			all, goals := signal{}.not(), make([]Lit, 1+rng.IntN(12))
			for i := range goals {
				goal := some()
				goals[i] = goal.lit
				for word := range all.table {
					all.table[word] &= goal.table[word]
				}
			}
			found, err := c.Solve(never, goals...)
			require.NoError(t, err)
			require.Equal(t, all.table != signal{}.table, found, "seed %d", seed)
			if answers[found]++; found {
				setting := 0
				for i, input := range signals[:inputs] {
					if c.Value(input.lit) {
						setting |= 1 << i
					}
				}
				require.False(t, slices.ContainsFunc(signals, func(s signal) bool { return s.at(setting) != c.Value(s.lit) }), "seed %d", seed)
			}
		}
	}
	assert.Greater(t, min(answers[true], answers[false]), 1000)
}

// roosting returns, for each pigeon, when it has a hole, and when no hole has two pigeons.
func roosting(c *Circuit, pigeons, holes int) (housed []Lit, apart Lit) {
	housed, apart = make([]Lit, pigeons), True
	for range holes {
		taken := False
		for pigeon := range housed {
			sits := c.Input()
			housed[pigeon], apart, taken = c.Or(housed[pigeon], sits), c.And(apart, c.And(taken, sits).Not()), c.Or(taken, sits)
		}
	}
	return housed, apart
}

func TestALongSearchForgetsNothingThatItNeeds(t *testing.T) {
	c := New()
	c.solver.lessonRoom = 100
	housed, apart := roosting(c, 8, 7)
	found, err := c.Solve(never, apart, c.And(housed...))
	require.NoError(t, err)
	assert.False(t, found)
	assert.Greater(t, c.solver.lessonRoom, 100, "it never had to forget")
	for left := range housed {
		found, err = c.Solve(never, append(slices.Delete(slices.Clone(housed), left, left+1), apart)...)
		require.NoError(t, err)
		assert.True(t, found)
	}
}

func TestASearchCanBeStoppedAndAnotherStarted(t *testing.T) {
	c, enough := New(), errors.New("enough")
	housed, apart := roosting(c, 20, 19)
	_, err := c.Solve(func() error {
		if c.DeadEnds() > 500 {
			return enough
		}
		return nil
	}, append(housed, apart)...)
	require.ErrorIs(t, err, enough)
	found, err := c.Solve(never, apart, housed[0], housed[1])
	require.NoError(t, err)
	assert.True(t, found)
}
