package ltl

import "math"

// Set is a set of the temporal parts of one formula. The zero value is empty.
type Set [4]uint64

const wordBits = 64

// Everything has more members than any set that an automaton gives, since MaxOperators leaves a place unused.
func Everything() Set { return Set{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64} }

// IsEmpty reports whether the set has no member.
func (s Set) IsEmpty() bool { return s == Set{} }

// Intersect returns the members that both sets have.
func (s Set) Intersect(other Set) Set {
	for i := range s {
		s[i] &= other[i]
	}
	return s
}

func (s Set) union(other Set) Set {
	for i := range s {
		s[i] |= other[i]
	}
	return s
}

func (s Set) within(other Set) bool { return s.Intersect(other) == s }

func (s Set) with(slot int) Set {
	s[slot/wordBits] |= 1 << (slot % wordBits)
	return s
}

func (s Set) has(slot int) bool { return s[slot/wordBits]>>(slot%wordBits)&1 != 0 }
