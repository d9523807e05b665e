// Package fairness is the vocabulary in which a transition system and a search speak of fair executions.
package fairness

import (
	"encoding/binary"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
)

// Duty is something that an execution may not leave enabled for ever without doing it.
type Duty uint32

// The duties that stand for no action or message. All others lie between them.
const (
	None     Duty = 0         // the step is never forced
	Anything Duty = 1<<31 - 1 // for a search that follows no duty
)

const (
	blockedBit = 1 << 31
	dutyBytes  = 4
)

// Label is what an edge says: the duty that it does and, under symmetry, how its target renames the nodes.
type Label []uint8

// LabelBytes returns the length of a label whose renaming has that many nodes.
func LabelBytes(nodes int) int { return dutyBytes + nodes }

// AppendLabel appends a label. A blocked step is enabled, but no execution in the graph takes it:
// its edge leads back to its own state, and renames nothing.
func AppendLabel(labels []uint8, duty Duty, blocked bool, renaming []uint8) []uint8 {
	if blocked {
		duty |= blockedBit
	}
	return append(binary.LittleEndian.AppendUint32(labels, uint32(duty)), renaming...)
}

// Duty returns what the edge does.
func (l Label) Duty() Duty { return Duty(binary.LittleEndian.Uint32(l) &^ blockedBit) }

// Blocked reports whether the edge cannot be taken.
func (l Label) Blocked() bool { return binary.LittleEndian.Uint32(l)&blockedBit != 0 }

// Renaming is empty without symmetry.
func (l Label) Renaming() []uint8 { return l[dutyBytes:] }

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
