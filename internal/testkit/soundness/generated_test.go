package soundness

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/model"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the campaign's first spec")
	specCount = flag.Uint64("specs", 0, "how many specs the campaign checks")
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // the reference checker makes much garbage and keeps little

	// The command line is parsed later, and so overrides these.
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "60", "rapid.nofailfile": "true", "rapid.shrinktime": "0s"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestGeneratedSpecs(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		seed := rapid.Uint64().Draw(t, "seed")
		spec := specgen.Generate(seed)
		t.Logf("%+v\n%s", spec.Scope(), spec.Text())
		if examine(t, spec, seed, *maxStates/4, true) == nil {
			t.Skip("too many states")
		}
	})
}

func generated(t require.TestingT, spec specgen.Spec) subject {
	parsed, err := model.Parse("generated.ioa", []byte(spec.Text()))
	require.NoError(t, err)
	s := subject{spec: parsed}
	s.Scope, s.KeepGoing, s.Workers = spec.Scope(), true, 1
	return s
}

// examine holds one spec against the reference, and then tries every variation or one by chance.
// It returns facts for a tally, or nil if the spec has too many states.
func examine(t require.TestingT, spec specgen.Spec, seed uint64, maxStates int, thorough bool) []string {
	s := generated(t, spec)
	// A serial comparison may grow for long before it meets a limit.
	s.MaxStates, s.reopens = 20*int64(maxStates), thorough || seed%8 == 0
	want := s.reference(t, maxStates)
	if !want.Complete {
		return nil
	}
	if slices.ContainsFunc(slices.Collect(maps.Values(want.Findings)), func(f reference.Finding) bool { return f.Limited }) {
		want = s.reference(t, 20*maxStates) // its serial comparison keeps ghosts, and so has more states than the engine's
	}
	reduced := s.agree(t, want)
	if whole, _, _ := want.Groups(); spec.Symmetric {
		assert.EqualValues(t, len(whole), reduced.Symmetry.Int64(), "the group is cut by %+v", reduced.SymmetryCut)
	}

	facts := []string{"compared"}
	random := rand.New(rand.NewPCG(seed, 3))
	variations := s.variations(t, spec, want, random)
	if !thorough {
		variations = variations[random.IntN(len(variations)):][:1]
	}
	for _, variation := range variations {
		facts = append(facts, variation()...)
	}
	if reduced.States < int64(want.States) {
		facts = append(facts, "reduced by symmetry")
	}
	for _, result := range reduced.Properties {
		facts = append(facts, result.Kind+" "+want.Findings[result.Name].Verdict)
		if want.Findings[result.Name] == (reference.Finding{Verdict: reference.Unknown, Steps: reference.NoTrace, Limited: true}) {
			facts = append(facts, result.Kind+" unknown at a limit of the reference")
		}
	}
	return facts
}

// variations lists the changes that must not change a verdict, and the other commands. Each returns facts.
func (s subject) variations(t require.TestingT, spec specgen.Spec, want *reference.Result, random *rand.Rand) []func() []string {
	s.NoSymmetry = random.IntN(2) == 0
	seed := random.Uint64()
	vary := func(what string, changed specgen.Spec, properties []string, sameStates bool) []string {
		variant := generated(t, changed)
		variant.NoSymmetry, variant.MaxStates, variant.Properties = s.NoSymmetry, s.MaxStates, properties
		got := variant.check(t)
		if !sameStates && max(got.States, got.SerialStates) >= variant.MaxStates {
			return nil // a ghost can multiply the states
		}
		if sameFindings(t, want, got, what); sameStates && variant.NoSymmetry {
			sameCounts(t, want, got, what)
		}
		return []string{what}
	}
	variations := []func() []string{
		func() []string { return vary("shuffled declarations", spec.Shuffled(seed), nil, true) },
		func() []string { return vary("added ghost", spec.WithGhost(), nil, false) },
		func() []string {
			names := slices.Sorted(maps.Keys(want.Findings))
			random.Shuffle(len(names), func(i, j int) { names[i], names[j] = names[j], names[i] })
			return vary("fewer properties", spec, names[:min(len(names), 1+random.IntN(2))], false)
		},
		func() []string {
			assert.Equal(t, s.json(t, 1), s.json(t, 2+random.IntN(3)), "workers")
			return []string{"more workers"}
		},
		func() []string { return s.proveSoundly(t, want) },
		func() []string { return s.simulateSoundly(t, want, seed) },
	}
	if spec.Anonymous {
		variations = append(variations, func() []string { return vary("renamed nodes", spec.Renamed(seed), nil, true) })
	}
	return variations
}

func TestCampaign(t *testing.T) {
	if *specCount == 0 {
		t.Skip("give -specs to run a campaign")
	}
	var (
		taken   atomic.Uint64
		workers sync.WaitGroup
		lock    sync.Mutex
		tally   = map[string]int{}
		start   = time.Now()
	)
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for n := taken.Add(1); n <= *specCount; n = taken.Add(1) {
				facts := campaignOn(t, *firstSeed+n-1)
				lock.Lock()
				for _, fact := range facts {
					tally[fact]++
				}
				lock.Unlock()
			}
		})
	}
	workers.Wait()
	for _, fact := range slices.Sorted(maps.Keys(tally)) {
		t.Log(tally[fact], fact)
	}
	t.Logf("%d specs, %.1f a second", *specCount, float64(*specCount)/time.Since(start).Seconds())
}

// campaignOn examines one seed and, if it fails, reports the smallest spec that fails in the same way.
func campaignOn(t *testing.T, seed uint64) []string {
	spec := specgen.Generate(seed)
	first := attempt(spec, seed)
	if len(first.failures) == 0 {
		return first.facts
	}
	if !t.Failed() { // shrinking is slow, and one fault fails many specs
		t.Fail()
		spec = spec.Shrunk(func(smaller specgen.Spec) bool {
			_, err := model.Parse("generated.ioa", []byte(smaller.Text()))
			return err == nil && attempt(smaller, seed).symptom() == first.symptom()
		})
		t.Logf("seed %d shrinks to this, on %+v:\n%s", seed, spec.Scope(), spec.Text())
	}
	t.Errorf("seed %d: %s", seed, attempt(spec, seed).failures[0])
	return []string{"failed"}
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

func attempt(spec specgen.Spec, seed uint64) *trial {
	r := &trial{}
	var done sync.WaitGroup
	done.Go(func() {
		assert.NotPanics(r, func() { r.facts = examine(r, spec, seed, *maxStates, false) })
	})
	done.Wait()
	return r
}
