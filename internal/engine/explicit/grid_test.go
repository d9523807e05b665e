package explicit

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/testkit/executiontest"
	"github.com/arrowcheck/arrowcheck/model"
)

const neverLarge = 1 << 40

// summaryAt decides an instance without symmetry, on a grid from some state on. It returns all that must not depend
// on that, or nothing if the search is not complete.
func summaryAt(t *testing.T, config machine.Config, largeAt int, maxStates int64) []string {
	t.Helper()
	outcome, err := Engine{largeAt: largeAt}.Decide(context.Background(), engine.Job{
		Config: config, KeepGoing: true, Workers: 2, MaxStates: maxStates, Memory: memory.NewBudget(1 << 30), Progress: func(int64, int) {},
	})
	if err != nil || !outcome.Complete {
		return nil
	}
	summary := []string{fmt.Sprint(outcome.States, outcome.Transitions, outcome.Depth, outcome.FullChannels, outcome.Usage.Fired)}
	for _, property := range claim.WithWellFormed(config.Properties) {
		decision := outcome.Decisions[property]
		summary = append(summary, fmt.Sprint(decision.Verdict))
		if decision.HasCounterexample() && !claim.KindOf(property).NeedsLasso() {
			summary = append(summary, fmt.Sprint(len(decision.Evidence.Run.Steps)))
		}
	}
	return summary
}

func TestAGridChangesNoResult(t *testing.T) {
	seeds := uint64(900)
	if testing.Short() {
		seeds = 90
	}
	choose := func(seed uint64, all []*ir.Property) []*ir.Property {
		if seed%4 == 0 {
			return claim.DecidedBy(all, claim.InStates, claim.InCycles)
		}
		return claim.DecidedBy(all, claim.InStates)
	}
	compared := 0
	for sample := range executiontest.Generated(t, seeds, choose) {
		if want := summaryAt(t, sample.Config, neverLarge, 3000); want != nil {
			require.Equal(t, want, summaryAt(t, sample.Config, 1+int(sample.Seed%5), 3000), sample.About)
			compared++
		}
	}
	assert.Greater(t, compared, int(seeds/2))
}

func TestALinkCanHaveMoreKindsOfMessageThanAWordHasBits(t *testing.T) {
	for _, order := range []string{"fifo", "unordered"} {
		requireSameOnAGrid(t, "network "+order+` capacity 2
			message m(n: 0..79)
			message other
			var least: 0..79 = 0
			discard m(n) when n < least and n % 7 == 0
			input put(n: 0..79) when least == 0 { send m(n) to self }
			input ping when least == 77 { send other to self }
			receive take: m(n) when n % 11 == 0 { least = n }`, 1)
	}
}

func requireSameOnAGrid(t *testing.T, source string, nodes int) {
	t.Helper()
	spec := ir.Unseal(executiontest.Spec(t, source))
	configs, _, err := plan.Instances(model.Scope{MinNodes: nodes, MaxNodes: nodes}, spec, spec.Properties)
	require.NoError(t, err)
	want := summaryAt(t, configs[0], neverLarge, 0)
	require.NotNil(t, want)
	require.Equal(t, want, summaryAt(t, configs[0], 1, 0))
}

// Neither queue alone reaches the limit on messages, and the two never do together. A grid cannot tell that.
func TestASearchCanLeaveItsGrid(t *testing.T) {
	requireSameOnAGrid(t, `
		network fifo
		message m
		global var sent: 0..140 = 0
		global var sender: node? = none
		action start when sender == none { sender = self }
		action more when sender == self and sent < 140 { sent = sent + 1; send m to self }
		receive take: m { sent = sent - 1 }
		invariant counted: size(m) == sent`, 2)
}
