// Package fairness is the vocabulary in which a transition system and a search speak of fair executions.
package fairness

import (
	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// Anything is for a search that follows no duty.
const Anything Duty = MaxNumber + 1

// Marks has a bit for each state and subject. Goroutines may set those of different states.
type Marks struct {
	bytes    []uint8
	perState int
}

// NewMarks returns marks that are all clear.
func NewMarks(pool *memory.Pool, states, subjects int) (Marks, error) {
	perState := (subjects + 7) / 8
	bytes, err := memory.Make[uint8](pool, states*perState)
	return Marks{bytes, perState}, err
}

// Set sets one mark.
func (m Marks) Set(state, subject int) { m.bytes[state*m.perState+subject>>3] |= 1 << (subject & 7) }

// Has reads one mark.
func (m Marks) Has(state, subject int) bool {
	return m.bytes[state*m.perState+subject>>3]>>(subject&7)&1 != 0
}

// Question asks whether one of some subjects can wait for ever.
type Question struct {
	Subjects []int // renaming one of them gives one of them
	Starts   Marks // where a subject's wait begins, a part of Waits
	Waits    Marks // where it is not over

	RenameSubject func(place int, renaming []uint8) int // from and to places in Subjects
	RenameDuty    func(duty Duty, renaming []uint8) Duty
}

// Lasso is a wait without end. If the cycle is empty, the execution stops after the stem. Under symmetry the cycle
// may come back to a renamed state; repeating it then closes it, and each round is fair.
type Lasso struct {
	Start, Subject int
	Stem, Cycle    []Hop
}

// Hop is one edge of a lasso.
type Hop struct {
	Label  Label
	Target int
}
