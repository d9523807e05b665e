package statespace

import (
	"context"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/base/parallel"
	"github.com/arrowcheck/arrowcheck/internal/base/visited"
)

// fingerprintOf stands in for a key where a pass over all of them would read too much. It only ever rules keys out.
func fingerprintOf(key []uint64) uint32 { return uint32(visited.Hash(key) >> 32) }

// scaled maps a fingerprint evenly to a number below count.
func scaled(fingerprint uint32, count int) int { return int(uint64(fingerprint) * uint64(count) >> 32) }

// sieve finds out which of some candidates a journal holds. Nearly all of the journal's keys are no candidates, so it
// asks three questions of each, the cheapest first: a Bloom filter, a table of fingerprints, and the key itself.
type sieve struct {
	keyOf  func(candidate int) []uint64
	filter []uint64
	slots  []uint64 // in open addressing: a fingerprint above its candidate's number plus 1, or 0
	isOld  []uint8  // by candidate; the journal's keys differ, so no two workers write to one
}

// sieveBytes is the most that a sieve takes for each candidate.
const sieveBytes = 16

func newSieve(pool *memory.Pool, count int, keyOf func(candidate int) []uint64) (*sieve, error) {
	const candidatesPerFilterWord = 5
	v := &sieve{keyOf: keyOf}
	var errs [3]error
	v.filter, errs[0] = memory.Make[uint64](pool, count/candidatesPerFilterWord+1)
	v.slots, errs[1] = memory.Make[uint64](pool, count+count/2+1)
	v.isOld, errs[2] = memory.Make[uint8](pool, count)
	if err := errors.Join(errs[:]...); err != nil {
		return nil, err
	}
	var fingerprints [group]uint32
	for first := 0; first < count; first += group {
		together := fingerprints[:min(group, count-first)]
		for i := range together {
			together[i] = fingerprintOf(keyOf(first + i))
		}
		v.add(first, together)
	}
	return v, nil
}

// group is how many look-ups wait for memory together. A loop without branches reads a word for each, so that the
// processor can overlap their cache misses, and only then does another look at what was read.
const group = 256

func (v *sieve) add(first int, fingerprints []uint32) {
	var homes [group]uint64
	for i, fingerprint := range fingerprints {
		v.filter[scaled(fingerprint, len(v.filter))] |= filterBits(fingerprint)
		homes[i] = v.slots[scaled(fingerprint, len(v.slots))]
	}
	for i, fingerprint := range fingerprints {
		at := scaled(fingerprint, len(v.slots))
		if homes[i] != 0 {
			at = v.after(at)
		}
		for v.slots[at] != 0 {
			at = v.after(at)
		}
		v.slots[at] = uint64(fingerprint)<<32 | uint64(first+i+1)
	}
}

// filterBits picks three bits of a word by a fingerprint's lowest bits, while its highest pick the word.
func filterBits(fingerprint uint32) uint64 {
	return 1<<(fingerprint%64) | 1<<(fingerprint>>4%64) | 1<<(fingerprint>>8%64)
}

func (v *sieve) after(slot int) int {
	if slot+1 == len(v.slots) {
		return 0
	}
	return slot + 1
}

// match is a key of the journal and a candidate that have one fingerprint.
type match struct{ place, candidate uint32 }

// scan is one worker's share of a pass.
type scan struct {
	*sieve
	fingerprints []uint32
	suspects     []uint32 // places among the fingerprints
	matches      []match
	keys         []uint64
}

// strike marks the candidates that the journal holds.
func (v *sieve) strike(ctx context.Context, j *journal, width, workers int) error {
	scans := make([]scan, workers)
	return parallel.For(workers, (j.states-1)/statesPerRead+1, func(worker, task int) error {
		w := &scans[worker]
		w.sieve = v
		first := task * statesPerRead
		w.fingerprints = resized(w.fingerprints, min(statesPerRead, j.states-first))
		if err := errors.Join(context.Cause(ctx), readRecords(j.columns[fingerprintColumn], first, 1, w.fingerprints)); err != nil {
			return err
		}
		w.findSuspects()
		w.findMatches()
		return w.compareKeys(j, first, width)
	})
}

func (w *scan) findSuspects() {
	w.suspects = w.suspects[:0]
	filter := w.filter
	var words [group]uint64
	for first := 0; first < len(w.fingerprints); first += group {
		together := w.fingerprints[first:min(first+group, len(w.fingerprints))]
		for i, fingerprint := range together {
			words[i%group] = filter[scaled(fingerprint, len(filter))]
		}
		for i, fingerprint := range together {
			if filterBits(fingerprint)&^words[i%group] == 0 {
				w.suspects = append(w.suspects, uint32(first+i))
			}
		}
	}
}

func (w *scan) findMatches() {
	w.matches = w.matches[:0]
	var homes [group]uint64
	for together := range slices.Chunk(w.suspects, group) {
		for i, place := range together {
			homes[i] = w.slots[scaled(w.fingerprints[place], len(w.slots))]
		}
		for i, place := range together {
			fingerprint := w.fingerprints[place]
			at := scaled(fingerprint, len(w.slots))
			for slot := homes[i]; slot != 0; slot = w.slots[at] {
				if uint32(slot>>32) == fingerprint {
					w.matches = append(w.matches, match{place, uint32(slot) - 1})
				}
				at = w.after(at)
			}
		}
	}
}

// compareKeys reads the keys of the matches, those that lie close together in one piece.
func (w *scan) compareKeys(j *journal, first, width int) error {
	const maxGapWords = 1 << 9
	for matches := w.matches; len(matches) > 0; {
		start := int(matches[0].place)
		last := start
		taken := 0
		for _, m := range matches {
			if (int(m.place)-last)*width > maxGapWords || int(m.place)-start >= piece(width) {
				break
			}
			last = int(m.place)
			taken++
		}
		w.keys = resized(w.keys, (last+1-start)*width)
		if err := readRecords(j.columns[keyColumn], first+start, width, w.keys); err != nil {
			return err
		}
		for _, m := range matches[:taken] {
			if slices.Equal(w.keys[(int(m.place)-start)*width:][:width], w.keyOf(int(m.candidate))) {
				w.isOld[m.candidate] = 1
			}
		}
		matches = matches[taken:]
	}
	return nil
}
