package logfile

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// The keys of a line that have a meaning. The last two have one only if the spec declares events.
const (
	keyNode    = "node"
	keyRule    = "rule"
	keyFrom    = "from"
	keyFields  = "fields"
	keyVars    = "vars"
	keyInitial = "initial"
	keyEvent   = "event"
	keyEmits   = "emits"
)

// maxGroupDepth is how many groups deep a step is looked for.
const maxGroupDepth = 8

// member is a key of a JSON object and its value.
type member struct {
	key   string
	value gjson.Result
}

func appendMembers(members []member, object gjson.Result) []member {
	for key, v := range object.ForEach {
		members = append(members, member{key.Str, v})
	}
	return members
}

// record is a line as far as it can be understood without an instance. It is reused from line to line.
type record struct {
	spec    *ir.Spec
	members []member // of the object that has the step, and of the groups around it
}

// head is what a line is about.
type head struct {
	kind Kind
	node gjson.Result
	name gjson.Result // of the rule or the event
}

// read takes a line apart. The head is the zero value for a line that says nothing of the protocol.
func (r *record) read(content string) (head, error) {
	if err := r.flatten(content); err != nil {
		return head{}, err
	}
	rule, ruleErr := r.one(keyRule)
	node, nodeErr := r.one(keyNode)
	switch {
	case rule.Exists() && !node.Exists():
		return head{}, fmt.Errorf(`the step has no "node"%s`, r.misspelt(keyNode))
	case rule.Exists():
		return head{Step, node, rule}, cmp.Or(ruleErr, nodeErr)
	case node.Exists() && r.hasObject(keyInitial):
		return head{Initial, node, rule}, nodeErr
	case !slices.ContainsFunc(r.members, r.marksEvent):
		return head{}, r.lostEntry(node)
	case !node.Exists():
		return head{}, fmt.Errorf(`the event has no "node"%s`, r.misspelt(keyNode))
	}
	event, eventErr := r.one(keyEvent)
	return head{Event, node, event}, cmp.Or(eventErr, nodeErr)
}

// lostEntry fails for a line that was surely meant as a step or an event, which must not be skipped in silence.
func (r *record) lostEntry(node gjson.Result) error {
	for _, m := range r.members {
		if r.spec.Rule(m.value.Str) != nil && resembles(m.key, keyRule) {
			return fmt.Errorf(`the step has no "rule"; is %.40q meant to be that?`, m.key)
		}
		if eventNamed(r.spec, m.value.Str) != nil && resembles(m.key, keyEvent) {
			return fmt.Errorf(`the line has no "event"; is %.40q meant to be that?`, m.key)
		}
		// Some loggers call every message an event, so one that the spec lacks is not always a slip.
		if m.key == keyEvent && node.Exists() && len(r.spec.Events) > 0 {
			if r.hasObject(keyFields) || text.Nearest(m.value.Str, eventNames(r.spec)) != "" {
				return unknownEvent(r.spec, m.value)
			}
		}
	}
	if node.Exists() && r.hasObject(keyVars) {
		return errors.New(`the line has "node" and "vars", but no "rule"`)
	}
	return nil
}

func (r *record) misspelt(key string) string {
	for _, m := range r.members {
		if resembles(m.key, key) {
			return fmt.Sprintf("; is %.40q meant to be that?", m.key)
		}
	}
	return ""
}

func resembles(word, key string) bool { return text.Nearest(word, []string{key}) != "" }

// flatten lists a line's members. If the step stands in a group, that group's members take its place.
func (r *record) flatten(content string) error {
	if !strings.HasPrefix(content, "{") {
		return notAnObject(content)
	}
	if !gjson.Valid(content) {
		return invalidJSON(content)
	}
	line := gjson.Parse(content)
	r.members = appendMembers(r.members[:0], line)
	if slices.ContainsFunc(r.members, r.marksEntry) {
		return nil
	}
	marks := r.marksEntry
	if !holds(line, maxGroupDepth+1, func(m member) bool { return m.key == keyNode }) {
		marks = r.namesOurs // without a node, a nested "rule" can be another program's, such as a firewall's
	}
	for inner := 0; !slices.ContainsFunc(r.members[inner:], marks); {
		group, err := r.onlyGroup(inner, marks)
		if group < 0 {
			return err
		}
		object := r.members[group].value
		r.members = slices.Delete(r.members, group, group+1)
		inner = len(r.members)
		r.members = appendMembers(r.members, object)
	}
	return nil
}

// onlyGroup finds, from a place on, the one member that holds a marked one. Without exactly one it returns -1.
func (r *record) onlyGroup(from int, marks func(member) bool) (int, error) {
	group := -1
	for i := from; i < len(r.members); i++ {
		if !holds(r.members[i].value, maxGroupDepth, marks) {
			continue
		}
		if group >= 0 {
			return -1, fmt.Errorf("the groups %.40q and %.40q both hold a step; write one step a line", r.members[group].key, r.members[i].key)
		}
		group = i
	}
	return group, nil
}

func (r *record) marksEntry(m member) bool {
	return m.key == keyRule || m.key == keyInitial && m.value.IsObject() || r.marksEvent(m)
}

func (r *record) marksEvent(m member) bool {
	return m.key == keyEvent && eventNamed(r.spec, m.value.Str) != nil
}

func (r *record) namesOurs(m member) bool {
	return m.key == keyRule && r.spec.Rule(jsonvalue.Composed(m.value.Str)) != nil || r.marksEvent(m)
}

// holds reports whether a group, or a group in it, has such a member.
func holds(v gjson.Result, depth int, wanted func(member) bool) bool {
	return depth > 0 && v.IsObject() && slices.ContainsFunc(appendMembers(nil, v), func(m member) bool {
		return wanted(m) || holds(m.value, depth-1, wanted)
	})
}

// one returns the value of a key, which does not exist if it is missing or null. A logger may repeat a key.
func (r *record) one(key string) (found gjson.Result, err error) {
	for i := range r.members {
		m := &r.members[i]
		if m.key != key || m.value.Type == gjson.Null {
			continue
		}
		if found.Exists() && found.String() != m.value.String() {
			return found, fmt.Errorf("%q is both %.40s and %.40s", key, found.Raw, m.value.Raw)
		}
		found = m.value
	}
	return found, nil
}

func (r *record) hasObject(key string) bool {
	return slices.ContainsFunc(r.members, func(m member) bool { return m.key == key && m.value.IsObject() })
}

// group appends the members of each object of that key.
func (r *record) group(members []member, key string) ([]member, error) {
	for i := range r.members {
		m := &r.members[i]
		if m.key != key || m.value.Type == gjson.Null {
			continue
		}
		if !m.value.IsObject() {
			return nil, fmt.Errorf(`%q must be an object such as {"name": 1}, not %.40s`, key, m.value.Raw)
		}
		members = appendMembers(members, m.value)
	}
	return members, nil
}

func eventNamed(spec *ir.Spec, name string) *ir.Event {
	for _, event := range spec.Events {
		if event.Name == jsonvalue.Composed(name) {
			return event
		}
	}
	return nil
}

func eventNames(spec *ir.Spec) []string {
	var names []string
	for _, event := range spec.Events {
		names = append(names, event.Name)
	}
	return names
}

func unknownEvent(spec *ir.Spec, name gjson.Result) error {
	return fmt.Errorf("the spec has no event %.40s%s", name.Raw, jsonvalue.Hint(name.Str, eventNames(spec)))
}

func notAnObject(content string) error {
	switch {
	case strings.HasPrefix(content, "["):
		return errors.New("this is a JSON array; a log has one object on each line, with no brackets or commas between them")
	case strings.HasPrefix(content, "time=") || strings.HasPrefix(content, "level="):
		return errors.New("this is not JSON; log with slog.NewJSONHandler, not with a text handler")
	}
	return fmt.Errorf("%.40q is not a JSON object; a log has one on each line", content)
}

func invalidJSON(content string) error {
	err := json.Unmarshal([]byte(content), new(json.RawMessage))
	if err == nil || strings.Contains(err.Error(), "unexpected end") {
		return errors.New("the line ends before its JSON object does; it was cut short, or the object is spread over lines")
	}
	return fmt.Errorf("the line is not valid JSON: %w", err)
}
