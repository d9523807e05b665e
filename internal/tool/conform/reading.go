package conform

import (
	"fmt"

	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// reading is the part of the logs that is held in memory. It serves all instances of one size.
type reading struct {
	decoder  *logfile.Decoder
	initials []*entry
	logs     [][]*entry // those that have an entry; nil for one log of steps, which is read as a stream
}

func (r *run) read(m *machine.Machine) (*reading, error) {
	names := m.Graph.Names
	if len(r.Names) > 0 { // the machine of a spec with roles has its own
		names = nil
		for _, name := range r.Names {
			names = append(names, jsonvalue.Composed(name))
		}
	}
	read := &reading{decoder: logfile.NewDecoder(m, names, r.history)}
	for _, line := range r.survey.Initials {
		e, err := read.decoder.Decode(line)
		if err != nil {
			return nil, err
		}
		read.initials = append(read.initials, e)
	}
	if len(r.logs) == 1 && !r.history {
		return read, nil
	}
	earlier := map[int]*entry{} // by node, its first step in the logs before this one
	for _, log := range r.logs {
		var entries []*entry
		for e, err := range read.decoder.Entries(log, r.budget.tick) {
			if err != nil {
				return nil, err
			}
			if other := earlier[e.Node]; other != nil {
				return nil, fmt.Errorf("%s: node %s also has a step at %s; put all of a node's steps in one file, in their order",
					e.Place, names[e.Node], other.Place)
			}
			entries = append(entries, e)
		}
		for _, e := range entries {
			if earlier[e.Node] == nil {
				earlier[e.Node] = e
			}
		}
		if len(entries) > 0 {
			read.logs = append(read.logs, entries)
		}
	}
	return read, nil
}
