package conform

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

const anyNode = -1

// entry is what a line says about one step or, if it has no rule, about a node's initial values.
type entry struct {
	Place
	node   int
	rule   *ir.Rule
	from   int     // or anyNode
	fields []given // of the message, or the parameters of an input or an action
	vars   []given // after the step
}

// given is the value of the variable, field or parameter with that index.
type given struct {
	index int
	value value.Value
}

func agrees(facts []given, values []value.Value) bool {
	return !slices.ContainsFunc(facts, func(g given) bool { return !value.Equal(g.value, values[g.index]) })
}

// slots are the things that the keys of "vars" or "fields" can name.
type slots struct {
	owner, noun string
	names       []string
	aliases     []string // what a receive calls its message's fields
	types       []*value.Type
	ghost       []bool
}

// decoder reads lines in the terms of one spec and one set of nodes.
type decoder struct {
	values  jsonvalue.Reader
	spec    *ir.Spec
	vars    slots
	fields  []slots // by the rule's index
	record  record
	scratch []member

	skipped      int // lines that are no step
	warnings     []string
	seenKeys     map[string]bool // those that have had a warning
	harmlessKeys map[string]bool
}

func newDecoder(m *machine.Machine) *decoder {
	d := &decoder{values: jsonvalue.Reader{Names: m.Graph.Names}, spec: m.Spec, seenKeys: map[string]bool{}, harmlessKeys: map[string]bool{}}
	d.vars = slots{owner: "the spec", noun: "variable", types: m.VarTypes}
	for _, v := range m.Spec.Vars {
		d.vars.names, d.vars.ghost = append(d.vars.names, v.Name), append(d.vars.ghost, v.Ghost)
	}
	for _, rule := range m.Spec.Rules {
		var params []string
		for _, param := range rule.Params {
			params = append(params, param.Name)
		}
		s := slots{owner: rule.Name, noun: "parameter", names: params, types: m.ParamTypes(rule), ghost: make([]bool, len(params))}
		if kind := rule.Message; kind != nil {
			s = slots{owner: "the message " + kind.Name, noun: "field", aliases: params}
			s.types = m.MessageTypes[kind.Index].Fields[value.MessageHeader:]
			for _, field := range kind.Fields {
				s.names, s.ghost = append(s.names, field.Name), append(s.ghost, field.Ghost)
			}
		}
		d.fields = append(d.fields, s)
	}
	return d
}

// entries yields what the lines of a log say. An error is the last thing that it yields.
func (d *decoder) entries(log Log, b *budget) iter.Seq2[*entry, error] {
	return func(yield func(*entry, error) bool) {
		for line, err := range log.lines() {
			var e *entry
			if err == nil {
				err = b.tick()
			}
			if err == nil {
				e, err = d.decode(line)
			}
			if (e != nil || err != nil) && (!yield(e, err) || err != nil) {
				return
			}
		}
	}
}

// decode returns nil for a line that says nothing of the protocol.
func (d *decoder) decode(l line) (*entry, error) {
	e := &entry{Place: l.Place, from: anyNode}
	says, err := d.fill(e, l.text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.Place, err)
	}
	if !says {
		d.skipped++
		return nil, nil
	}
	return e, nil
}

func (d *decoder) fill(e *entry, content string) (says bool, err error) {
	node, rule, err := d.record.head(content, d.spec)
	if err != nil || !node.Exists() {
		return false, err
	}
	if e.node, err = d.values.Node(node); err != nil {
		return false, fmt.Errorf("node: %w", err)
	}
	if !rule.Exists() {
		if d.record.hasObject(keyVars) {
			return false, errors.New(`a line with "initial" cannot have "vars"; put the values inside "initial"`)
		}
		e.vars, err = d.givens(e, keyInitial, &d.vars)
		return true, err
	}
	return true, d.fillStep(e, rule)
}

func (d *decoder) fillStep(e *entry, rule gjson.Result) (err error) {
	if e.rule = d.spec.Rule(jsonvalue.Composed(rule.Str)); e.rule == nil {
		return d.unknownRule(rule)
	}
	if d.record.hasObject(keyInitial) {
		return errors.New(`"initial" needs a line of its own, without "rule"`)
	}
	from, err := d.record.one(keyFrom)
	if err != nil {
		return err
	}
	if from.Exists() {
		if e.rule.Kind != ir.Receive {
			return fmt.Errorf(`%s receives no message, so its step cannot have a "from"`, e.rule.Name)
		}
		if e.from, err = d.values.Node(from); err != nil {
			return fmt.Errorf("from: %w", err)
		}
	}
	if e.fields, err = d.givens(e, keyFields, &d.fields[e.rule.Index]); err != nil {
		return err
	}
	e.vars, err = d.givens(e, keyVars, &d.vars)
	d.noteIgnoredKeys(e)
	return err
}

func (d *decoder) givens(e *entry, key string, s *slots) (facts []given, err error) {
	if d.scratch, err = d.record.group(d.scratch[:0], key); err != nil {
		return nil, err
	}
	facts = make([]given, 0, len(d.scratch))
	for _, m := range d.scratch {
		name := jsonvalue.Composed(m.key)
		index := slices.Index(s.names, name)
		if index < 0 {
			index = slices.Index(s.aliases, name)
		}
		if index < 0 {
			return nil, fmt.Errorf("%s has no %s %.40q%s", s.owner, s.noun, name, jsonvalue.Hint(name, s.names))
		}
		if s.ghost[index] {
			if d.firstSight(key + "." + name) {
				d.warn(e, "%s is a ghost, so its value in the log is ignored", name)
			}
			continue
		}
		v, err := d.values.Value(s.types[index], m.value)
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", key, name, err)
		}
		if at := slices.IndexFunc(facts, func(g given) bool { return g.index == index }); at < 0 {
			facts = append(facts, given{index, v})
		} else if !value.Equal(facts[at].value, v) {
			return nil, fmt.Errorf("%s.%s has two values", key, name)
		}
	}
	return facts, nil
}

func (d *decoder) unknownRule(rule gjson.Result) error {
	if rule.Type != gjson.String {
		return fmt.Errorf(`"rule" must be a rule's name, not %.40s`, rule.Raw)
	}
	var names, receivers []string
	for _, r := range d.spec.Rules {
		names = append(names, r.Name)
		if r.Message != nil && r.Message.Name == rule.Str {
			receivers = append(receivers, r.Name)
		}
	}
	if len(receivers) > 0 {
		return fmt.Errorf("%s is a message, not a rule; it is received by %s", rule.Str, strings.Join(receivers, " or "))
	}
	return fmt.Errorf("the spec has no rule %.40q%s", rule.Str, jsonvalue.Hint(rule.Str, names))
}

// noteIgnoredKeys warns of keys whose writer is likely to think that they are checked.
func (d *decoder) noteIgnoredKeys(e *entry) {
	for i := range d.record.members {
		key := d.record.members[i].key
		switch {
		case slices.Contains(knownKeys, key) || key == "time" || key == "level" || key == "msg":
		case slices.Contains(d.vars.names, key):
			if d.firstSight(key) {
				d.warn(e, `the key %q is ignored; to have the variable checked, put it inside "vars"`, key)
			}
		case slices.Contains(d.fields[e.rule.Index].names, key):
			if d.firstSight(key) {
				d.warn(e, `the key %q is ignored; to have it checked, put it inside "fields"`, key)
			}
		case holds(d.record.members[i].value, maxGroupDepth, member.tellsOfStep):
			if d.firstSight(key) {
				d.warn(e, `the group %.40q is ignored; to have its "vars" or "fields" checked, put them beside "rule"`, key)
			}
		case !d.harmlessKeys[key]:
			if near := text.Nearest(key, []string{keyFrom, keyFields, keyVars}); near == "" {
				remember(d.harmlessKeys, key)
			} else if d.firstSight(key) {
				d.warn(e, "the key %q is ignored; did you mean %q?", key, near)
			}
		}
	}
}

// maxKeys keeps a log with ever new keys from filling memory.
const maxKeys = 1024

func (d *decoder) firstSight(key string) bool { return !d.seenKeys[key] && remember(d.seenKeys, key) }

func remember(keys map[string]bool, key string) bool {
	if len(keys) >= maxKeys {
		return false
	}
	keys[strings.Clone(key)] = true
	return true
}

func (d *decoder) warn(e *entry, format string, args ...any) {
	d.warnings = append(d.warnings, e.String()+": "+fmt.Sprintf(format, args...))
}
