package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/syntax"
	"github.com/arrowcheck/arrowcheck/internal/tool/query"
	"github.com/arrowcheck/arrowcheck/internal/ui/page"
)

const (
	maxWatches    = 50
	maxWatchTime  = time.Second // for each expression, since the whole explorer waits meanwhile
	maxWatchRunes = 2000
)

var errSlowWatch = errors.New("it takes too long to evaluate")

// watched is the value of a watch expression. The page's watches.js describes its fields.
type watched struct {
	Text    string   `json:"text"`
	Failed  bool     `json:"failed,omitempty"`
	Changed bool     `json:"changed,omitempty"`
	Why     []string `json:"why,omitempty"`
}

func (s *Session) serveWatches(r request) (any, error) {
	sources := r.query["watch"]
	values := make([]watched, len(sources))
	for i, source := range sources {
		var err error
		if i < maxWatches {
			values[i], err = s.now.watch(r.Context(), source, r.at)
		} else {
			err = fmt.Errorf("at most %d expressions can be watched", maxWatches)
		}
		if err != nil {
			values[i] = watched{Text: printableLines(err.Error()), Failed: true}
		}
	}
	return values, nil
}

// watch evaluates an expression in state k.
func (d *draft) watch(ctx context.Context, source string, k int) (watched, error) {
	q, err := query.Compile(d.Machine, source)
	if faults, placed := errors.AsType[syntax.Errors](err); placed {
		return watched{}, errors.New(faults[0].Message) // the page shows the expression already
	}
	if err != nil {
		return watched{}, err
	}
	if !page.HoldsGhostsOf(d.Machine, q.Expr()) {
		return watched{}, errors.New("it reads a ghost that the trace does not keep")
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxWatchTime, errSlowWatch)
	defer cancel()
	now, err := q.Value(ctx, d.Execution, k)
	if err != nil {
		return watched{}, err
	}
	result := watched{Text: text.Printable(shortened(now))}
	if k > 0 {
		before, err := q.Value(ctx, d.Execution, k-1)
		result.Changed = before != now && !errors.Is(err, errSlowWatch)
	}
	if now == "false" && ctx.Err() == nil {
		for _, fact := range q.Why(d.Execution, k) {
			result.Why = append(result.Why, text.Printable(fact))
		}
	}
	return result, nil
}

func shortened(value string) string {
	if runes := []rune(value); len(runes) > maxWatchRunes {
		return string(runes[:maxWatchRunes]) + "…"
	}
	return value
}
