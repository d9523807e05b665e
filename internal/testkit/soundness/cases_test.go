package soundness

import (
	"cmp"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/testkit/reference"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

var referenceOnly = flag.Bool("alone", false, "hold the reference checker to the known answers, and leave the engine out")

const testdata = "../../../testdata"

var listings = []string{
	"cases/cases.json", "cases/counts.json", "corners/corners.json",
	"additions/traps-part1.json", "additions/protocols-part1.json", "additions/traps-part2.json", "additions/protocols-part2.json",
}

// knownAnswer is a command line with its outcome. A count of 0 is not known.
type knownAnswer struct {
	Spec                               string
	Args                               []string
	Verdict                            string // of a violation: that of the one property that is named
	Steps, States, Transitions, Orbits int
}

func eachKnownAnswer(t *testing.T, test func(*testing.T, knownAnswer, subject)) {
	for _, listing := range listings {
		text, err := os.ReadFile(filepath.Join(testdata, listing))
		require.NoError(t, err)
		var answers []knownAnswer
		require.NoError(t, json.Unmarshal(text, &answers))
		require.NotEmpty(t, answers)
		for _, answer := range answers {
			t.Run(answer.Spec+" "+strings.Join(answer.Args, " "), func(t *testing.T) {
				t.Parallel()
				test(t, answer, answer.subject(t, filepath.Join(testdata, filepath.Dir(listing))))
			})
		}
	}
}

func (a knownAnswer) subject(t *testing.T, folder string) subject {
	s := subject{reopens: true}
	flags := pflag.NewFlagSet("check", pflag.ContinueOnError)
	flags.IntVar(&s.MinNodes, "nodes", 0, "")
	flags.StringVar(&s.Tree, "tree", "", "")
	flags.StringVar(&s.Root, "root", "", "")
	flags.StringVar(&s.Network, "network", "", "")
	flags.IntVar(&s.Lose, "lose", 0, "")
	flags.IntVar(&s.Duplicate, "duplicate", 0, "")
	settings := flags.StringArray("set", nil, "")
	crashes := flags.Int("crash", 0, "")
	flags.StringSliceVar(&s.Properties, "property", nil, "")
	flags.BoolVar(&s.KeepGoing, "keep-going", false, "")
	require.NoError(t, flags.Parse(a.Args))
	if flags.Changed("crash") {
		s.Crash = crashes
	}
	s.Set = map[string]string{}
	for _, setting := range *settings {
		name, value, _ := strings.Cut(setting, "=")
		s.Set[name] = value
	}

	name := a.Spec
	if filepath.Ext(name) == ".ioa" {
		name = filepath.Join(folder, name)
	}
	s.spec = load(t, name)
	return s
}

func load(t *testing.T, nameOrPath string) *model.Spec {
	spec, err := model.Load(nameOrPath)
	require.NoError(t, err)
	return spec
}

// holdsFor checks the findings of the selected properties.
func (a knownAnswer) holdsFor(t *testing.T, s subject, findings map[string]reference.Finding) {
	if len(s.Properties) == 0 {
		for name := range findings {
			s.Properties = append(s.Properties, name)
		}
	}
	for _, name := range s.Properties {
		assert.Equal(t, a.Verdict, findings[name].Verdict, name)
		sameIfKnown(t, a.Steps, findings[name].Steps, "steps")
	}
}

func sameIfKnown(t *testing.T, want, got int, what string) {
	if want != 0 {
		assert.Equal(t, want, got, what)
	}
}

func findings(instance *invariants.InstanceResult) map[string]reference.Finding {
	byName := map[string]reference.Finding{}
	for _, result := range instance.Properties {
		byName[result.Name] = finding(result)
	}
	return byName
}

func TestEngineGivesKnownAnswers(t *testing.T) {
	eachKnownAnswer(t, func(t *testing.T, answer knownAnswer, s subject) {
		if testing.Short() && (answer.States > *maxStates || answer.Steps > 10) {
			t.Skip("too large")
		}
		full := s.withoutSymmetry().check(t)
		reduced := s.check(t)
		answer.holdsFor(t, s, findings(full))
		answer.holdsFor(t, s, findings(reduced))
		if full.Complete || answer.Verdict != reference.Violated {
			sameIfKnown(t, answer.States, int(full.States), "states")
			sameIfKnown(t, answer.Transitions, int(full.Transitions), "transitions")
		}
		sameIfKnown(t, answer.Orbits, int(reduced.States), "orbits")
	})
}

func TestReferenceGivesKnownAnswersAndAgrees(t *testing.T) {
	eachKnownAnswer(t, func(t *testing.T, answer knownAnswer, s subject) {
		if answer.States > *maxStates {
			t.Skipf("too slow for the reference checker; -states %d includes it", answer.States)
		}
		result := s.reference(t, *maxStates)
		first := result.Findings[cmp.Or(cmp.Or(s.Properties...), ir.WellFormed)]
		if first.Limited || !result.Complete && answer.States == 0 && first.Verdict != reference.Violated {
			t.Skip("too slow for the reference checker; a larger -states includes it")
		}
		answer.holdsFor(t, s, result.Findings)
		sameIfKnown(t, answer.States, result.States, "states")
		sameIfKnown(t, answer.Transitions, result.Transitions, "transitions")
		if result.Complete && !*referenceOnly {
			s.agree(t, result)
		}
	})
}

func TestArrowOnAFaultyNetwork(t *testing.T) {
	for name, c := range map[string]struct {
		lose, duplicate int
		want            map[string]string
	}{
		"a loss starves a waiter":  {lose: 1, want: map[string]string{"served": reference.Violated, "lemma1": reference.Holds}},
		"a duplicate breaks mutex": {duplicate: 1, want: map[string]string{"mutex": reference.Violated}},
	} {
		t.Run(name, func(t *testing.T) {
			s := subject{spec: load(t, "arrow")}
			s.Scope = model.Scope{Tree: "0-1", Lose: c.lose, Duplicate: c.duplicate}
			for property := range c.want {
				s.Properties = append(s.Properties, property)
			}
			result := s.reference(t, *maxStates)
			require.True(t, result.Complete)
			for property, verdict := range c.want {
				assert.Equal(t, verdict, result.Findings[property].Verdict, property)
			}
			s.agree(t, result)
		})
	}
}
