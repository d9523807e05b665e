package resolve

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
)

// namesBeforeFiles are the bundled specs of the first release, which come before a file of the same name. Never add to
// them: a new name would take over a file that somebody's script already checks.
var namesBeforeFiles = strings.Fields(`
	arbiter arrow arrow-lazy arrow-objects arrow-replicas arrow-two-level attribute-search central central-deny
	forwarding-pointers home-directory names-iterative names-links names-recursive path-reversal raymond ricart-agrawala
	token-ring voting
	bugs/arrow-busy-signal bugs/arrow-lazy-no-wait bugs/arrow-lemma1-alone bugs/arrow-no-contention bugs/arrow-no-flip
	bugs/arrow-owner-asks bugs/arrow-polite bugs/arrow-release-early bugs/arrow-replicas-literal bugs/arrow-stale-queue
	bugs/reversal-jump-queue bugs/reversal-keep-last bugs/reversal-no-reversal bugs/ricart-agrawala-no-tie-break
	bugs/token-ring-regenerate`)

// yieldsToFile reports whether a bundled spec's name means the user's file of that name.
func yieldsToFile(name string) bool {
	return !slices.Contains(namesBeforeFiles, name) && text.HasContent(name)
}
