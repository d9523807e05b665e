package cost

import (
	"encoding/binary"
	"math/big"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/memory"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/packed"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// group returns the renamings that change no cost. Weights tell all nodes apart.
func (s *search) group(config machine.Config) *symmetry.Group {
	group, _ := engine.Job{Config: config, Symmetry: !s.NoSymmetry && s.Network == nil}.Group()
	return group
}

// stateKeys returns a function whose result is equal for two states just when one is a renaming of the other.
func (s *search) stateKeys(m *machine.Machine) (key func(*value.State) []byte, groupSize *big.Int) {
	group := s.group(m.Config)
	if group.IsTrivial() {
		return func(state *value.State) []byte { return state.AppendKey(nil) }, group.Order
	}
	// The tables live on the heap, which spend watches, so nothing is counted in their pool.
	tables := packed.NewTables(m, group, memory.NewBudget(s.MaxMemory).NewPool())
	learner := tables.NewLearner()
	return func(state *value.State) (key []byte) {
		canonical, _ := learner.Canonical(tables.Encode(state))
		for _, code := range slices.Concat(canonical.Locals, canonical.Cells, canonical.Items) {
			key = binary.AppendUvarint(key, uint64(code))
		}
		return key
	}, group.Order
}
