package visited

import "unsafe"

// pair is a key of two words in a table without numbers. That is the common case, and it has a loop of its own.
type pair [2]uint64

const pairsPerLine = lineWords / 2

func asPairs(words []uint64) []pair {
	return unsafe.Slice((*pair)(unsafe.Pointer(unsafe.SliceData(words))), len(words)/2)
}

func (t *Table) holdsPairs() bool { return t.stride == 2 }

// insertPairs fetches the lines of one group of keys while it probes for the group before.
func (t *Table) insertPairs(keys []pair, fresh []uint32, scratch *[]uint64) ([]uint32, error) {
	var lines [2][lookahead]*uint64
	var segments [2][lookahead]int
	locate := func(start int) {
		group, turn := keys[min(start, len(keys)):min(start+lookahead, len(keys))], start/lookahead&1
		for j, key := range group {
			segment, offset := t.home(HashPair(key[0], key[1]))
			segments[turn][j%lookahead], lines[turn][j%lookahead] = segment, &t.segments[segment][offset]
		}
		if len(group) > 0 {
			prefetch(&lines[turn], len(group))
		}
	}
	locate(0)
	for start := 0; start < len(keys); start += lookahead {
		locate(start + lookahead)
		turn, crowded := start/lookahead&1, false
		for j, key := range keys[start:min(start+lookahead, len(keys))] {
			line, segment := (*[pairsPerLine]pair)(unsafe.Pointer(lines[turn][j%lookahead])), segments[turn][j%lookahead]
			var slot *pair
			if skipped := passed(line, key); skipped < pairsPerLine {
				slot = &line[skipped]
			} else {
				slot = t.probePair(key)
			}
			if slot[0] == 0 {
				*slot, fresh = key, append(fresh, uint32(start+j))
				t.count++
				t.loads[segment]++
				crowded = crowded || t.loads[segment] > t.maxLoad
			}
		}
		if crowded {
			if err := t.grow(scratch); err != nil {
				return fresh, err
			}
			locate(start + lookahead)
		}
	}
	return fresh, nil
}

// passed counts, without a branch, the slots at the start of a line that hold other keys.
func passed(line *[pairsPerLine]pair, key pair) uint8 {
	other := func(slot *pair) uint8 { return flag(slot[0] != 0) & flag((slot[0]^key[0])|(slot[1]^key[1]) != 0) }
	first := other(&line[0])
	second := first & other(&line[1])
	third := second & other(&line[2])
	return first + second + third + third&other(&line[3])
}

func flag(b bool) (one uint8) {
	if b {
		one = 1
	}
	return one
}

func (t *Table) probePair(key pair) *pair {
	segment, offset := t.home(HashPair(key[0], key[1]))
	slots := asPairs(t.segments[segment])
	for at := offset / 2; ; at += pairsPerLine {
		if at == len(slots) {
			at = 0
		}
		if skipped := passed((*[pairsPerLine]pair)(slots[at:]), key); skipped < pairsPerLine {
			return &slots[at+int(skipped)]
		}
	}
}

func (t *Table) rehashPairs(slots []pair) {
	kept := 0
	for _, key := range slots {
		slots[kept] = key
		kept += int(flag(key[0] != 0))
	}
	for _, key := range slots[:kept] {
		segment, offset := t.home(HashPair(key[0], key[1]))
		line := (*[pairsPerLine]pair)(asPairs(t.segments[segment][offset:]))
		if line[pairsPerLine-1][0] == 0 {
			line[(flag(line[0][0] != 0)+flag(line[1][0] != 0)+flag(line[2][0] != 0))%pairsPerLine] = key
		} else {
			*t.probePair(key) = key
		}
		t.loads[segment]++
	}
}
