package specs_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/specs"
)

// expectedToFail lists the properties that a spec, or one that extends it, expects to be violated.
func expectedToFail(t *testing.T) map[string][]string {
	failing := map[string][]string{}
	for _, name := range specs.Names() {
		spec := ir.Unseal(load(t, name))
		for _, expect := range spec.Expects {
			if expect.Holds {
				continue
			}
			failing[name] = append(failing[name], expect.Properties...)
			if isBug(name) && len(spec.Files) > 1 {
				base := spec.Files[1].Name
				failing[base] = append(failing[base], expect.Properties...)
			}
		}
	}
	return failing
}

// A property that nothing violates might be unable to fail. The test command checks that the expectations are met.
func TestMainPropertiesCatchABug(t *testing.T) {
	failing := expectedToFail(t)
	for name, properties := range map[string][]string{
		"abd":                      {"linearizable", "durable", "wait_free"},
		"central-recovery":         {"mutex", "served"},
		"lamport-mutex":            {"mutex", "served"},
		"names-combined":           {"right", "answered"},
		"names-dns":                {"fresh", "answered"},
		"names-prefixes":           {"right", "table"},
		"names-replicated":         {"converges", "monotonic"},
		"ricart-agrawala-detector": {"mutex", "served"},
		"services/consensus":       {"agreement", "validity"},
		"services/lock":            {"served"},
		"token-ring-limit":         {"served"},
		"token-ring-probe":         {"one_token", "mutex", "served"},
		"voting-queues":            {"mutex", "served"},
	} {
		for _, property := range properties {
			assert.True(t, slices.Contains(failing[name], property), "no bug in %s violates %s", name, property)
		}
	}
}
