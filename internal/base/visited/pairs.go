package visited

import (
	"slices"
	"unsafe"
)

// pair is a key of two words in a table without numbers. That is the common case, and it has a loop of its own.
type pair [2]uint64

const pairsPerLine = lineWords / 2

func asPairs(words []uint64) []pair {
	return unsafe.Slice((*pair)(unsafe.Pointer(unsafe.SliceData(words))), len(words)/2)
}

func (t *Table) holdsPairs() bool { return t.width == 2 && t.stride == 2 }

// insertPairs works through a queue of probes, whose lines are fetched a group ahead. A probe that finds its line full
// goes to the back with the next line, so that none waits for memory. Equal keys keep their order.
func (t *Table) insertPairs(keys []pair, first int, fresh []uint32) (_ []uint32, crowded bool) {
	queue := &t.queue
	end := 0
	for i := first; i < len(keys); i++ {
		segment, offset := t.home(HashPair(keys[i][0], keys[i][1]))
		queue.put(end, &t.segments[segment][offset], uint32(i), uint32(segment))
		end++
	}
	count := len(fresh)
	fresh = slices.Grow(fresh, end+1)[:count+end+1]
	added := count
	for at, fetched := 0, 0; at < end; at++ {
		if fetched-at < lookahead && fetched < end {
			fetched = queue.fetch(fetched, end)
		}
		line := (*[pairsPerLine]pair)(unsafe.Pointer(queue.lines[at&ring]))
		i, segment := queue.keys[at&ring], queue.segments[at&ring]
		key := keys[i]
		skipped := passed(line, key)
		if skipped >= pairsPerLine {
			queue.put(end, nextLine(t.segments[segment], &line[0][0]), i, segment)
			end++
			continue
		}
		isNew := int(flag(line[skipped][0] == 0))
		line[skipped] = key
		fresh[added] = i
		added += isNew
		t.loads[segment] += isNew
		crowded = crowded || t.loads[segment] > t.maxLoad
	}
	t.count += added - count
	return fresh[:added], crowded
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
