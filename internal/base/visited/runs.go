package visited

import "unsafe"

// maxRun is the most keys that go in between two looks at the load. The smallest table has that much room to spare.
const maxRun = 256

// probes is a ring of the lines that keys are yet to be looked for in.
type probes struct {
	lines    [2 * maxRun]*uint64
	keys     [2 * maxRun]uint32
	segments [2 * maxRun]uint32
}

const ring = 2*maxRun - 1

// insertRuns is Insert for singles and pairs, which are the common cases and have loops of their own.
func (t *Table) insertRuns(keys []uint64, fresh []uint32, scratch *[]uint64) (_ []uint32, err error) {
	count := len(keys) / t.width
	for first := 0; first < count && err == nil; first += maxRun {
		upToEnd := keys[:min(first+maxRun, count)*t.width]
		var crowded bool
		switch {
		case t.compact != nil:
			fresh, err = t.insertCompactly(asPairs(upToEnd), first, fresh, scratch)
		case t.holdsPairs():
			fresh, crowded = t.insertPairs(asPairs(upToEnd), first, fresh)
		default:
			fresh, crowded = t.insertSingles(upToEnd, first, fresh)
		}
		if crowded {
			err = t.grow(scratch)
		}
	}
	return fresh, err
}

// nextLine returns the line of a segment that follows one, round the end too.
func nextLine(segment []uint64, line *uint64) *uint64 {
	if line == &segment[len(segment)-lineWords] {
		return &segment[0]
	}
	return (*uint64)(unsafe.Add(unsafe.Pointer(line), lineWords*8))
}

func (p *probes) put(at int, line *uint64, key, segment uint32) {
	p.lines[at&ring] = line
	p.keys[at&ring] = key
	p.segments[at&ring] = segment
}

// fetch starts to load the next group of lines, and returns where that ends.
func (p *probes) fetch(from, end int) int {
	group := min(lookahead, end-from, ring+1-from&ring)
	prefetch(p.lines[from&ring:][:group])
	return from + group
}
