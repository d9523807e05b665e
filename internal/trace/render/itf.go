package render

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/codec"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

type itfWriter struct{ codec.Codec }

type object = map[string]any

// itfUnit is Apalache's one value of the type UNIT.
const itfUnit = "U_OF_UNIT"

// itfVar is a variable of the whole system.
type itfVar struct {
	name, kind string
	in         func(*value.State) any
}

// itf gives each of the spec's variables as a map from nodes, and the network as a sequence.
func (r *renderer) itf() {
	r.plainITF()
	r.out = *bytes.NewBuffer(jsonvalue.Hardened(r.out.Bytes()))
}

func (r *renderer) plainITF() {
	vars, names, types := r.itfVars(), []string{}, object{}
	for _, v := range vars {
		names, types[v.name] = append(names, v.name), v.kind
	}
	description := strings.Join(append([]string{r.title(), r.setting()}, r.reasonLines()...), "\n")
	r.line(`{"#meta": %s,`, jsonvalue.MustMarshal(object{
		"format": "ITF", "format-description": "https://apalache-mc.org/docs/adr/015adr-trace.html",
		"source": r.Files[0].Name, "description": description, "varTypes": types,
	}))
	r.line(`"vars": %s,`, jsonvalue.MustMarshal(names))
	if r.Loop != nil {
		r.line(`"loop": %d,`, *r.Loop)
	}
	var states []string
	for k := range len(r.Steps) + 1 {
		meta := object{"index": k}
		if k > 0 {
			d := r.run.Describe(k)
			if d.Fault != "" {
				break
			}
			meta["rule"], meta["node"] = d.Rule, d.Who
		}
		state := object{"#meta": meta}
		for _, v := range vars {
			state[v.name] = v.in(r.run.State(k))
		}
		states = append(states, string(jsonvalue.MustMarshal(state)))
	}
	r.line("\"states\": [\n%s\n]}", strings.Join(states, ",\n"))
}

func (r *renderer) itfVars() (vars []itfVar) {
	c := itfWriter{r.codec}
	for i, v := range c.Spec.Vars {
		if !c.Ghosts.HoldsVar(v) {
			continue
		}
		vars = append(vars, itfVar{v.Name, "(Str -> " + itfType(c.VarTypes[i], v.Ghost) + ")", func(s *value.State) any {
			pairs := make([]any, len(s.Nodes))
			for node, row := range s.Nodes {
				pairs[node] = []any{c.Name(node), c.itfValue(c.VarTypes[i], row[i], v.Ghost)}
			}
			return object{"#map": pairs}
		}})
	}
	add := func(name, kind string, in func(*value.State) any) {
		for slices.ContainsFunc(vars, func(v itfVar) bool { return v.name == name }) {
			name += "_"
		}
		vars = append(vars, itfVar{name, kind, in})
	}
	add("in_transit", "Seq("+c.itfMessageType()+")", c.itfNetwork)
	if r.Instance.Lose+r.Instance.Duplicate > 0 {
		add("lost", "Int", func(s *value.State) any { return itfInt(int64(s.Lost)) })
		add("duplicated", "Int", func(s *value.State) any { return itfInt(int64(s.Duplicated)) })
	}
	return vars
}

func itfInt(n int64) object { return object{"#bigint": strconv.FormatInt(n, 10)} }

func itfVariant(tag string, v any) object { return object{"tag": tag, "value": v} }

func (c itfWriter) itfValue(t *value.Type, v value.Value, ghost bool) any {
	switch {
	case v.IsUndefined():
		return itfVariant("Undefined", itfUnit)
	case ghost:
		return itfVariant("Defined", c.itfValue(t, v, false))
	case v.IsNone():
		return itfVariant("None", itfUnit)
	}
	switch t.Kind {
	case ir.OptionalType:
		return itfVariant("Some", c.itfValue(t.Elem, v, false))
	case ir.IntType:
		return itfInt(v.N)
	case ir.BoolType, ir.EnumType, ir.NodeType:
		return jsonvalue.Writer{Names: c.Graph.Names}.Plain(t, v)
	}
	items, record := []any{}, object{}
	for i, element := range t.Elements(v) {
		switch item := c.itfValue(t.ItemType(i), element, false); t.Kind {
		case ir.RecordType:
			record[t.Static.Record.Fields[i].Name] = item
		case ir.MapType:
			items = append(items, []any{c.itfValue(t.Key, value.Word(v.N+int64(i)), false), item})
		default:
			items = append(items, item)
		}
	}
	return map[ir.Kind]any{
		ir.RecordType: record, ir.MapType: object{"#map": items}, ir.SetType: object{"#set": items}, ir.SeqType: items,
	}[t.Kind]
}

func (c itfWriter) itfNetwork(s *value.State) any {
	network := []any{}
	for _, message := range s.Messages {
		kind, record := c.Spec.Messages[message.Kind()], object{"from": c.Name(message.From()), "to": c.Name(message.To())}
		for i, field := range kind.Fields {
			if c.Ghosts.HoldsField(kind, i) {
				record[field.Name] = c.itfValue(c.Type(field.Type), message.Fields()[i], field.Ghost)
			}
		}
		network = append(network, itfVariant(kind.Name, record))
	}
	return network
}

// itfType writes a type as Apalache does.
func itfType(t *value.Type, ghost bool) string {
	if ghost {
		return fmt.Sprintf("(Defined(%s) | Undefined(UNIT))", itfType(t, false))
	}
	switch t.Kind {
	case ir.BoolType:
		return "Bool"
	case ir.IntType:
		return "Int"
	case ir.OptionalType:
		return fmt.Sprintf("(None(UNIT) | Some(%s))", itfType(t.Elem, false))
	case ir.SetType:
		return fmt.Sprintf("Set(%s)", itfType(t.Elem, false))
	case ir.SeqType:
		return fmt.Sprintf("Seq(%s)", itfType(t.Elem, false))
	case ir.MapType:
		return fmt.Sprintf("(%s -> %s)", itfType(t.Key, false), itfType(t.Elem, false))
	case ir.RecordType:
		var fields []string
		for i, field := range t.Static.Record.Fields {
			fields = append(fields, field.Name+": "+itfType(t.Fields[i], false))
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	}
	return "Str"
}

func (c itfWriter) itfMessageType() string {
	var variants []string
	for _, kind := range c.Spec.Messages {
		fields := []string{"from: Str", "to: Str"}
		for i, field := range kind.Fields {
			if c.Ghosts.HoldsField(kind, i) {
				fields = append(fields, field.Name+": "+itfType(c.Type(field.Type), field.Ghost))
			}
		}
		variants = append(variants, fmt.Sprintf("%s({ %s })", kind.Name, strings.Join(fields, ", ")))
	}
	if len(variants) == 0 {
		return "UNIT"
	}
	return strings.Join(variants, " | ")
}
