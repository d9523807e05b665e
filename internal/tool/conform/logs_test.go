package conform_test

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform"
	"github.com/arrowcheck/arrowcheck/internal/tool/conform/logfile"
	"github.com/arrowcheck/arrowcheck/model"
)

// system is an instance without its bounds, from which tests make logs.
type system struct {
	*machine.Runner
	spec  *ir.Spec
	scope model.Scope
}

func newSystem(t testing.TB, spec *ir.Spec, scope model.Scope) *system {
	t.Helper()
	configs, _, err := plan.Instances(scope, spec, spec.Properties)
	require.NoError(t, err)
	require.Len(t, configs, 1)
	unbounded := *spec
	unbounded.Bounds = nil
	configs[0].Spec = &unbounded
	m, err := machine.New(configs[0])
	require.NoError(t, err)
	return &system{m.NewRunner(), spec, scope}
}

func load(t testing.TB, name string) *ir.Spec {
	t.Helper()
	spec, err := resolve.Load(name)
	require.NoError(t, err)
	return spec
}

func compile(t testing.TB, source string) *ir.Spec {
	t.Helper()
	spec, err := resolve.Source(source)
	require.NoError(t, err)
	return spec
}

// claim is a line of a log.
type claim struct {
	node, from            int      // from is -1 if it is left out
	rule                  *ir.Rule // nil for a crash
	fields, vars, globals map[int]value.Value
	emits                 []value.Event // nil if they are left out
}

func fieldsOf(step *machine.Step) []value.Value {
	if step.HasMessage() {
		return step.Message.Fields()
	}
	return step.Args
}

// walk takes random steps, and logs each detail with the given chance. It goes on past violations.
func (s *system) walk(t testing.TB, random *rand.Rand, length int, detail float64) (log []claim) {
	start, err := s.Start(s.Config.Roots[0])
	require.NoError(t, err)
	state, err := start.Pick(random.IntN)
	require.NoError(t, err)
	for len(log) < length {
		steps := slices.DeleteFunc(slices.Collect(s.Steps(state)), func(step *machine.Step) bool { return step.Fault != nil })
		if len(steps) == 0 {
			break
		}
		step := steps[random.IntN(len(steps))]
		state = step.Next
		logged := func() bool { return random.Float64() < detail }
		if step.Rule != nil || step.Kind == machine.Crash && logged() {
			log = append(log, s.claimOf(step, logged))
		}
	}
	return log
}

// claimOf asks of each detail whether it is logged.
func (s *system) claimOf(step *machine.Step, logged func() bool) claim {
	some := func(values []value.Value, known func(int) bool) map[int]value.Value {
		given := map[int]value.Value{}
		for i, v := range values {
			if known(i) && logged() {
				given[i] = v
			}
		}
		return given
	}
	c := claim{node: step.Node, from: -1, rule: step.Rule}
	if step.HasMessage() && logged() {
		c.from = step.Message.From()
	}
	c.fields = some(fieldsOf(step), func(i int) bool { return !step.HasMessage() || !step.Rule.Message.Fields[i].Ghost })
	c.vars = some(step.Vars, func(i int) bool { return s.hasReal(step.Node, i) })
	c.globals = some(step.Globals, func(i int) bool { return !s.Spec.Globals[i].Ghost })
	if len(s.Spec.Events) > 0 && logged() {
		c.emits = append([]value.Event{}, step.Emitted...)
	}
	return c
}

func (s *system) hasReal(node, variable int) bool {
	v := s.Spec.Vars[variable]
	return !v.Ghost && s.Plays(node, v.Role)
}

func (s *system) field(rule *ir.Rule, i int) (string, *value.Type) {
	if rule.Message != nil {
		return rule.Message.Fields[i].Name, s.Type(rule.Message.Fields[i].Type)
	}
	return rule.Params[i].Name, s.Type(rule.Params[i].Type)
}

// mutated makes one random change, after which the log may or may not conform.
func (s *system) mutated(random *rand.Rand, log []claim) []claim {
	log = slices.Clone(log)
	at := random.IntN(len(log))
	c := &log[at]
	switch random.IntN(7) {
	case 0:
		return slices.Insert(log, random.IntN(len(log)), *c)
	case 1:
		other := random.IntN(len(log))
		log[at], log[other] = log[other], log[at]
	case 2:
		c.node = random.IntN(s.Size)
		if len(s.Spec.Roles) > 0 {
			c.vars = nil
		}
	case 3:
		c.rule, c.from, c.fields = s.Spec.Rules[random.IntN(len(s.Spec.Rules))], -1, nil
	case 4:
		if len(c.emits) > 0 {
			c.emits = c.emits[1:]
		} else if c.rule != nil && c.rule.Message != nil {
			c.from = random.IntN(s.Size)
		}
		if _, given := c.fields[0]; given {
			_, t := s.field(c.rule, 0)
			c.fields = map[int]value.Value{0: t.Random(random)}
		}
	case 5:
		if i := random.IntN(len(s.Spec.Vars) + 1); i < len(s.Spec.Vars) && s.hasReal(c.node, i) {
			c.vars = map[int]value.Value{i: s.VarTypes[i].Random(random)}
		}
	default:
		if len(log) > 1 {
			return slices.Delete(log, at, at+1)
		}
	}
	return log
}

func (s *system) plain(t *value.Type, v value.Value) any {
	switch {
	case v.IsNone():
		return nil
	case t.Kind == ir.OptionalType:
		return s.plain(t.Elem, v)
	case t.Kind == ir.BoolType:
		return v.N != 0
	case t.Kind == ir.IntType || t.Kind == ir.NodeType:
		return v.N
	case t.Kind == ir.EnumType:
		return t.Format(v, nil)
	}
	array, object := []any{}, map[string]any{}
	for i, item := range t.Elements(v) {
		switch item := s.plain(t.ItemType(i), item); t.Kind {
		case ir.RecordType:
			object[t.Static.Record.Fields[i].Name] = item
		case ir.MapType:
			object[t.Key.Format(value.Word(v.N+int64(i)), s.Graph.Names)] = item
		default:
			array = append(array, item)
		}
	}
	if len(object) > 0 {
		return object
	}
	return array
}

func (s *system) plainEvent(event value.Event) map[string]any {
	declared := s.Spec.Events[event.Kind]
	fields := map[string]any{}
	for i, v := range event.Fields {
		if !v.IsUndefined() {
			fields[declared.Fields[i].Name] = s.plain(s.EventTypes[event.Kind][i], v)
		}
	}
	return map[string]any{"event": declared.Name, "fields": fields}
}

func (s *system) text(t testing.TB, log []claim) string {
	var out strings.Builder
	for _, c := range log {
		fields, vars := map[string]any{}, map[string]any{}
		for i, v := range c.fields {
			name, fieldType := s.field(c.rule, i)
			fields[name] = s.plain(fieldType, v)
		}
		for i, v := range c.vars {
			vars[s.Spec.Vars[i].Name] = s.plain(s.VarTypes[i], v)
		}
		for i, v := range c.globals {
			vars[s.Spec.Globals[i].Name] = s.plain(s.GlobalTypes[i], v)
		}
		line := map[string]any{"node": c.node, "rule": "crash", "fields": fields, "vars": vars}
		if c.rule != nil {
			line["rule"] = c.rule.Name
		}
		if c.emits != nil {
			emits := []any{}
			for _, event := range c.emits {
				emits = append(emits, s.plainEvent(event))
			}
			line["emits"] = emits
		}
		if c.from >= 0 {
			line["from"] = c.from
		}
		require.NoError(t, json.NewEncoder(&out).Encode(line))
	}
	return out.String()
}

// split deals the nodes out to that many logs.
func split(log []claim, count int) [][]claim {
	logs := make([][]claim, count)
	for _, c := range log {
		logs[c.node%count] = append(logs[c.node%count], c)
	}
	return logs
}

func (s *system) texts(t testing.TB, logs [][]claim) (texts []string) {
	for _, log := range logs {
		texts = append(texts, s.text(t, log))
	}
	return texts
}

func logsOf(texts ...string) (logs []logfile.Log) {
	for i, content := range texts {
		reader := io.NewSectionReader(strings.NewReader(content), 0, int64(len(content)))
		logs = append(logs, logfile.Log{Name: fmt.Sprintf("log%d", i), Content: reader})
	}
	return logs
}

func check(t testing.TB, spec *ir.Spec, options conform.Options, texts ...string) *conform.Report {
	t.Helper()
	report, err := conform.Check(t.Context(), spec, logsOf(texts...), options)
	require.NoError(t, err)
	return report
}
