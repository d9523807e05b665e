// Package jsonvalue turns a spec's values into JSON and back, for traces and for logs.
package jsonvalue

import (
	"encoding/json"
	"strconv"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Undefined stands for a ghost that has faulted.
const Undefined = `{"#undefined":true}`

// maxExactInt is the largest integer that jq and JavaScript do not round. A larger one is written as a string.
const maxExactInt = 1<<53 - 1

func isExact(n int64) bool { return -maxExactInt <= n && n <= maxExactInt }

// Writer writes values in the form of trace files.
type Writer struct {
	Names []string // of the nodes
}

// JSON writes a value.
func (w Writer) JSON(t *value.Type, v value.Value) json.RawMessage { return MustMarshal(w.Plain(t, v)) }

// Plain returns a value as Go data that encoding/json writes in that form.
func (w Writer) Plain(t *value.Type, v value.Value) any {
	switch {
	case v.IsNone():
		return nil
	case v.IsUndefined():
		return json.RawMessage(Undefined)
	}
	switch t.Kind {
	case ir.OptionalType:
		return w.Plain(t.Elem, v)
	case ir.BoolType:
		return v.N != 0
	case ir.IntType:
		if !isExact(v.N) {
			return strconv.FormatInt(v.N, 10)
		}
		return v.N
	case ir.RecordType, ir.MapType:
		object := map[string]any{}
		for i, item := range v.Items() {
			object[w.key(t, v, i)] = w.Plain(t.ItemType(i), item)
		}
		return object
	case ir.SetType, ir.SeqType, ir.BagType:
		array := []any{}
		for _, element := range t.Elements(v) {
			array = append(array, w.Plain(t.Elem, element))
		}
		return array
	case ir.EnumType, ir.NodeType, ir.MessageType, ir.GraphType:
	}
	return t.Format(v, w.Names)
}

// key names item i of a record or of a map.
func (w Writer) key(t *value.Type, v value.Value, i int) string {
	if t.Kind == ir.RecordType {
		return t.Static.Record.Fields[i].Name
	}
	firstKey := v.N
	return t.Key.Format(value.Word(firstKey+int64(i)), w.Names)
}
