package logfile

import (
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// slot is a variable, a field or a parameter, which a key of "vars" or "fields" can name.
type slot struct {
	name          string
	alias         string // what a receive calls its message's field
	index         int
	typ           *value.Type
	ghost, global bool
}

// slots are all that the keys of one object can name.
type slots struct {
	owner, noun string // for errors
	list        []slot
}

func (s *slots) find(name string) *slot {
	at := slices.IndexFunc(s.list, func(slot slot) bool { return slot.name == name })
	if at < 0 && name != "" {
		at = slices.IndexFunc(s.list, func(slot slot) bool { return slot.alias == name })
	}
	if at < 0 {
		return nil
	}
	return &s.list[at]
}

func (s *slots) has(name string) bool {
	return slices.ContainsFunc(s.list, func(slot slot) bool { return slot.name == name })
}

func (s *slots) names() []string {
	var names []string
	for _, slot := range s.list {
		names = append(names, slot.name)
	}
	return names
}

// variablesOf gives a node's own variables, and the global ones.
func variablesOf(m *machine.Machine, node int) slots {
	s := slots{owner: "the spec", noun: "variable"}
	if role := m.RoleOf(node); role != nil {
		s.owner = "the role " + role.Name
	}
	for _, v := range m.Spec.Vars {
		if m.Plays(node, v.Role) {
			s.list = append(s.list, slot{name: v.Name, index: v.Index, typ: m.VarTypes[v.Index], ghost: v.Ghost})
		}
	}
	for _, v := range m.Spec.Globals {
		s.list = append(s.list, slot{name: v.Name, index: v.Index, typ: m.GlobalTypes[v.Index], ghost: v.Ghost, global: true})
	}
	return s
}

// fieldsOfRule gives the fields of a receive's message, or the parameters of another rule.
func fieldsOfRule(m *machine.Machine, rule *ir.Rule) slots {
	if kind := rule.Message; kind != nil {
		s := fieldSlots(m, "the message "+kind.Name, kind.Fields)
		for i, param := range rule.Params {
			s.list[i].alias = param.Name
		}
		return s
	}
	s := slots{owner: rule.Name, noun: "parameter"}
	for i, param := range rule.Params {
		s.list = append(s.list, slot{name: param.Name, index: i, typ: m.Type(param.Type)})
	}
	return s
}

func fieldSlots(m *machine.Machine, owner string, fields []*ir.Field) slots {
	s := slots{owner: owner, noun: "field"}
	for i, field := range fields {
		s.list = append(s.list, slot{name: field.Name, index: i, typ: m.Type(field.Type), ghost: field.Ghost})
	}
	return s
}
