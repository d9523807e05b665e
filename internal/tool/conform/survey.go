package conform

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// maxInitialLines allows each of the most nodes many lines of initial values.
const maxInitialLines = 1 << 12

// survey is what must be known of the logs before a search can start.
type survey struct {
	nodes    int    // one more than the highest node that takes a step or sends a message, if that was asked for
	initials []line // the lines of initial values
	hasStep  bool
	lines    int
}

// surveyLogs reads the logs once. It fails if they have no step.
func surveyLogs(spec *ir.Spec, logs []Log, countNodes bool, b *budget) (*survey, error) {
	s := &survey{}
	var r record
	for _, log := range logs {
		for l, err := range log.lines() {
			if err == nil {
				err = b.tick()
			}
			if err != nil {
				return nil, err
			}
			s.lines++
			// An escape could spell the key too.
			if s.hasStep && !countNodes && !strings.Contains(l.text, keyInitial) && !strings.Contains(l.text, `\u00`) {
				continue
			}
			if err := s.note(&r, l, spec, countNodes); err != nil {
				return nil, fmt.Errorf("%s: %w", l.Place, err)
			}
		}
	}
	if s.hasStep {
		return s, nil
	}
	subject := logs[0].Name + " has"
	if len(logs) > 1 {
		subject = "the logs have"
	}
	return nil, fmt.Errorf(`%s no step in %s; a step is a line such as {"node": 0, "rule": "NAME"}`, subject, text.Count(s.lines, "line"))
}

func (s *survey) note(r *record, l line, spec *ir.Spec, countNodes bool) error {
	node, rule, err := r.head(l.text, spec)
	if err != nil || !node.Exists() {
		return err
	}
	if rule.Exists() {
		s.hasStep = true
	} else if s.initials = append(s.initials, l); len(s.initials) > maxInitialLines {
		return fmt.Errorf("more than %d lines give initial values, which is the limit", maxInitialLines)
	}
	if !countNodes {
		return nil
	}
	from, err := r.one(keyFrom)
	if err == nil && from.Exists() && rule.Exists() {
		err = s.count(from)
	}
	if err != nil {
		return err
	}
	return s.count(node)
}

func (s *survey) count(node gjson.Result) error {
	name, ok := jsonvalue.Label(node)
	n, numbered := jsonvalue.Number(name)
	switch {
	case !ok:
		return jsonvalue.Expected("a node's number or name", node)
	case !numbered || n >= topology.MaxNodes:
		return fmt.Errorf("the node %.40s is not a number from 0 to %d; name the nodes with --names, or in a --tree file",
			node.Raw, topology.MaxNodes-1)
	}
	s.nodes = max(s.nodes, n+1)
	return nil
}
