package render

import (
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/trace/jsonvalue"
)

// itfVar is a variable of the whole system.
type itfVar struct {
	itfField
	in func(*value.State) any
}

// itf gives each of the spec's variables as a map from nodes, and the network as a sequence.
func (r *renderer) itf() {
	vars := r.itfVars()
	var fields []itfField
	for _, v := range vars {
		fields = append(fields, v.itfField)
	}
	names := itfNames(fields)
	types := object{}
	for i, name := range names {
		types[name] = vars[i].kind
	}
	description := strings.Join(append([]string{r.title(), r.setting()}, r.reasonLines()...), "\n")
	r.line(`{"#meta": %s,`, hardJSON(object{
		"format": "ITF", "format-description": "https://apalache-mc.org/docs/adr/015adr-trace.html",
		"source": r.Files[0].Name, "description": description, "varTypes": types,
	}))
	r.line(`"vars": %s,`, hardJSON(names))
	if r.Loop != nil {
		r.line(`"loop": %d,`, *r.Loop)
	}
	var states []string
	for k := range len(r.Steps) + 1 {
		if k > 0 && r.Steps[k-1].State == nil {
			break // a step that faults has no state
		}
		state := object{"#meta": r.itfMeta(k)}
		for i, v := range vars {
			state[names[i]] = v.in(r.run.State(k))
		}
		states = append(states, hardJSON(state))
	}
	r.line("\"states\": [\n%s\n]}", strings.Join(states, ",\n"))
}

func hardJSON(v any) string { return string(jsonvalue.Hardened(jsonvalue.MustMarshal(v))) }

// itfMeta says which step led to state k.
func (r *renderer) itfMeta(k int) object {
	meta := object{"index": k}
	if k > 0 {
		d := r.run.Describe(k)
		meta["rule"] = d.Rule
		meta["node"] = d.Who
	}
	return meta
}

func (r *renderer) itfVars() (vars []itfVar) {
	c := itfWriter{r.codec}
	add := func(name, kind string, in func(*value.State) any) {
		vars = append(vars, itfVar{itfField{name, kind}, in})
	}
	for i, v := range c.Spec.Vars {
		if !c.Ghosts.HoldsVar(v) {
			continue
		}
		add(v.Name, "(Str -> "+itfType(c.VarTypes[i], v.Ghost)+")", func(s *value.State) any {
			pairs := []any{}
			for node, row := range s.Nodes {
				pairs = append(pairs, []any{c.Name(node), c.value(c.VarTypes[i], row[i], v.Ghost)})
			}
			return object{"#map": pairs}
		})
	}
	add("in_transit", c.messagesType(), func(s *value.State) any { return c.messages(s.Messages) })
	if r.Instance.Lose+r.Instance.Duplicate > 0 {
		add("lost", "Int", func(s *value.State) any { return itfInt(int64(s.Lost)) })
		add("duplicated", "Int", func(s *value.State) any { return itfInt(int64(s.Duplicated)) })
	}
	return vars
}
