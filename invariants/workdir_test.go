package invariants

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/checkpoint"
	"github.com/arrowcheck/arrowcheck/internal/testkit/specgen"
	"github.com/arrowcheck/arrowcheck/model"
)

// resumed is a run that is interrupted now and then.
type resumed struct {
	*testing.T
	spec    *model.Spec
	options Options
	told    []string
}

func newResumed(t *testing.T, spec *model.Spec, options Options) *resumed {
	r := &resumed{T: t, spec: spec, options: options}
	r.options.WorkDir = t.TempDir()
	r.options.Notify = func(message string) { r.told = append(r.told, message) }
	return r
}

func (r *resumed) said(words string) bool { return strings.Contains(strings.Join(r.told, "\n"), words) }

// run is interrupted after that many chunks, unless that is 0. It reports whether it came to its end.
func (r *resumed) run(chunks int) (report string, ended bool) {
	ctx, cancel := context.WithCancelCause(r.Context())
	defer cancel(nil)
	options := r.options
	options.Progress = func(Progress) {
		chunks--
		if chunks == 0 {
			cancel(errors.New("interrupted"))
		}
	}
	result, err := Check(ctx, r.spec, options)
	require.NoError(r, err)
	encoded, err := json.MarshalIndent(result, "", " ")
	require.NoError(r, err)
	return string(encoded), ctx.Err() == nil
}

func (r *resumed) withoutWorkDir() string {
	plain := *r
	plain.options.WorkDir = ""
	report, _ := plain.run(0)
	return report
}

func specFrom(t *testing.T, source string) *model.Spec {
	spec, err := model.Load(source)
	if strings.Contains(source, "\n") {
		spec, err = model.Parse("spec.ioa", []byte(source))
	}
	require.NoError(t, err)
	return spec
}

const resending = `
sizes 2..3
network fifo lossy capacity 1
crashes 1
message ping(n: 0..2)
volatile var heard: 0..2 = 0
action resend when self == root { for v in nodes - {root} { send ping(heard) to v } }
input tick when self == root and heard < 2 { heard = heard + 1 }
receive hear: ping(n) { heard = n }
restart {}
invariant early: root.heard == 0 implies size(down) <= 1
invariant wrong: forall v in nodes: v.heard <= root.heard
invariant faulty: 2 / (2 - root.heard) > 0
reachable done: forall v in nodes: v.heard == 2
temporal settles: exists v in nodes: eventually always v.heard == root.heard
temporal learns: (eventually always root.heard == 2) implies forall v in nodes: always eventually v.heard == 2
liveness stuck: true leadsto root.heard == 2
`

const locking = `
sizes 3
event requested
event acquired
event released
global var taken: bool = false
var phase: 0..2 = 0
input ask when phase == 0 { phase = 1; emit requested }
action enter when phase == 1 and not taken { phase = 2; taken = true; emit acquired }
input leave when phase == 2 { phase = 0; taken = false; emit released }
implements locks: "services/lock"
`

const deadEnd = `
sizes 1
var n: 0..300 = 0
var m: 0..300 = 0
input up when n < 300 { n = n + 1 }
input right when m < 300 { m = m + 1 }
liveness moves: root.n == 1 leadsto root.n == 2
`

func TestAResumedRunGivesTheReportOfAnUnbrokenOne(t *testing.T) {
	for name, c := range map[string]struct {
		source  string
		options Options
		chunks  int
		slow    bool
	}{
		"liveness and serializability": {"arrow", Options{Scope: model.Scope{MinNodes: 2, MaxNodes: 3}}, 7, false},
		"faults and time":              {resending, Options{KeepGoing: true, Stats: true}, 4, false},
		"a counterexample":             {resending, Options{}, 2, false},
		"a service":                    {locking, Options{}, 3, false},
		"an early look for cycles":     {deadEnd, Options{}, 183, true},
		"and going on after it":        {deadEnd, Options{KeepGoing: true}, 250, true},
	} {
		t.Run(name, func(t *testing.T) {
			if c.slow && testing.Short() {
				t.Skip("it is slow")
			}
			r := newResumed(t, specFrom(t, c.source), c.options)
			report, ended := r.run(c.chunks)
			for runs := 1; !ended; runs++ {
				require.Less(t, runs, 100, "the runs make no progress")
				r.options.Workers = 1 + runs%3
				report, ended = r.run(c.chunks)
			}
			assert.Equal(t, r.withoutWorkDir(), report)
			assert.True(t, r.said("goes on from its checkpoint"))
			assert.False(t, r.said("not used"), r.told)

			again, _ := r.run(0)
			assert.Equal(t, report, again)
		})
	}
}

func TestGeneratedSpecsResumeToTheSameReport(t *testing.T) {
	seeds := uint64(25)
	if testing.Short() {
		seeds = 4
	}
	for _, language := range specgen.Languages() {
		for seed := range seeds {
			generated := language.Generate(seed)
			spec, err := generated.Load(t.TempDir())
			require.NoError(t, err)
			r := newResumed(t, spec, Options{Scope: generated.Scope(), KeepGoing: true, Workers: 1, MaxStates: 1500, MaxMemory: 1 << 30})
			if _, err := Check(t.Context(), spec, Options{Scope: generated.Scope(), MaxStates: 1}); err != nil {
				continue // it has no first state
			}
			r.run(2 + int(seed%5))
			r.run(2 + int(seed%7))
			report, _ := r.run(0)
			require.Equal(t, r.withoutWorkDir(), report, generated.String())
		}
	}
}

func TestAForeignCheckpointIsNeverUsed(t *testing.T) {
	damage := func(name string) func(*resumed) {
		return func(r *resumed) {
			path := filepath.Join(r.options.WorkDir, "arrowcheck-checkpoint", name)
			content, err := os.ReadFile(path)
			require.NoError(r, err)
			require.NoError(r, os.WriteFile(path, content[:len(content)-2], 0o600))
		}
	}
	for because, change := range map[string]func(*resumed){
		"before the spec was changed":  func(r *resumed) { r.spec = specFrom(r.T, strings.Replace(resending, "heard = n", "heard = 0", 1)) },
		"with other options; the run":  func(r *resumed) { r.options.NoSymmetry = true },
		"made with other options":      func(r *resumed) { r.options.Crash = new(2) },
		"it is damaged; the run":       damage("owner"),
		"it is damaged; the instance":  damage("instance-1/result"),
		"by another version of arrowc": func(r *resumed) { replaceProgram(r.T) },
	} {
		t.Run(because, func(t *testing.T) {
			r := newResumed(t, specFrom(t, resending), Options{KeepGoing: true, Properties: []string{"early", "stuck"}})
			bystander := filepath.Join(r.options.WorkDir, "arrowcheck-checkpoint", "notes.txt")
			require.NoError(t, os.Mkdir(filepath.Dir(bystander), 0o700))
			require.NoError(t, os.WriteFile(bystander, nil, 0o600))
			r.run(0)
			change(r)
			report, _ := r.run(0)
			assert.Equal(t, r.withoutWorkDir(), report)
			assert.True(t, r.said(because), r.told)
			assert.FileExists(t, bystander)
		})
	}
}

func TestARunThatSavesNothingSaysSo(t *testing.T) {
	r := newResumed(t, specFrom(t, resending), Options{KeepGoing: true})
	r.run(3)
	assert.False(t, r.said("anything new to save"))
	r.run(1)
	assert.True(t, r.said("anything new to save"))
}

func replaceProgram(t *testing.T) {
	usual := programDigest
	programDigest = func() (string, error) { return "another", nil }
	t.Cleanup(func() { programDigest = usual })
}

func TestAWorkDirectoryThatIsAFileIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte("mine"), 0o600))
	_, err := Check(t.Context(), specFrom(t, resending), Options{WorkDir: path})
	require.ErrorContains(t, err, "cannot use the work directory")
}

func TestADiskWithNoRoomForTheFolderDoesNotStopARun(t *testing.T) {
	usual := openFolder
	t.Cleanup(func() { openFolder = usual })
	openFolder = func(dir string, _ func(string)) (*checkpoint.Folder, error) {
		return nil, &os.PathError{Op: "mkdir", Path: dir, Err: syscall.ENOSPC}
	}
	r := newResumed(t, specFrom(t, locking), Options{})
	report, _ := r.run(0)
	assert.Equal(t, r.withoutWorkDir(), report)
	assert.True(t, r.said("without saving its progress"), r.told)
}

func TestAResultThatABudgetShapedIsNotKept(t *testing.T) {
	const twoInOneLevel = `
		sizes 1
		var n: 0..100 = 0
		input pick(k: 1..100) when n == 0 { n = k }
		invariant early: root.n != 1
		invariant late: root.n != 100`
	const longTrace = `
		sizes 1
		var n: 0..4000 = 0
		input more when n < 4000 { n = n + 1 }
		invariant small: root.n < 4000`
	for name, c := range map[string]struct {
		source string
		tight  func(*Options)
		sign   string
	}{
		"states":             {twoInOneLevel, func(o *Options) { o.MaxStates = 10 }, `"violated"`},
		"memory for a trace": {longTrace, func(o *Options) { o.MaxMemory = 15 << 20 }, "is left out"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newResumed(t, specFrom(t, c.source), Options{})
			roomy := r.options
			c.tight(&r.options)
			report, _ := r.run(0)
			require.Contains(t, report, c.sign)
			r.options = roomy
			report, _ = r.run(0)
			assert.True(t, r.withoutWorkDir() == report, "the reports differ") //nolint:testifylint // a diff would take minutes
		})
	}
}

// The violation lies past the states whose paths are kept. The step property keeps the first search off a grid, and the
// search for the path lacks it.
func TestALatePathIsTheSameAfterABreak(t *testing.T) {
	if testing.Short() {
		t.Skip("it is slow")
	}
	r := newResumed(t, specFrom(t, `
		sizes 3
		message m(k: 0..2)
		network unordered capacity 1
		var c: 0..40 = 0
		action tick when c < 40 { c = c + 1 }
		action tell when self == root { for v in nodes - {root} { send m(c % 3) to v } }
		receive take: m(k) when c < 38 { c = c + k }
		step up: after(root.c) >= root.c
		invariant far: not (forall v in nodes: v.c >= 31)`), Options{NoSymmetry: true, MaxStates: 30_000})
	r.run(0)
	r.options.MaxStates = 0
	report, _ := r.run(0)
	assert.Equal(t, r.withoutWorkDir(), report)
}

// BenchmarkWorkDir times Arrow's path of 8 in memory and within 256 MiB, and reports the ratio. It needs 2 GB of each.
func BenchmarkWorkDir(b *testing.B) {
	spec, err := model.Load("arrow")
	require.NoError(b, err)
	options := Options{Scope: model.Scope{MinNodes: 8, MaxNodes: 8, Tree: "path"}, Properties: []string{"mutex"}, NoSymmetry: true}
	var inMemory time.Duration
	check := func(b *testing.B) time.Duration {
		report, err := Check(b.Context(), spec, options)
		require.NoError(b, err)
		require.Equal(b, Holds, report.Verdict)
		require.EqualValues(b, 82_472_288, report.Instances[0].States)
		return b.Elapsed()
	}
	b.Run("memory", func(b *testing.B) { inMemory = check(b) })
	b.Run("disk", func(b *testing.B) {
		options.MaxMemory = 256 << 20
		options.WorkDir = b.TempDir()
		b.ReportMetric(check(b).Seconds()/inMemory.Seconds(), "disk/memory")
	})
}
