package soundness

import (
	"context"
	"flag"
	"fmt"
	"maps"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
)

var (
	languageName = flag.String("language", specgen.Structure.String(), "the language of the campaign's specs: core, faults or structure")
	firstSeed    = flag.Uint64("seed", 1, "the seed of the campaign's first spec")
	specCount    = flag.Int("specs", 0, "how many specs the campaign compares; those that are too large do not count")
	minStates    = flag.Int("least", 0, "the fewest states of a spec that the campaign compares")
	maxFailures  = flag.Int("failures", 10, "how many failures end the campaign")
)

const failed = "failed"

// campaign hands out seeds to workers, and counts the facts that they find.
type campaign struct {
	sync.Mutex
	next  uint64
	tally map[string]int
}

// report takes the facts about one spec, and gives the next seed unless the campaign is over.
func (c *campaign) report(t *testing.T, facts []string) (seed uint64, more bool) {
	const progressEvery = 5_000
	c.Lock()
	defer c.Unlock()
	for _, fact := range facts {
		c.tally[fact]++
	}
	if slices.Contains(facts, compared) && c.tally[compared]%progressEvery == 0 {
		t.Logf("%d compared and %d failed before seed %d", c.tally[compared], c.tally[failed], c.next)
	}
	c.next++
	return c.next - 1, c.tally[compared] < *specCount && c.tally[failed] < *maxFailures
}

func TestCampaign(t *testing.T) {
	if *specCount == 0 {
		t.Skip("give -specs to run a campaign")
	}
	languages := specgen.Languages()
	chosen := slices.IndexFunc(languages, func(l specgen.Language) bool { return l.String() == *languageName })
	require.GreaterOrEqual(t, chosen, 0, "-language must be one of %v", languages)

	c := &campaign{next: *firstSeed, tally: map[string]int{}}
	stopped, release := signal.NotifyContext(t.Context(), os.Interrupt, syscall.SIGTERM)
	defer release()
	c.guardMemory(t)
	start := time.Now()
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		e := examiner{folder: t.TempDir(), minStates: *minStates, maxStates: *maxStates}
		workers.Go(func() {
			seed, more := c.report(t, nil)
			for more && stopped.Err() == nil {
				seed, more = c.report(t, e.examineSeed(t, languages[chosen], seed))
			}
		})
	}
	workers.Wait()
	for _, fact := range slices.Sorted(maps.Keys(c.tally)) {
		t.Log(c.tally[fact], fact)
	}
	t.Logf("%.1f compared a second", float64(c.tally[compared])/time.Since(start).Seconds())
	assert.NoError(t, stopped.Err(), "the campaign was interrupted; -seed %d goes on", c.next-uint64(runtime.GOMAXPROCS(0)))
}

// guardMemory ends the process, with every goroutine's stack, before one runaway spec takes the machine's memory.
func (c *campaign) guardMemory(t *testing.T) {
	const limit = 3 << 30
	watched, stop := memory.Watch(context.Background(), limit)
	disarm := context.AfterFunc(watched, func() {
		debug.SetTraceback("all")
		c.Lock()
		panic(fmt.Sprintf("%v, by one of the last seeds before %d", context.Cause(watched), c.next))
	})
	t.Cleanup(func() {
		disarm()
		stop()
	})
}

// examineSeed examines one spec and, if it fails, reports the smallest spec that fails in the same way.
func (e examiner) examineSeed(t *testing.T, language specgen.Language, seed uint64) []string {
	spec := language.Generate(seed)
	first := e.attempt(spec, seed)
	if len(first.failures) == 0 {
		return first.facts
	}
	if !t.Failed() { // shrinking is slow, and one fault fails many specs
		t.Fail()
		spec = spec.Shrunk(func(smaller specgen.Spec) bool {
			_, err := smaller.Load(e.folder)
			return err == nil && e.attempt(smaller, seed).symptom() == first.symptom()
		})
		t.Logf("seed %d shrinks to this:\n%s", seed, spec)
		first = e.attempt(spec, seed)
	}
	t.Errorf("seed %d: %s", seed, strings.Join(first.failures[:min(1, len(first.failures))], ""))
	return []string{failed}
}

// trial is an examination whose failures are collected and not reported.
type trial struct {
	facts, failures []string
}

func (r *trial) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

func (r *trial) FailNow() { runtime.Goexit() }

// symptom is where in these tests the first failure arose.
func (r *trial) symptom() string {
	if len(r.failures) == 0 {
		return ""
	}
	place, _, _ := strings.Cut(r.failures[0], "Error:")
	return place
}

// attempt examines a spec in a goroutine of its own, which a failed requirement ends.
func (e examiner) attempt(spec specgen.Spec, seed uint64) *trial {
	r := &trial{}
	var done sync.WaitGroup
	done.Go(func() {
		defer func() {
			if cause := recover(); cause != nil {
				assert.Fail(r, fmt.Sprint("panic: ", cause))
			}
		}()
		r.facts = e.examine(r, spec, seed)
	})
	done.Wait()
	return r
}
