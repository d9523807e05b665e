package specs_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/tool/cost"
	"github.com/arrowcheck/arrowcheck/model"
	"github.com/arrowcheck/arrowcheck/specs"
)

// price is what one request costs. It is zero if there is no figure.
type price struct{ least, most, delay int }

// measure uses a path where the spec needs a tree.
func measure(t *testing.T, name string, scope model.Scope) price {
	t.Helper()
	spec := ir.Unseal(load(t, name))
	if spec.Topology == ir.Tree {
		scope.Tree = "path"
	}
	request, grant, err := cost.Rules(spec, "", "")
	require.NoError(t, err)
	report, err := cost.Measure(t.Context(), spec, cost.Options{Request: request, Grant: grant, Scope: scope})
	require.NoError(t, err)
	require.Len(t, report.Instances, 1)
	whole := func(figure *cost.Figure) int {
		if figure == nil {
			return 0
		}
		return int(figure.Value)
	}
	found := report.Instances[0]
	return price{whole(found.Messages.Min), whole(found.Messages.Max), whole(found.Delay)}
}

func TestCostsFollowTheirFormulas(t *testing.T) {
	for n := 3; n <= 5; n++ {
		majority := n/2 + 1
		edges := n - 1
		for name, want := range map[string]price{
			"central":             {3, 3, 2},
			"central-deny":        {3, 3, 2},
			"voting":              {3 * majority, 3 * majority, 2 * majority},
			"ricart-agrawala":     {2 * (n - 1), 2 * (n - 1), 2},
			"raymond":             {0, 2 * edges, 2 * edges},
			"arbiter":             {3, 2*edges - 1, 2*edges - 2}, // the resource rests one edge from its last user
			"arrow":               {2, edges + 1, edges + 1},
			"arrow-two-level":     {2, edges + 1, edges + 1},
			"arrow-replicas":      {2, edges + 1, edges + 1},
			"arrow-objects":       {2, edges + 1, edges + 1},
			"arrow-lazy":          {3, edges + 2, 0}, // the name, the way back along the tree, and the confirmation
			"path-reversal":       {2, n, n},
			"forwarding-pointers": {2, n, n},
			"home-directory":      {2, 4, 3},
			"names-iterative":     {0, 2 * (n - 1), 2 * (n - 1)}, // a client asks itself for nothing
			"names-recursive":     {0, 2 * n, 2 * n},
			"attribute-search":    {2, 2 * (n - 1), 2 * (n - 1)},
		} {
			assert.Equal(t, want, measure(t, name, model.Scope{MinNodes: n}), "%s on %d nodes", name, n)
		}
	}
}

func TestVotingCostsThreeMessagesForEachCoordinator(t *testing.T) {
	for m := 4; m <= 6; m++ {
		scope := model.Scope{MinNodes: 7, Set: map[string]string{"M": fmt.Sprint(m)}}
		assert.Equal(t, price{3 * m, 3 * m, 2 * m}, measure(t, "voting", scope))
	}
}

func manual(t *testing.T) string {
	page, err := os.ReadFile("../docs/protocols.md")
	require.NoError(t, err)
	return string(page)
}

func TestManualHasARowForEachSpec(t *testing.T) {
	subjects, _, _ := strings.Cut(manual(t), "\n## Costs\n")
	for _, name := range specs.Names() {
		assert.True(t, strings.Contains(subjects, "\n| `"+name+"` |"), "no table has a row for %s", name)
	}
}

func TestManualShowsTheMeasuredCosts(t *testing.T) {
	_, costs, _ := strings.Cut(manual(t), "\n## Costs\n")
	rows := regexp.MustCompile("(?m)^\\| `(.*?)` \\| (.*?) \\| (.*?) \\|").FindAllStringSubmatch(costs, -1)
	require.NotEmpty(t, rows)
	for _, row := range rows {
		name := row[1]
		scope := model.Scope{MinNodes: 4}
		if name == "names-links" {
			scope.MinNodes = 3 // as its row says
		}
		found := measure(t, name, scope)
		messages := fmt.Sprintf("%d to %d", found.least, found.most)
		delay := fmt.Sprint(found.delay)
		if found.most == 0 {
			messages = "-"
		} else if found.least == found.most {
			messages = fmt.Sprint(found.most)
		}
		if found.delay == 0 {
			delay = "-"
		}
		assert.Equal(t, []string{messages, delay}, row[2:], name)
	}
}
