package visited

import (
	"slices"
	"unsafe"
)

// pair is a key of two words in a table without numbers. That is the common case, and it has a loop of its own.
type pair struct{ first, second uint64 }

func pairOf(key []uint64) pair { return pair{key[0], key[1]} }

func (p pair) hash() uint64 { return HashPair(p.first, p.second) }

// pairLine is a cache line of pairs. They fill it from the front.
type pairLine [pairsPerLine]pair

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
		segment, offset := t.home(keys[i].hash())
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
		line := (*pairLine)(unsafe.Pointer(queue.lines[at&ring]))
		i := queue.keys[at&ring]
		segment := queue.segments[at&ring]
		key := keys[i]
		isNew := int(flag(min(line[0].differs(key), line[1].differs(key), line[2].differs(key), line[3].differs(key)) != 0))
		slot := line.firstFree()
		if isNew&int(flag(slot.first != 0)) != 0 {
			queue.put(end, nextLine(t.segments[segment], &line[0].first), i, segment)
			end++
			continue
		}
		slot.first |= key.first * uint64(isNew)
		slot.second |= key.second * uint64(isNew)
		fresh[added] = i
		added += isNew
		t.loads[segment] += isNew
		crowded = crowded || t.loads[segment] > t.maxLoad
	}
	t.count += added - count
	return fresh[:added], crowded
}

// differs is 0 just if two pairs are equal.
func (p *pair) differs(other pair) uint64 { return (p.first ^ other.first) | (p.second ^ other.second) }

// firstFree returns the first free slot by halving, or the last slot if the line is full.
func (l *pairLine) firstFree() *pair {
	at := 2 * flag(l[1].first != 0)
	at += flag(l[at%pairsPerLine].first != 0)
	return &l[at%pairsPerLine]
}

func flag(b bool) (one uint8) {
	if b {
		one = 1
	}
	return one
}

func (t *Table) rehashPairs(slots []pair) {
	kept := 0
	for _, key := range slots {
		slots[kept] = key
		kept += int(flag(key.first != 0))
	}
	for _, key := range slots[:kept] {
		segment, offset := t.home(key.hash())
		line := &t.segments[segment][offset]
		for (*pairLine)(unsafe.Pointer(line))[pairsPerLine-1].first != 0 {
			line = nextLine(t.segments[segment], line)
		}
		*(*pairLine)(unsafe.Pointer(line)).firstFree() = key
		t.loads[segment]++
	}
}
