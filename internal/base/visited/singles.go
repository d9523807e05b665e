package visited

import (
	"slices"
	"unsafe"
)

// line is a cache line of keys of one word. They fill it from the front.
type line [lineWords]uint64

func (t *Table) holdsSingles() bool { return t.stride == 1 }

// has looks for a key without a branch.
func (l *line) has(key uint64) bool {
	front := min(min(l[0]^key, l[1]^key), min(l[2]^key, l[3]^key))
	back := min(min(l[4]^key, l[5]^key), min(l[6]^key, l[7]^key))
	return min(front, back) == 0
}

// firstFree returns the first free slot by halving, or the last slot if the line is full.
func (l *line) firstFree() *uint64 {
	at := 4 * flag(l[3] != 0)
	at += 2 * flag(l[(at+1)%lineWords] != 0)
	at += flag(l[at%lineWords] != 0)
	return &l[at%lineWords]
}

// insertSingles is insertPairs for keys of one word.
func (t *Table) insertSingles(keys []uint64, first int, fresh []uint32) (_ []uint32, crowded bool) {
	queue := &t.queue
	end := 0
	for i := first; i < len(keys); i++ {
		segment, offset := t.home(HashWord(keys[i]))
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
		l := (*line)(unsafe.Pointer(queue.lines[at&ring]))
		i := queue.keys[at&ring]
		segment := queue.segments[at&ring]
		isNew := uint64(flag(!l.has(keys[i])))
		slot := l.firstFree()
		if isNew&uint64(flag(*slot != 0)) != 0 {
			queue.put(end, nextLine(t.segments[segment], &l[0]), i, segment)
			end++
			continue
		}
		*slot |= keys[i] * isNew
		fresh[added] = i
		added += int(isNew)
		t.loads[segment] += int(isNew)
		crowded = crowded || t.loads[segment] > t.maxLoad
	}
	t.count += added - count
	return fresh[:added], crowded
}

func (t *Table) rehashSingles(slots []uint64) {
	kept := 0
	for _, key := range slots {
		slots[kept] = key
		kept += int(flag(key != 0))
	}
	for i, key := range slots[:kept] {
		segment, offset := t.home(HashWord(key))
		slot := (*line)(t.segments[segment][offset:]).firstFree()
		if *slot != 0 {
			slot = &t.probe(t.segments[segment], offset, slots[i:i+1])[0]
		}
		*slot = key
		t.loads[segment]++
	}
}
