package logfile

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// crashWord stands for a crash under "rule", unless the spec has a rule of that name.
const crashWord = "crash"

// Decoder reads lines in the terms of one spec and one set of nodes.
type Decoder struct {
	Skipped  int      // the lines so far that gave no entry
	Warnings []string // about what a line seems to ask for and is not checked

	machine *machine.Machine
	history bool // events are read and steps are skipped; otherwise it is the other way round
	values  jsonvalue.Reader
	vars    []slots // by node
	fields  []slots // by the rule's index
	events  []slots // by the event's index

	record  record
	scratch []member

	warned   keySet // what has had a warning
	harmless keySet // the keys that resemble none with a meaning
}

// NewDecoder returns a decoder for a log of steps or, with history set, of events. The names are those that the
// log gives the nodes.
func NewDecoder(m *machine.Machine, names []string, history bool) *Decoder {
	d := &Decoder{
		machine: m, history: history, values: jsonvalue.Reader{Names: names},
		record: record{spec: m.Spec}, warned: keySet{}, harmless: keySet{},
	}
	for node := range m.Size {
		d.vars = append(d.vars, variablesOf(m, node))
	}
	for _, rule := range m.Spec.Rules {
		d.fields = append(d.fields, fieldsOfRule(m, rule))
	}
	for _, event := range m.Spec.Events {
		d.events = append(d.events, fieldSlots(m, "the event "+event.Name, event.Fields))
	}
	return d
}

// Entries yields a log's steps and crashes, or its events. It calls tick for each line, and stops at its error.
// An error is the last thing that it yields.
func (d *Decoder) Entries(log Log, tick func() error) iter.Seq2[*Entry, error] {
	return func(yield func(*Entry, error) bool) {
		for line, err := range log.lines() {
			if err == nil {
				err = tick()
			}
			var e *Entry
			if err == nil {
				e, err = d.Decode(line)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if e != nil && e.Kind != Initial && !yield(e, nil) {
				return
			}
		}
	}
}

// Decode returns nil for a line that is skipped.
func (d *Decoder) Decode(line Line) (*Entry, error) {
	e := &Entry{Place: line.Place, From: AnyNode}
	if err := d.fill(e, line.text); err != nil {
		return nil, fmt.Errorf("%s: %w", line.Place, err)
	}
	if e.Kind == 0 {
		d.Skipped++
		return nil, nil
	}
	return e, nil
}

// fill leaves the entry's kind at zero if the line is to be skipped.
func (d *Decoder) fill(e *Entry, content string) error {
	head, err := d.record.read(content)
	if err != nil {
		return err
	}
	if head.kind == Step && d.history {
		d.noteLostEvents(e)
		head.kind = 0
	}
	if head.kind == 0 || head.kind == Event && !d.history {
		d.noteSkippedLine(e, head)
		return nil
	}
	e.Kind = head.kind
	if e.Node, err = d.values.Node(head.node); err != nil {
		return fmt.Errorf("node: %w", err)
	}
	switch head.kind {
	case Initial:
		if d.record.hasObject(keyVars) {
			return errors.New(`a line with "initial" cannot have "vars"; put the values inside "initial"`)
		}
		return d.fillVariables(e, keyInitial)
	case Event:
		return d.fillEvent(e, head.name)
	case Step, Crash:
	}
	return d.fillStep(e, head.name)
}

// noteLostEvents warns if a step, which a history skips, takes an event with it.
func (d *Decoder) noteLostEvents(e *Entry) {
	for _, m := range d.record.members {
		if d.record.marksEvent(m) || m.key == keyEmits && len(m.value.Array()) > 0 {
			d.warnOnce(e, keyRule, `a line with "rule" is skipped with its events; give each event a line of its own`)
		}
	}
}

func (d *Decoder) fillEvent(e *Entry, name gjson.Result) error {
	emit, err := d.emit(e, &d.record, name)
	if err != nil {
		return err
	}
	e.Emits = []Emit{emit}
	d.noteIgnoredKeys(e, &d.events[emit.Event.Index], emit.Fields)
	return nil
}

func (d *Decoder) emit(e *Entry, r *record, name gjson.Result) (Emit, error) {
	event := eventNamed(r.spec, name.Str)
	if event == nil {
		return Emit{}, unknownEvent(r.spec, name)
	}
	fields, _, err := d.facts(e, r, keyFields, &d.events[event.Index])
	return Emit{event, fields}, err
}

func (d *Decoder) fillStep(e *Entry, name gjson.Result) (err error) {
	if d.record.hasObject(keyInitial) {
		return errors.New(`"initial" needs a line of its own, without "rule"`)
	}
	fields := &slots{owner: "a crash", noun: "field"}
	e.Rule = d.machine.Spec.Rule(jsonvalue.Composed(name.Str))
	switch {
	case e.Rule != nil:
		fields = &d.fields[e.Rule.Index]
	case name.Str == crashWord:
		e.Kind = Crash
	default:
		return d.unknownRule(name)
	}
	if err := d.fillSender(e, name.Str); err != nil {
		return err
	}
	if e.Fields, _, err = d.facts(e, &d.record, keyFields, fields); err != nil {
		return err
	}
	if err := d.fillVariables(e, keyVars); err != nil {
		return err
	}
	d.noteIgnoredKeys(e, fields, e.Fields)
	return d.fillEmits(e)
}

func (d *Decoder) fillSender(e *Entry, rule string) error {
	from, err := d.record.one(keyFrom)
	if err != nil || !from.Exists() {
		return err
	}
	if !e.Receives() {
		return fmt.Errorf(`%s receives no message, so its step cannot have a "from"`, rule)
	}
	if e.From, err = d.values.Node(from); err != nil {
		return fmt.Errorf("from: %w", err)
	}
	return nil
}

func (d *Decoder) fillVariables(e *Entry, key string) (err error) {
	e.Vars, e.Globals, err = d.facts(e, &d.record, key, &d.vars[e.Node])
	return err
}

// fillEmits reads the events of a step: a list of names, or of objects with "event" and "fields".
func (d *Decoder) fillEmits(e *Entry) error {
	if len(d.events) == 0 {
		return nil
	}
	list, err := d.record.one(keyEmits)
	if err != nil || !list.Exists() {
		return err
	}
	if !list.IsArray() {
		return fmt.Errorf(`"emits" must be an array such as [{"event": "NAME", "fields": {}}], not %.40s`, list.Raw)
	}
	e.Emits = []Emit{}
	for _, item := range list.Array() {
		inner := record{spec: d.record.spec}
		name := item
		if item.IsObject() {
			inner.members = appendMembers(nil, item)
			name = item.Get(keyEvent)
		}
		for _, m := range inner.members {
			if m.key != keyEvent && m.key != keyFields {
				return fmt.Errorf(`emits: an event has "event" and "fields", and no %.40q`, m.key)
			}
		}
		emit, err := d.emit(e, &inner, name)
		if err != nil {
			return fmt.Errorf("emits: %w", err)
		}
		e.Emits = append(e.Emits, emit)
	}
	return nil
}

// facts reads the object under a key, and returns apart what it says of global variables.
func (d *Decoder) facts(e *Entry, r *record, key string, s *slots) (own, global Facts, err error) {
	if d.scratch, err = r.group(d.scratch[:0], key); err != nil {
		return nil, nil, err
	}
	own = make(Facts, 0, len(d.scratch))
	for _, m := range d.scratch {
		name := jsonvalue.Composed(m.key)
		slot := s.find(name)
		if slot == nil {
			return nil, nil, fmt.Errorf("%s has no %s %.40q%s", s.owner, s.noun, name, jsonvalue.Hint(name, s.names()))
		}
		if slot.ghost {
			d.warnOnce(e, key+"."+name, "%s is a ghost, so its value in the log is ignored", name)
			continue
		}
		v, err := d.values.Value(slot.typ, m.value)
		if err != nil {
			return nil, nil, fmt.Errorf("%s.%s: %w", key, name, err)
		}
		facts := &own
		if slot.global {
			facts = &global
		}
		fact := Fact{slot.index, v}
		if earlier, given := facts.Find(slot.index); !given {
			*facts = append(*facts, fact)
		} else if !fact.Is(earlier) {
			return nil, nil, fmt.Errorf("%s.%s has two values", key, name)
		}
	}
	return own, global, nil
}

func (d *Decoder) unknownRule(name gjson.Result) error {
	if name.Type != gjson.String {
		return fmt.Errorf(`"rule" must be a rule's name, not %.40s`, name.Raw)
	}
	var names, receivers []string
	for _, rule := range d.machine.Spec.Rules {
		names = append(names, rule.Name)
		if rule.Kind == ir.Receive && rule.Message.Name == name.Str {
			receivers = append(receivers, rule.Name)
		}
	}
	if len(receivers) > 0 {
		return fmt.Errorf("%s is a message, not a rule; it is received by %s", name.Str, strings.Join(receivers, " or "))
	}
	if eventNamed(d.machine.Spec, name.Str) != nil {
		return fmt.Errorf(`%s is an event, not a rule; write "event" in place of "rule"`, name.Str)
	}
	return fmt.Errorf("the spec has no rule %.40q%s", name.Str, jsonvalue.Hint(name.Str, names))
}
