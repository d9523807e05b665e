package packed

// wordMap maps words that are not 0 to numbers that are not 0. It is several times quicker than Go's map, and is
// kept sparse so that nearly every look-up is one probe.
type wordMap struct {
	slots []wordSlot
	shift uint // leaves as many top bits of a hash as it takes to number the slots
	count int
}

type wordSlot struct {
	key    uint64
	number uint32
}

func newWordMap() wordMap { return wordMap{slots: make([]wordSlot, 1<<6), shift: 64 - 6} }

func (m *wordMap) slot(key uint64) *wordSlot {
	const goldenRatio = 0x9e3779b97f4a7c15 // Fibonacci hashing: the product's top bits are well mixed
	for at := key * goldenRatio >> (m.shift & 63); ; at++ {
		if slot := &m.slots[at&uint64(len(m.slots)-1)]; slot.key == key || slot.key == 0 {
			return slot
		}
	}
}

// get returns 0 for a key that is not there.
func (m *wordMap) get(key uint64) uint32 { return m.slot(key).number }

func (m *wordMap) put(key uint64, number uint32) {
	m.count++
	if m.count > len(m.slots)/4 {
		old := m.slots
		m.slots = make([]wordSlot, 2*len(old))
		m.shift--
		for _, slot := range old {
			if slot.key != 0 {
				*m.slot(slot.key) = slot
			}
		}
	}
	*m.slot(key) = wordSlot{key, number}
}
