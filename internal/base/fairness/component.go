package fairness

import (
	"context"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/graphs"
	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
)

// membersPerPoll is how many members of a component are gone through between two looks at the context.
const membersPerPoll = 1 << 10

// judge is handed each component. It looks for a fair execution that stays in it, by stopping or by going round.
func (s *search) judge(members []uint32) (stop bool, err error) {
	if !s.finder.HasCycle(members) {
		// Where nothing is owed, stopping needs no edge.
		return s.stopsSomewhere && mayStop(s.Graph, s.product.state(members[0])) && s.accept(members), nil
	}
	c, err := s.takeCensus(members)
	if err != nil || !c.postponed.IsEmpty() {
		return false, err
	}
	starved := c.starved()
	for duty := range starved {
		if !duty.Strong() {
			return false, nil
		}
	}
	if len(starved) == 0 {
		return s.accept(members), nil
	}
	// The search that handed out the members has no further use for them.
	kept := slices.DeleteFunc(members, func(member uint32) bool { return c.enablesAny(member, starved) })
	return s.finder.Split(kept, s.judge)
}

// accept notes a fair component, and reports whether that ends the search.
func (s *search) accept(members []uint32) (stop bool) {
	if s.fair == nil {
		return true
	}
	s.fair[s.finder.Component(members[0])] = true
	return false
}

func (s *search) label(step int) Label { return s.Graph.Label(step) }

// census is what the latest component enables and does. Each duty has the name that it has at the first member.
type census struct {
	*search
	members   int
	duties    []Duty  // those with a record
	postponed ltl.Set // on every edge inside
}

// record is what a component does about one duty.
type record struct {
	census    *census // to any other, the record counts as empty
	enabledAt int     // so many members
	latest    uint32  // the last of them
	met       bool    // by an edge inside
}

// takeCensus goes through the members in the order in which they were entered. Each but the first is therefore the
// target of an edge from an earlier one, which gives it its naming.
func (s *search) takeCensus(members []uint32) (*census, error) {
	c := &census{search: s, members: len(members), postponed: s.product.owed()}
	if s.namings != nil {
		if err := s.namings.begin(members); err != nil {
			return nil, err
		}
	}
	for i, member := range members {
		if i%membersPerPoll == 0 && s.ctx.Err() != nil {
			return nil, context.Cause(s.ctx)
		}
		c.countEnabled(member)
		if err := c.countTaken(member); err != nil {
			return nil, err
		}
	}
	return c, nil
}

// name returns the name at the first member of what another member calls duty.
func (c *census) name(member uint32, duty Duty) Duty {
	if c.namings == nil || c.namings.isIdentity(member) {
		return duty
	}
	return c.RenameDuty(duty, c.namings.of(member))
}

func (c *census) record(member uint32, duty Duty) *record {
	duty = c.name(member, duty)
	if r := c.recorded(duty); r != nil {
		return r
	}
	for int(duty.Number()) >= len(c.records) {
		c.records = append(c.records, record{})
	}
	c.duties = append(c.duties, duty)
	c.records[duty.Number()] = record{census: c, latest: graphs.NoVertex}
	return &c.records[duty.Number()]
}

// recorded returns nil if the component neither enables nor meets a duty.
func (c *census) recorded(duty Duty) *record {
	if number := int(duty.Number()); number < len(c.records) && c.records[number].census == c {
		return &c.records[number]
	}
	return nil
}

func (c *census) countEnabled(member uint32) {
	for step, end := c.Graph.Edges(c.product.state(member)); step < end; step++ {
		duty := c.label(step).Enables()
		if duty == None {
			continue
		}
		if r := c.record(member, duty); r.latest != member {
			r.latest = member
			r.enabledAt++
		}
	}
}

func (c *census) countTaken(member uint32) error {
	for edge, end := c.product.Edges(member); edge < end; edge++ {
		target := c.product.Follow(member, edge)
		if !c.finder.InLatest(target) {
			continue
		}
		if !c.postponed.IsEmpty() {
			c.postponed = c.postponed.Intersect(c.product.postponed(member, edge))
		}
		var renaming []uint8
		if step := c.product.step(member, edge); step != stays {
			label := c.label(step)
			renaming = label.Renaming()
			if duty := label.Meets(); duty != None {
				c.record(member, duty).met = true
			}
		}
		if c.namings != nil {
			if err := c.namings.follow(member, target, renaming); err != nil {
				return err
			}
		}
	}
	return nil
}

// starved returns the duties to which going round all of the component would be unfair.
func (c *census) starved() map[Duty]bool {
	starved := map[Duty]bool{}
	judged := map[Duty]bool{}
	var suspects []Duty
	for _, duty := range c.duties {
		if c.neglects(duty) {
			suspects = append(suspects, duty)
		}
	}
	slices.Sort(suspects)
	for _, duty := range suspects {
		if judged[duty] {
			continue
		}
		aliases := c.aliases(duty)
		excused := slices.ContainsFunc(aliases, func(alias Duty) bool { return !c.neglects(alias) })
		for _, alias := range aliases {
			judged[alias] = true
			if !excused {
				starved[alias] = true
			}
		}
	}
	return starved
}

// neglects reports whether nothing that the census saw under this very name makes the component fair to a duty.
func (c *census) neglects(duty Duty) bool {
	r := c.recorded(duty)
	if duty.Strong() {
		return r == nil || !r.met
	}
	return r != nil && !r.met && r.enabledAt == c.members
}

// aliases lists the names that a duty can have when an execution comes back to the first member.
func (c *census) aliases(duty Duty) []Duty {
	if c.namings == nil {
		return []Duty{duty}
	}
	var orbit graphs.BreadthFirst[Duty, Duty]
	var aliases []Duty
	orbit.Add(duty, duty)
	for _, alias := range orbit.Visit() {
		aliases = append(aliases, alias)
		for _, turn := range c.namings.turns {
			renamed := c.RenameDuty(alias, turn)
			orbit.Add(renamed, renamed)
		}
	}
	return aliases
}

func (c *census) enablesAny(member uint32, duties map[Duty]bool) bool {
	for step, end := c.Graph.Edges(c.product.state(member)); step < end; step++ {
		if duty := c.label(step).Enables(); duty.Strong() && duties[c.name(member, duty)] {
			return true
		}
	}
	return false
}
