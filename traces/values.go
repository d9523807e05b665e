package traces

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

const undefinedKey = "#undefined"

// maxExactInt is the largest integer that jq and JavaScript do not round. A larger one is written as a string.
const maxExactInt = 1<<53 - 1

// codec turns one instance's values into JSON and back.
type codec struct {
	*machine.Machine
}

func (c codec) name(node int) string { return c.Graph.Names[node] }

func (c codec) encode(t *value.Type, v value.Value) json.RawMessage { return mustJSON(c.plain(t, v)) }

// plain returns a value in the form that encoding/json would decode it to.
func (c codec) plain(t *value.Type, v value.Value) any {
	switch {
	case v.IsNone():
		return nil
	case v.IsUndefined():
		return map[string]any{undefinedKey: true}
	}
	switch t.Kind {
	case ir.OptionalType:
		return c.plain(t.Elem, v)
	case ir.BoolType:
		return v.N != 0
	case ir.IntType:
		if max(v.N, -v.N) > maxExactInt {
			return strconv.FormatInt(v.N, 10)
		}
		return v.N
	case ir.EnumType, ir.NodeType:
		return t.Format(v, c.Graph.Names)
	case ir.RecordType, ir.MapType:
		object := map[string]any{}
		for i, item := range v.Items() {
			object[c.key(t, v.N, i)] = c.plain(t.ItemType(i), item)
		}
		return object
	}
	array := []any{}
	for _, element := range t.Elements(v) {
		array = append(array, c.plain(t.Elem, element))
	}
	return array
}

// key names item i of a record, or of a map whose keys start at first.
func (c codec) key(t *value.Type, first int64, i int) string {
	if t.Kind == ir.RecordType {
		return t.Static.Record.Fields[i].Name
	}
	return t.Key.Format(value.Word(first+int64(i)), c.Graph.Names)
}

// equal reports whether raw is the value, however it is laid out. It serves types without ranges too.
func (c codec) equal(t *value.Type, v value.Value, raw json.RawMessage) bool {
	return sameJSON(c.encode(t, v), raw)
}

// decode reads a value of a declared type. Only a ghost may be undefined.
func (c codec) decode(t *value.Type, raw json.RawMessage, ghost bool) (value.Value, error) {
	if ghost && c.equal(t, value.Undefined, raw) {
		return value.Undefined, nil
	}
	plain, err := decodePlain(raw)
	// typed takes what fits and skips the rest, so writing the value out again shows whether all of it did.
	if v := c.typed(t, plain); err == nil && t.Count(1) > 0 && t.Contains(v) && c.equal(t, v, raw) {
		return v, nil
	}
	return value.Value{}, fmt.Errorf("%.60s is not of the type %s", compact(raw), t)
}

func (c codec) typed(t *value.Type, plain any) value.Value {
	name, _ := plain.(string)
	switch t.Kind {
	case ir.OptionalType:
		if plain == nil {
			return value.None
		}
		return c.typed(t.Elem, plain)
	case ir.BoolType:
		return value.Bool(plain == true)
	case ir.IntType:
		n, _ := strconv.ParseInt(fmt.Sprint(plain), 10, 64)
		return value.Word(min(max(n, t.Lo), t.Hi))
	case ir.EnumType:
		return value.Word(max(0, slices.Index(t.Static.Enum.Values, name)))
	case ir.NodeType:
		return value.Word(max(0, slices.Index(c.Graph.Names, name)))
	case ir.RecordType:
		return value.Compound(0, c.typedItems(t, plain, 0, len(t.Fields)))
	case ir.MapType:
		return value.Map(t.Key.Lo, c.typedItems(t, plain, t.Key.Lo, t.Key.Count(value.MaxItems)))
	}
	array, _ := plain.([]any)
	var elements []value.Value
	for _, element := range array {
		if t.Kind == ir.SeqType && len(elements) == t.Max {
			break
		}
		elements = append(elements, c.typed(t.Elem, element))
	}
	if t.Kind == ir.SetType {
		return t.SetOf(elements)
	}
	return value.Compound(0, elements)
}

func (c codec) typedItems(t *value.Type, plain any, first int64, count int) []value.Value {
	object, _ := plain.(map[string]any)
	items := make([]value.Value, count)
	for i := range items {
		items[i] = c.typed(t.ItemType(i), object[c.key(t, first, i)])
	}
	return items
}

func (c codec) message(m value.Message) Message {
	kind := c.Spec.Messages[m.Kind()]
	encoded := Message{Kind: kind.Name, From: c.name(m.From()), To: c.name(m.To())}
	for i, field := range kind.Fields {
		if !c.Ghosts.HoldsField(kind, i) {
			continue
		}
		if encoded.Fields == nil {
			encoded.Fields = map[string]json.RawMessage{}
		}
		encoded.Fields[field.Name] = c.encode(c.Type(field.Type), m.Fields()[i])
	}
	return encoded
}

func (c codec) messages(messages []value.Message) (encoded []Message) {
	for _, m := range messages {
		encoded = append(encoded, c.message(m))
	}
	return encoded
}

func (c codec) variables(vars []value.Value) map[string]json.RawMessage {
	row := map[string]json.RawMessage{}
	for i, v := range c.Spec.Vars {
		if c.Ghosts.HoldsVar(v) {
			row[v.Name] = c.encode(c.VarTypes[i], vars[i])
		}
	}
	return row
}

func (c codec) state(s *value.State) State {
	rows := make([]map[string]json.RawMessage, len(s.Nodes))
	for node, vars := range s.Nodes {
		rows[node] = c.variables(vars)
	}
	return c.stateWith(rows, s)
}

func (c codec) stateWith(rows []map[string]json.RawMessage, s *value.State) State {
	return State{Nodes: rows, Messages: append([]Message{}, c.messages(s.Messages)...), Lost: s.Lost, Duplicated: s.Duplicated}
}

// step encodes a step. Its state shares the rows of the other nodes with the state before.
func (c codec) step(step *machine.Step, before *State) Step {
	encoded := Step{Kind: kindOfMove(step.Move), Node: c.name(step.Node), Sent: c.messages(step.Sent)}
	if step.Rule != nil {
		encoded.Rule = step.Rule.Name
	}
	if step.HasMessage() {
		encoded.Message = new(c.message(step.Message))
	} else {
		for i, param := range step.Rule.Params {
			encoded.Args = append(encoded.Args, c.binding(param, step.Args[i]))
		}
	}
	for _, choice := range step.Choices {
		encoded.Choices = append(encoded.Choices, c.binding(choice.Local, choice.Value))
	}
	if step.Fault != nil {
		encoded.Fault, encoded.Sent = step.Fault.Error(), nil
		return encoded
	}
	rows := slices.Clone(before.Nodes)
	rows[step.Node] = c.variables(step.Next.Nodes[step.Node])
	encoded.State = new(c.stateWith(rows, step.Next))
	return encoded
}

func (c codec) binding(local *ir.Local, v value.Value) Binding {
	return Binding{Name: local.Name, Value: c.encode(c.Type(local.Type), v)}
}

var (
	ruleKinds     = map[ir.RuleKind]string{ir.Input: "input", ir.Action: "action", ir.Receive: "receive"}
	networkFaults = map[machine.MoveKind]string{machine.Lose: "lose", machine.Duplicate: "duplicate"}
)

func kindOfMove(move machine.Move) string {
	if move.Rule == nil {
		return networkFaults[move.Kind]
	}
	return ruleKinds[move.Rule.Kind]
}

// mustJSON encodes what cannot fail to be encoded, on one line and without escaping HTML.
func mustJSON(v any) []byte {
	encoded, err := marshal(v)
	if err != nil {
		panic(err)
	}
	return encoded
}

func marshal(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(v)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

func decodePlain(raw []byte) (plain any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	err = decoder.Decode(&plain)
	return plain, err
}

// compact returns JSON in one form, whatever its spacing, its escapes and the order of its keys.
func compact(raw []byte) []byte {
	plain, err := decodePlain(raw)
	if err != nil {
		return []byte("nothing")
	}
	return mustJSON(plain)
}

func sameJSON(a, b json.RawMessage) bool {
	return bytes.Equal(a, b) || bytes.Equal(compact(a), compact(b))
}
