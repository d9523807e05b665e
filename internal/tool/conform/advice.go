package conform

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
)

// A search of several logs has exploded if it took this many states in all, and this many for each line.
const (
	manyStates        = 10_000
	manyStatesPerLine = 100
)

// keysToLog says which keys would narrow the search of several logs. It returns "" if the search was small, or if the
// logs leave no receipt open.
func keysToLog(logs [][]*entry, states int64, undecided bool) string {
	entries := slices.Concat(logs...)
	if !undecided && states < max(manyStates, manyStatesPerLine*int64(len(entries))) {
		return ""
	}
	var rules []*ir.Rule
	missing := map[*ir.Rule][]string{}
	for _, e := range entries {
		for _, key := range missingKeys(e) {
			if missing[e.Rule] == nil {
				rules = append(rules, e.Rule)
			}
			if !slices.Contains(missing[e.Rule], key) {
				missing[e.Rule] = append(missing[e.Rule], key)
			}
		}
	}
	if len(rules) == 0 {
		return ""
	}
	var advice []string
	for _, rule := range rules {
		advice = append(advice, fmt.Sprintf("%s for %s", strings.Join(missing[rule], ", "), rule.Name))
	}
	return "the search is large because the logs do not say which message each step received; log " + strings.Join(text.Abridged(advice), "; ")
}

func missingKeys(e *entry) []string {
	if !e.Receives() {
		return nil
	}
	var keys []string
	if e.From == logfile.AnyNode {
		keys = append(keys, `"from"`)
	}
	for i, field := range e.Rule.Message.Fields {
		if _, given := e.Fields.Find(i); !given && !field.Ghost {
			keys = append(keys, fmt.Sprintf(`"fields": {%q}`, field.Name))
		}
	}
	return keys
}
