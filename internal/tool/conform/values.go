package conform

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// values reads JSON as a spec's values. It does not check ranges and lengths: a number that is too large is a
// difference between the implementation and the spec, and no fault in the log.
type values struct {
	names []string // of the nodes
}

func (vs values) value(t *value.Type, raw gjson.Result) (value.Value, error) {
	switch t.Kind {
	case ir.OptionalType:
		if raw.Type == gjson.Null {
			return value.None, nil
		}
		v, err := vs.value(t.Elem, raw)
		if err != nil && raw.Str == "none" {
			return value.None, nil
		} else if err != nil && !raw.IsArray() && !raw.IsObject() {
			err = fmt.Errorf("%w (for none, write null)", err)
		}
		return v, err
	case ir.BoolType:
		if !raw.IsBool() {
			return value.Value{}, expected("true or false", raw)
		}
		return value.Bool(raw.Bool()), nil
	case ir.IntType:
		n, ok := integer(raw)
		if !ok {
			return value.Value{}, expected("an integer", raw)
		}
		return value.Word(n), nil
	case ir.EnumType:
		enum := t.Static.Enum
		index := slices.Index(enum.Values, composed(raw.Str))
		if index < 0 {
			return value.Value{}, fmt.Errorf("the enum %s has no value %.40s%s", enum.Name, raw.Raw, hint(raw.Str, enum.Values))
		}
		return value.Word(index), nil
	case ir.NodeType:
		node, err := vs.node(raw)
		return value.Word(node), err
	case ir.RecordType:
		return vs.record(t, raw)
	case ir.MapType:
		return vs.table(t, raw)
	default:
		return vs.collection(t, raw)
	}
}

func expected(what string, raw gjson.Result) error {
	return fmt.Errorf("expected %s, but found %.40s", what, raw.Raw)
}

// integer also takes 2.0 and 2e3, where a float holds them exactly.
func integer(raw gjson.Result) (int64, bool) {
	if raw.Type != gjson.Number {
		return 0, false
	}
	if n, err := strconv.ParseInt(raw.Raw, 10, 64); err == nil {
		return n, ir.MinInt <= n && n <= ir.MaxInt
	}
	return int64(raw.Num), raw.Num == math.Trunc(raw.Num) && math.Abs(raw.Num) < 1<<53
}

// label is the text by which a number or a string names a node.
func label(raw gjson.Result) (string, bool) {
	if n, ok := integer(raw); ok {
		return strconv.FormatInt(n, 10), true
	}
	return composed(raw.Str), raw.Type == gjson.String
}

// node finds a node by its name or, if no name is a number, by its number.
func (vs values) node(raw gjson.Result) (int, error) {
	name, ok := label(raw)
	if !ok {
		return 0, expected("a node's number or name", raw)
	}
	if node := slices.Index(vs.names, name); node >= 0 {
		return node, nil
	}
	if node, ok := number(name); ok && node < len(vs.names) && !slices.ContainsFunc(vs.names, isNumber) {
		return node, nil
	}
	nodes := strings.Join(vs.names, ", ")
	if last := len(vs.names) - 1; last > 1 && vs.names[0] == "0" && vs.names[last] == strconv.Itoa(last) {
		nodes = "0 to " + vs.names[last]
	}
	return 0, fmt.Errorf("there is no node %.40s; the nodes are %s, unless --nodes, --tree or --names gives others", raw.Raw, nodes)
}

func number(name string) (int, bool) {
	n, err := strconv.Atoi(name)
	return n, err == nil && n >= 0
}

func isNumber(name string) bool {
	_, ok := number(name)
	return ok
}

// composed gives text that JSON has escaped the form that the spec's names have.
func composed(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	if decoded, err := text.Decode([]byte(s)); err == nil {
		return decoded
	}
	return s
}

// key reads an object's key as a value.
func (vs values) key(t *value.Type, key string) (value.Value, error) {
	if t.Kind == ir.IntType && gjson.Valid(key) {
		return vs.value(t, gjson.Parse(key))
	}
	return vs.value(t, gjson.Result{Type: gjson.String, Str: key, Raw: strconv.Quote(key)})
}

// collection reads a set or a sequence. Go writes null for an empty slice, and an object for a map that serves as a set.
func (vs values) collection(t *value.Type, raw gjson.Result) (value.Value, error) {
	var elements []value.Value
	switch {
	case raw.Type == gjson.Null:
	case raw.IsArray():
		for _, item := range raw.Array() {
			element, err := vs.value(t.Elem, item)
			if err != nil {
				return value.Value{}, err
			}
			elements = append(elements, element)
		}
	case raw.IsObject() && t.Kind == ir.SetType:
		for _, m := range appendMembers(nil, raw) {
			element, err := vs.key(t.Elem, m.key)
			if err != nil {
				return value.Value{}, err
			}
			if m.value.Type == gjson.True || m.value.IsObject() {
				elements = append(elements, element)
			} else if m.value.Type != gjson.False {
				return value.Value{}, expected("an array", raw)
			}
		}
	default:
		return value.Value{}, expected("an array", raw)
	}
	if t.Kind == ir.SetType {
		return t.SetOf(elements), nil
	}
	return value.Compound(0, elements), nil
}

func (vs values) record(t *value.Type, raw gjson.Result) (value.Value, error) {
	var names []string
	for _, field := range t.Static.Record.Fields {
		names = append(names, field.Name)
	}
	items, err := vs.items(t, raw, len(names), func(i int) string { return names[i] }, func(key string) (int, error) {
		if i := slices.Index(names, composed(key)); i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("the record %s has no field %.40q%s", t, key, hint(key, names))
	})
	return value.Compound(0, items), err
}

func (vs values) table(t *value.Type, raw gjson.Result) (value.Value, error) {
	name := func(i int) string { return t.Key.Format(value.Word(t.Key.Lo+int64(i)), vs.names) }
	items, err := vs.items(t, raw, t.Key.Count(value.MaxItems), name, func(key string) (int, error) {
		k, err := vs.key(t.Key, key)
		if err == nil && !t.Key.Contains(k) {
			err = fmt.Errorf("the key %.40s is not in %s", key, t.Key)
		}
		return int(k.N - t.Key.Lo), err
	})
	return value.Map(t.Key.Lo, items), err
}

// items reads the parts of a record or a map: an object that has every key, or an array in the keys' order.
func (vs values) items(
	t *value.Type, raw gjson.Result, count int, name func(int) string, find func(string) (int, error),
) (items []value.Value, err error) {
	parts := make([]gjson.Result, count)
	switch {
	case raw.IsArray() && len(raw.Array()) == count:
		parts = raw.Array()
	case raw.IsObject():
		for _, m := range appendMembers(nil, raw) {
			i, err := find(m.key)
			if err != nil {
				return nil, err
			}
			if parts[i].Exists() {
				return nil, fmt.Errorf("the key %s is given twice", name(i))
			}
			parts[i] = m.value
		}
	default:
		return nil, expected("an object, or an array of "+text.Count(count, "item"), raw)
	}
	items = make([]value.Value, count)
	for i, part := range parts {
		if !part.Exists() {
			return nil, fmt.Errorf("the key %s is missing; give the whole value, or leave it out", name(i))
		}
		if items[i], err = vs.value(t.ItemType(i), part); err != nil {
			return nil, fmt.Errorf("at %s: %w", name(i), err)
		}
	}
	return items, nil
}

// within is Type.Contains for a value whose records nothing has checked yet.
func within(t *value.Type, v value.Value) bool {
	if t.Kind == ir.OptionalType {
		return v.IsNone() || within(t.Elem, v)
	}
	for i, item := range v.Items() {
		if !within(t.ItemType(i), item) {
			return false
		}
	}
	return t.Contains(v)
}
