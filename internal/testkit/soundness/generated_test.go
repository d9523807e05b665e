package soundness

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/invariants"
)

func TestMain(m *testing.M) {
	debug.SetGCPercent(800) // the reference checker makes much garbage and keeps little
	os.Exit(m.Run())
}

func TestGeneratedSpecs(t *testing.T) {
	count := uint64(60)
	if testing.Short() {
		count = 10
	}
	for _, language := range specgen.Languages() {
		t.Run(language.String(), func(t *testing.T) {
			t.Parallel()
			e := examiner{folder: t.TempDir(), maxStates: *maxStates / 8, thorough: true}
			for seed := range count {
				spec := language.Generate(seed)
				require.Empty(t, e.attempt(spec, seed).failures, spec.String())
			}
		})
	}
}

// examiner holds generated specs against the reference checker, one at a time.
type examiner struct {
	folder    string // for a spec's service
	minStates int    // it passes over a spec with fewer
	maxStates int
	thorough  bool // it tries every variation, and not one by chance
}

func (e examiner) load(t require.TestingT, spec specgen.Spec) subject {
	loaded, err := spec.Load(e.folder)
	require.NoError(t, err)
	s := subject{spec: loaded}
	s.Scope = spec.Scope()
	s.KeepGoing = true
	s.Workers = 1
	s.MaxMemory = 1 << 32                 // finding the default takes longer than some checks
	s.MaxStates = 20 * int64(e.maxStates) // a serial comparison may grow for long before it meets a limit
	return s
}

// compared is the fact that both checkers searched a spec to its end.
const compared = "compared"

// examine holds one spec against the reference, and then tries its variations. It returns facts for a tally.
func (e examiner) examine(t require.TestingT, spec specgen.Spec, seed uint64) []string {
	s := e.load(t, spec)
	s.reopens = e.thorough || seed%8 == 0
	if e.minStates > 0 && !e.isOfTheSize(s) {
		return []string{"of another size"}
	}
	want, err := reference.CheckSmall(s.config(t), e.maxStates)
	if errors.Is(err, reference.ErrTooLarge) {
		return []string{err.Error()}
	}
	if err != nil {
		_, refusal := invariants.Check(context.Background(), s.spec, s.Options)
		require.Error(t, refusal, "the reference says: %v", err)
		return []string{"refused by both: " + err.Error()}
	}
	if want.Findings["serial"].Limited {
		want = s.reference(t, 20*e.maxStates) // its serial comparison keeps ghosts, and so has more states than the engine's
	}
	reduced := s.agree(t, want)
	if spec.Symmetric && !isCutByFullChannel(reduced) {
		assert.EqualValues(t, len(want.Groups()[0]), reduced.Symmetry.Int64(), "the group is cut by %+v", reduced.SymmetryCut)
	}

	facts := []string{compared}
	random := rand.New(rand.NewPCG(seed, 3))
	variations := e.variations(t, s, spec, want, random)
	if !e.thorough {
		variations = variations[random.IntN(len(variations)):][:1]
	}
	for _, variation := range variations {
		facts = append(facts, variation()...)
	}
	if reduced.States < int64(want.States) {
		facts = append(facts, "reduced by symmetry")
	}
	for _, use := range ir.Unseal(s.spec).Uses {
		facts = append(facts, "with "+string(use.Feature))
	}
	for _, result := range reduced.Properties {
		found := want.Findings[result.Name]
		if found.Limited && found.Verdict == reference.Unknown {
			found.Verdict = "at a limit of the reference"
		}
		if isTooLargeAFormula(result) {
			found.Verdict = "at the engine's limit on automata"
		}
		facts = append(facts, result.Kind+" "+found.Verdict)
	}
	return facts
}

// isOfTheSize asks the engine, which is quicker than the reference, whether a spec has about the wanted number of states.
func (e examiner) isOfTheSize(s subject) bool {
	options := s.withoutSymmetry().Options
	options.Properties = []string{ir.WellFormed}
	options.MaxStates = int64(e.maxStates)
	report, err := invariants.Check(context.Background(), s.spec, options)
	return err != nil || report.Instances[0].Complete && report.Instances[0].States >= int64(e.minStates)
}

// isCutByFullChannel reports the one loss of symmetry that the generator does not foresee: a loop over nodes in which
// the order of the turns decides between a fault and a refused send.
func isCutByFullChannel(instance *invariants.InstanceResult) bool {
	return instance.SymmetryCut != nil && strings.Contains(instance.SymmetryCut.Reason, "finds its channel full")
}

// variations lists the changes that must not change a verdict, and the other commands. Each returns facts.
func (e examiner) variations(t require.TestingT, s subject, spec specgen.Spec, want *reference.Result, random *rand.Rand) []func() []string {
	s.NoSymmetry = random.IntN(2) == 0
	seed := random.Uint64()
	vary := func(what string, changed specgen.Spec, properties []string, sameStates bool) []string {
		variant := e.load(t, changed)
		variant.NoSymmetry = s.NoSymmetry
		variant.Properties = properties
		got := variant.check(t)
		if !sameStates && max(got.States, got.SerialStates) >= variant.MaxStates {
			return nil // a ghost can multiply the states
		}
		sameFindings(t, want, got, what)
		if sameStates && variant.NoSymmetry {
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
		func() []string { return s.proveSoundly(t, want, random) },
		func() []string { return s.stopSoundly(t, want, random) },
		func() []string { return s.simulateSoundly(t, want, seed) },
	}
	if e.thorough || random.IntN(4) == 0 { // it waits for the disk
		variations = append(variations, func() []string { return s.resumeSoundly(t, e.folder, random) })
	}
	if spec.IsTree {
		variations = append(variations, func() []string { return s.takeEveryRoot(t, spec.Nodes, e.maxStates, random) })
	}
	if spec.Anonymous {
		variations = append(variations, func() []string { return vary("renamed nodes", spec.Renamed(seed), nil, true) })
	}
	return variations
}
