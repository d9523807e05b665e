package logfile

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// maxInitialLines allows each of the most nodes many lines of initial values.
const maxInitialLines = 1 << 12

// Survey is what must be known of the logs before a search can start.
type Survey struct {
	Lines    int
	HasStep  bool
	HasEvent bool
	Initials []Line // the lines of initial values
	Nodes    int    // one more than the highest number of a node that takes part, if that was asked for
}

// Scan reads the logs once. It calls tick for each line, and stops at its error.
func Scan(spec *ir.Spec, logs []Log, countNodes bool, tick func() error) (*Survey, error) {
	s := &Survey{}
	r := &record{spec: spec}
	for _, log := range logs {
		for line, err := range log.lines() {
			if err == nil {
				err = tick()
			}
			if err != nil {
				return nil, err
			}
			s.Lines++
			nothingLeftToLearn := s.HasStep && (s.HasEvent || len(spec.Events) == 0) && !countNodes
			if nothingLeftToLearn && !mayBeInitial(line) {
				continue
			}
			if err := s.note(r, line, countNodes); err != nil {
				return nil, fmt.Errorf("%s: %w", line.Place, err)
			}
		}
	}
	return s, nil
}

// mayBeInitial is a quick test, which allows for a key that is spelt with escapes.
func mayBeInitial(line Line) bool {
	return strings.Contains(line.text, keyInitial) || strings.Contains(line.text, `\u00`)
}

func (s *Survey) note(r *record, line Line, countNodes bool) error {
	head, err := r.read(line.text)
	if err != nil || head.kind == 0 {
		return err
	}
	switch head.kind {
	case Step, Crash:
		s.HasStep = true
	case Event:
		s.HasEvent = true
	case Initial:
		s.Initials = append(s.Initials, line)
	}
	if len(s.Initials) > maxInitialLines {
		return fmt.Errorf("more than %d lines give initial values, which is the limit", maxInitialLines)
	}
	if !countNodes {
		return nil
	}
	from, err := r.one(keyFrom)
	if err == nil && from.Exists() && head.kind == Step {
		err = s.count(r.spec, from)
	}
	if err != nil {
		return err
	}
	return s.count(r.spec, head.node)
}

func (s *Survey) count(spec *ir.Spec, node gjson.Result) error {
	name, ok := jsonvalue.Label(node)
	number, numbered := jsonvalue.Number(name)
	switch {
	case !ok:
		return jsonvalue.Expected("a node's number or name", node)
	case !numbered && len(spec.Roles) > 0:
		return nil // roles give the nodes their names, and each size is tried
	case !numbered || number >= topology.MaxNodes:
		return fmt.Errorf("the node %.40s is not a number from 0 to %d; name the nodes with --names, or in a --tree file",
			node.Raw, topology.MaxNodes-1)
	}
	s.Nodes = max(s.Nodes, number+1)
	return nil
}
