package packed

import "math/bits"

// The hot loops of this package mask the distance of a shift with 63 or 31, and the index of an array with its length
// less 1. That changes no result, but spares the test that the compiler would otherwise add.

const wordBits = 64

// flag returns 1 for true and 0 for false, without a branch.
func flag(b bool) (one uint8) {
	if b {
		one = 1
	}
	return one
}

// lowBits returns a word in which so many of the lowest bits are set, fewer than 64.
func lowBits(count uint) uint64 { return 1<<(count&63) - 1 }

// withField returns a list of fields with one more, at some shift.
func withField(list, field uint64, shift, width uint) uint64 {
	below := lowBits(shift)
	return list&below | field<<(shift&63) | list&^below<<(width&63)
}

// withoutField returns a list of fields without the one at some shift.
func withoutField(list uint64, shift, width uint) uint64 {
	below := lowBits(shift)
	return list&below | list>>(width&63)&^below
}

// bitQueue collects bits, and returns them with the first one lowest. It rotates by a constant, which is quicker than
// a shift by a counter.
type bitQueue uint32

func (q bitQueue) push(bit uint32) bitQueue { return bitQueue(bits.RotateLeft32(uint32(q)|bit, -1)) }

func (q bitQueue) all(pushed int) uint32 { return bits.RotateLeft32(uint32(q), pushed) }

func withoutLowest[T ~uint32 | ~uint64](set T) T { return set & (set - 1) }

// mix scrambles a word.
func mix(x uint64) uint64 {
	const offset, multiplier = 0x2d358dccaa6c78a5, 0x8bb84b93962eacc9 // any odd words with about half their bits set
	high, low := bits.Mul64(x^offset, multiplier)
	return high ^ low
}
