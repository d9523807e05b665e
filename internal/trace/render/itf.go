package render

import (
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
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

// itfMeta says which step led to state k, and which channels are full there. None of it is a variable, since a loop
// must come back to an equal state.
func (r *renderer) itfMeta(k int) object {
	meta := object{"index": k}
	note := func(key string, words []string) {
		if len(words) > 0 {
			meta[key] = words
		}
	}
	note("full", r.fullLinks(r.run.State(k)))
	if k > 0 {
		d := r.run.Describe(k)
		meta["rule"] = d.Rule
		meta["node"] = d.Who
		note("emits", d.Emits)
		note("turned_away", d.TurnedAway)
		note("discarded", d.Discarded)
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
		add(r.itfName(v), "(Str -> "+itfType(c.VarTypes[i], v.Ghost)+")", func(s *value.State) any {
			pairs := []any{}
			for node := range c.NodesOf(v.Role).All() {
				pairs = append(pairs, []any{c.Name(node), c.value(c.VarTypes[i], s.Nodes[node][i], v.Ghost)})
			}
			return object{"#map": pairs}
		})
	}
	for i, v := range c.Spec.Globals {
		if c.Ghosts.HoldsVar(v) {
			t := c.GlobalTypes[i]
			add(v.Name, itfType(t, v.Ghost), func(s *value.State) any { return c.value(t, s.Globals[i], v.Ghost) })
		}
	}
	add("in_transit", c.messagesType(), func(s *value.State) any { return c.messages(s.Messages) })
	if r.Instance.Lose+r.Instance.Duplicate > 0 {
		add("lost", "Int", func(s *value.State) any { return itfInt(int64(s.Lost)) })
		add("duplicated", "Int", func(s *value.State) any { return itfInt(int64(s.Duplicated)) })
	}
	if r.Instance.Crash > 0 {
		add("crashed", "Int", func(s *value.State) any { return itfInt(int64(s.Crashed)) })
		add("down", "Set(Str)", func(s *value.State) any { return object{"#set": append([]string{}, c.Names(s.Down)...)} })
	}
	return vars
}

// itfName puts a variable's role before its name if another role has that name too.
func (r *renderer) itfName(v *ir.Var) string {
	if slices.ContainsFunc(r.codec.Spec.Vars, func(other *ir.Var) bool { return other != v && other.Name == v.Name }) {
		return v.Role.Name + "_" + v.Name
	}
	return v.Name
}
