package claim

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func TestEveryKindHasAWholeRow(t *testing.T) {
	all := append(ir.PropertyKinds(), Builtin)
	assert.Len(t, kinds, len(all))
	for _, keyword := range all {
		kind := kinds[keyword]
		require.NotNil(t, kind, keyword)
		assert.NotZero(t, kind.Method, keyword)
		assert.NotNil(t, kind.judge, keyword)
		assert.NotNil(t, kind.explain, keyword)
		assert.Same(t, kind, KindNamed(string(keyword)))
		if kind.Existential {
			assert.False(t, kind.Watchable(), "no walk can refute a %s property", keyword)
		}
	}
}

func TestAnUnknownKindIsDecidedByNothing(t *testing.T) {
	kind := KindNamed("of a later version")
	assert.Zero(t, kind.Method)
	assert.False(t, kind.Existential || kind.Watchable() || kind.NeedsLasso())
}
