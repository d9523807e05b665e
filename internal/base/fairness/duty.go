package fairness

import "encoding/binary"

// Duty is something that a fair execution may not put off for ever, such as one node's action or the receipt of one
// message. The system numbers its duties, and gives each step the one that taking the step meets.
//
// A weak duty may not stay enabled for ever without being met. A strong one may not be enabled infinitely often
// without being met infinitely often. A duty has the same strength on every step, and under every renaming.
type Duty uint32

// None is the duty of a step that meets none, such as a loss or a crash.
const None Duty = 0

// MaxNumber is the highest number that a duty can have. The lowest is 1.
const MaxNumber = 1<<29 - 2

// The bits above a duty's number.
const (
	strongBit   Duty = 1 << 29
	unforcedBit Duty = 1 << 30
	blockedBit  Duty = 1 << 31 // only in a label
	numberBits       = strongBit - 1
)

// NewDuty returns the duty with a number from 1 to MaxNumber.
func NewDuty(number uint32, strong bool) Duty {
	if strong {
		return Duty(number) | strongBit
	}
	return Duty(number)
}

// Number returns the number that the duty was given.
func (d Duty) Number() uint32 { return uint32(d & numberBits) }

// WithNumber returns a duty that differs only in its number. It serves to rename a duty.
func (d Duty) WithNumber(number uint32) Duty { return d&^numberBits | Duty(number) }

// Strong reports whether the duty is strong.
func (d Duty) Strong() bool { return d&strongBit != 0 }

// Unforced returns the duty of a step that meets d when it is taken, but does not enable d by being possible.
// The receipt of a message by a rule without fairness is such a step.
func (d Duty) Unforced() Duty {
	if d == None {
		return None
	}
	return d | unforcedBit
}

// Forces reports whether a step with this duty enables it. An execution may stop where no step does.
func (d Duty) Forces() bool { return d != None && d&unforcedBit == 0 }

// Label is what an edge says: its step's duty and, under symmetry, how its target renames the nodes.
type Label []uint8

const dutyBytes = 4

// LabelBytes returns the length of a label whose renaming has that many nodes.
func LabelBytes(nodes int) int { return dutyBytes + nodes }

// AppendLabel appends a label. A blocked step is enabled, but no execution in the graph takes it:
// its edge leads back to its own state, and renames nothing.
func AppendLabel(labels []uint8, duty Duty, blocked bool, renaming []uint8) []uint8 {
	if blocked {
		duty |= blockedBit
	}
	labels = binary.LittleEndian.AppendUint32(labels, uint32(duty))
	return append(labels, renaming...)
}

func (l Label) word() Duty { return Duty(binary.LittleEndian.Uint32(l)) }

// Duty returns the duty that the label was made with.
func (l Label) Duty() Duty { return l.word() &^ blockedBit }

// Meets returns the duty that taking the edge meets, or None.
func (l Label) Meets() Duty { return l.word() &^ (blockedBit | unforcedBit) }

// Enables returns the duty that the edge enables in its state, or None.
func (l Label) Enables() Duty {
	if duty := l.Duty(); duty&unforcedBit == 0 {
		return duty
	}
	return None
}

// Blocked reports whether the edge cannot be taken.
func (l Label) Blocked() bool { return l.word()&blockedBit != 0 }

// Renaming gives each node's name in the target. It is empty without symmetry.
func (l Label) Renaming() []uint8 { return l[dutyBytes:] }
