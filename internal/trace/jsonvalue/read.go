package jsonvalue

import (
	"encoding/json"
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

// Reader reads JSON as a spec's values. It takes the forms that [Writer] gives, and those that programs commonly log.
type Reader struct {
	Names []string // of the nodes
}

// Exact reads a value that must be within its type and in the one form that [Writer] gives it.
func (r Reader) Exact(t *value.Type, raw json.RawMessage) (value.Value, error) {
	v, err := r.Value(t, gjson.ParseBytes(raw))
	if err != nil || !Within(t, v) || !Same(Writer(r).JSON(t, v), raw) {
		return value.Value{}, fmt.Errorf("%.60s is not of the type %s", Compact(raw), t)
	}
	return v, nil
}

// Value reads a value. It does not check ranges and lengths, which [Within] does: in a log, a number that is too large
// is a difference between the implementation and the spec, and no fault in the file.
func (r Reader) Value(t *value.Type, raw gjson.Result) (value.Value, error) {
	switch t.Kind {
	case ir.OptionalType:
		if raw.Type == gjson.Null {
			return value.None, nil
		}
		return r.present(t.Elem, raw)
	case ir.BoolType:
		if !raw.IsBool() {
			return value.Value{}, Expected("true or false", raw)
		}
		return value.Bool(raw.Bool()), nil
	case ir.IntType:
		n, ok := integer(raw)
		if !ok {
			n, ok = quotedInteger(raw)
		}
		if !ok {
			return value.Value{}, Expected("an integer", raw)
		}
		return value.Word(n), nil
	case ir.EnumType:
		enum := t.Static.Enum
		index := slices.Index(enum.Values, Composed(raw.Str))
		if index < 0 {
			return value.Value{}, fmt.Errorf("the enum %s has no value %.40s%s", enum.Name, raw.Raw, Hint(raw.Str, enum.Values))
		}
		return value.Word(index), nil
	case ir.NodeType:
		node, err := r.Node(raw)
		return value.Word(node), err
	case ir.RecordType:
		return r.record(t, raw)
	case ir.MapType:
		return r.table(t, raw)
	case ir.SetType, ir.SeqType:
		return r.collection(t, raw)
	case ir.MessageType, ir.BagType, ir.GraphType:
	}
	return value.Value{}, fmt.Errorf("a value of the type %s cannot be given in JSON", t)
}

// present reads the value of an optional type from JSON that is not null.
func (r Reader) present(t *value.Type, raw gjson.Result) (value.Value, error) {
	v, err := r.Value(t, raw)
	switch {
	case err == nil:
		return v, nil
	case raw.Str == "none":
		return value.None, nil
	case raw.IsArray() || raw.IsObject():
		return v, err
	}
	return v, fmt.Errorf("%w (for none, write null)", err)
}

// Hint ends a sentence about an unknown name with the names that there are.
func Hint(name string, names []string) string {
	if near := text.Nearest(name, names); near != "" {
		return fmt.Sprintf("; did you mean %s?", near)
	}
	if len(names) == 0 {
		return ", nor any other"
	}
	return "; it has " + strings.Join(names, ", ")
}

// Expected is the error for JSON of the wrong kind.
func Expected(what string, raw gjson.Result) error {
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
	return int64(raw.Num), raw.Num == math.Trunc(raw.Num) && math.Abs(raw.Num) <= maxExactInt
}

// quotedInteger reads an integer that is a string because it is too large for a JSON number.
func quotedInteger(raw gjson.Result) (int64, bool) {
	n, err := strconv.ParseInt(raw.Str, 10, 64)
	return n, err == nil && ir.MinInt <= n && n <= ir.MaxInt && !isExact(n)
}

// Label is the text by which a number or a string names a node.
func Label(raw gjson.Result) (string, bool) {
	if n, ok := integer(raw); ok {
		return strconv.FormatInt(n, 10), true
	}
	return Composed(raw.Str), raw.Type == gjson.String
}

// Node finds a node by its name or, if no name is a number, by its number.
func (r Reader) Node(raw gjson.Result) (int, error) {
	if node := slices.Index(r.Names, raw.Str); node >= 0 && raw.Type == gjson.String {
		return node, nil
	}
	name, ok := Label(raw)
	if !ok {
		return 0, Expected("a node's number or name", raw)
	}
	if node := slices.Index(r.Names, name); node >= 0 {
		return node, nil
	}
	if node, ok := Number(name); ok && node < len(r.Names) && !slices.ContainsFunc(r.Names, isNumber) {
		return node, nil
	}
	nodes := strings.Join(r.Names, ", ")
	if last := len(r.Names) - 1; last > 1 && r.Names[0] == "0" && r.Names[last] == strconv.Itoa(last) {
		nodes = "0 to " + r.Names[last]
	}
	return 0, fmt.Errorf("there is no node %.40s; the nodes are %s, unless --nodes, --tree or --names gives others", raw.Raw, nodes)
}

// Number reads a name that is a node's number.
func Number(name string) (int, bool) {
	n, err := strconv.Atoi(name)
	return n, err == nil && n >= 0
}

func isNumber(name string) bool {
	_, ok := Number(name)
	return ok
}

// Composed gives text that JSON has escaped the form that the spec's names have.
func Composed(s string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return s
	}
	if decoded, err := text.Decode([]byte(s)); err == nil {
		return decoded
	}
	return s
}

// key reads an object's key as a value.
func (r Reader) key(t *value.Type, key string) (value.Value, error) {
	if t.Kind == ir.IntType && gjson.Valid(key) {
		return r.Value(t, gjson.Parse(key))
	}
	return r.Value(t, gjson.Result{Type: gjson.String, Str: key, Raw: strconv.Quote(key)})
}

// collection reads a set or a sequence. Go writes null for an empty slice, and an object for a map that serves as a set.
func (r Reader) collection(t *value.Type, raw gjson.Result) (value.Value, error) {
	var elements []value.Value
	switch {
	case raw.Type == gjson.Null:
	case raw.IsArray():
		for _, item := range raw.Array() {
			element, err := r.Value(t.Elem, item)
			if err != nil {
				return value.Value{}, err
			}
			elements = append(elements, element)
		}
	case raw.IsObject() && t.Kind == ir.SetType:
		for key, member := range raw.ForEach {
			element, err := r.key(t.Elem, key.Str)
			if err != nil {
				return value.Value{}, err
			}
			if member.Type == gjson.True || member.IsObject() {
				elements = append(elements, element)
			} else if member.Type != gjson.False {
				return value.Value{}, Expected("an array", raw)
			}
		}
	default:
		return value.Value{}, Expected("an array", raw)
	}
	if t.Kind == ir.SetType {
		return t.SetOf(elements), nil
	}
	return value.Compound(0, elements), nil
}

func (r Reader) record(t *value.Type, raw gjson.Result) (value.Value, error) {
	var names []string
	for _, field := range t.Static.Record.Fields {
		names = append(names, field.Name)
	}
	items, err := r.items(t, raw, len(names), func(i int) string { return names[i] }, func(key string) (int, error) {
		if i := slices.Index(names, Composed(key)); i >= 0 {
			return i, nil
		}
		return 0, fmt.Errorf("the record %s has no field %.40q%s", t, key, Hint(key, names))
	})
	return value.Compound(0, items), err
}

func (r Reader) table(t *value.Type, raw gjson.Result) (value.Value, error) {
	name := func(i int) string { return t.Key.Format(value.Word(t.Key.Lo+int64(i)), r.Names) }
	items, err := r.items(t, raw, t.Key.Count(value.MaxItems), name, func(key string) (int, error) {
		k, err := r.key(t.Key, key)
		if err == nil && !t.Key.Contains(k) {
			err = fmt.Errorf("the key %.40s is not in %s", key, t.Key)
		}
		return int(k.N - t.Key.Lo), err
	})
	return value.Map(t.Key.Lo, items), err
}

// items reads the parts of a record or a map: an object that has every key, or an array in the keys' order.
func (r Reader) items(
	t *value.Type, raw gjson.Result, count int, name func(int) string, find func(string) (int, error),
) (items []value.Value, err error) {
	parts := make([]gjson.Result, count)
	switch {
	case raw.IsArray() && len(raw.Array()) == count:
		parts = raw.Array()
	case raw.IsObject():
		for key, member := range raw.ForEach {
			i, err := find(key.Str)
			if err != nil {
				return nil, err
			}
			if parts[i].Exists() {
				return nil, fmt.Errorf("the key %s is given twice", name(i))
			}
			parts[i] = member
		}
	default:
		return nil, Expected("an object, or an array of "+text.Count(count, "item"), raw)
	}
	items = make([]value.Value, count)
	for i, part := range parts {
		if !part.Exists() {
			return nil, fmt.Errorf("the key %s is missing; give the whole value, or leave it out", name(i))
		}
		if items[i], err = r.Value(t.ItemType(i), part); err != nil {
			return nil, fmt.Errorf("at %s: %w", name(i), err)
		}
	}
	return items, nil
}

// Within is Type.Contains for a value whose records nothing has checked yet.
func Within(t *value.Type, v value.Value) bool {
	if t.Kind == ir.OptionalType {
		return v.IsNone() || Within(t.Elem, v)
	}
	for i, item := range v.Items() {
		if !Within(t.ItemType(i), item) {
			return false
		}
	}
	return t.Contains(v)
}
