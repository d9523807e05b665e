package unbounded_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/model"
)

// On one size these ghosts count as undefinable, which breaks the cell. The two provers must agree on that.
func TestAGhostThatIsUndefinedForAMomentIsUndefinable(t *testing.T) {
	const flag = "var asked: bool = false\ninput ask { asked = true }\nproof p: i\n"
	const readsField = "\ninvariant i: root.asked implies forall m in note: m.g >= 0"
	for name, source := range map[string]string{
		"init replaces it": "ghost var g: 0..1 = 5\ninit { g = 0 }\ninvariant i: root.asked implies root.g >= 0",
		"it is discarded": `message note(stale: bool, ghost g: 0..1)
			discard note(stale, _) when stale
			input tell { for v in nodes { send note(true, 5) to v } }` + readsField,
	} {
		decisions := decide(t, quickEngine(t), flag+source, model.Scope{})
		assert.Equal(t, []string{"i under ask"}, openCells(decisions["p"]), name)
	}
}
