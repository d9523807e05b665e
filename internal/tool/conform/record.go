package conform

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
)

// The keys of a line that have a meaning.
const (
	keyNode    = "node"
	keyRule    = "rule"
	keyFrom    = "from"
	keyFields  = "fields"
	keyVars    = "vars"
	keyInitial = "initial"
)

var knownKeys = []string{keyNode, keyRule, keyFrom, keyFields, keyVars, keyInitial}

// maxGroupDepth is how many groups deep a step is looked for.
const maxGroupDepth = 8

// member is a key of a JSON object and its value.
type member struct {
	key   string
	value gjson.Result
}

func appendMembers(members []member, object gjson.Result) []member {
	object.ForEach(func(key, v gjson.Result) bool {
		members = append(members, member{key.Str, v})
		return true
	})
	return members
}

// record is a line as far as it can be understood without a spec. It is reused from line to line.
type record struct {
	members []member // of the object that has the step, and of the groups around it
}

// head reads a line, and returns its node and its rule. A line of initial values has no rule, and a line that says
// nothing of the protocol has neither.
func (r *record) head(content string, spec *ir.Spec) (node, rule gjson.Result, err error) {
	if err := r.read(content); err != nil {
		return node, rule, err
	}
	rule, ruleErr := r.one(keyRule)
	node, nodeErr := r.one(keyNode)
	switch {
	case !rule.Exists() && (!node.Exists() || !r.hasObject(keyInitial)):
		return gjson.Result{}, rule, r.lostStep(node, spec)
	case !node.Exists():
		return node, rule, fmt.Errorf(`the step has no "node"%s`, r.misspelt(keyNode))
	}
	return node, rule, cmp.Or(ruleErr, nodeErr)
}

// lostStep fails for a line without a rule that was surely meant as a step, which must not be skipped in silence.
func (r *record) lostStep(node gjson.Result, spec *ir.Spec) error {
	for _, m := range r.members {
		if spec.Rule(m.value.Str) != nil && resembles(m.key, keyRule) {
			return fmt.Errorf(`the step has no "rule"; is %.40q meant to be that?`, m.key)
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

// read takes a line apart.
func (r *record) read(content string) error {
	if !strings.HasPrefix(content, "{") {
		return notAnObject(content)
	}
	if !gjson.Valid(content) {
		return invalidJSON(content)
	}
	r.members = appendMembers(r.members[:0], gjson.Parse(content))
	for level := 0; !slices.ContainsFunc(r.members[level:], member.marksStep); {
		group := -1
		for i := level; i < len(r.members); i++ {
			if !holds(r.members[i].value, maxGroupDepth, member.marksStep) {
				continue
			}
			if group >= 0 {
				return fmt.Errorf("the groups %.40q and %.40q both hold a step; write one step a line",
					r.members[group].key, r.members[i].key)
			}
			group = i
		}
		if group < 0 {
			break
		}
		object := r.members[group].value
		level = len(r.members) - 1
		r.members = appendMembers(slices.Delete(r.members, group, group+1), object)
	}
	return nil
}

func (m member) marksStep() bool {
	return m.key == keyRule || m.key == keyInitial && m.value.IsObject()
}

func (m member) tellsOfStep() bool {
	return (m.key == keyVars || m.key == keyFields) && m.value.IsObject()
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
