package server

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/eval"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// choice is a value of the first state that the spec leaves open.
type choice struct {
	Label   string   `json:"label"`
	Options []string `json:"options"`
	Chosen  int      `json:"chosen"`
}

// begin starts the command line's instance in any of its initial states.
func (s *Session) begin() (draft, error) {
	config, err := s.instance()
	if err != nil {
		return draft{}, err
	}
	m, err := newMachine(config)
	if err != nil {
		return draft{}, err
	}
	return s.beginOn(m, config.Roots[0], s.random.IntN)
}

// beginAt starts the instance on show again, with an option for each of its [draft.choices].
func (s *Session) beginAt(picks []int) (draft, error) {
	choices := s.now.choices()
	fits := func(pick int, c choice) bool { return 0 <= pick && pick < len(c.Options) }
	if !slices.EqualFunc(picks, choices, fits) {
		return draft{}, errors.New("there is no such first state")
	}
	asked := 0
	d, err := s.beginOn(s.now.Machine, s.now.Root, func(options int) int {
		if options == 1 {
			return 0
		}
		asked++
		return picks[(asked-1)%len(picks)]
	})
	if asked > len(picks) { // Pick asks again only when the initial conditions reject the answers
		return draft{}, errors.New("the spec's `initially` lines rule out that first state")
	}
	d.opened = s.now.opened
	d.foreign = s.now.foreign
	return d, err
}

func (s *Session) beginOn(m *machine.Machine, root int, pick func(options int) int) (draft, error) {
	start, err := m.NewRunner().Start(root)
	if err != nil {
		return draft{}, err
	}
	initial, err := start.Pick(pick)
	if err != nil {
		return draft{}, err
	}
	return s.newDraft(&execution.Execution{Machine: m, Root: root, Initial: initial, Loop: execution.NoLoop}), nil
}

// choices lists what can start in several ways, in the order in which [machine.Start.Pick] asks: each variable or,
// if the spec has init blocks, each node; and then each global variable.
func (d *draft) choices() []choice {
	m := d.Machine
	start, err := m.NewRunner().Start(d.Root)
	if err != nil {
		return []choice{}
	}
	choices := []choice{}
	for node, name := range m.Graph.Names {
		if start.Inits(node) != nil {
			choices = append(choices, d.initChoice(node, start.Inits(node)))
			continue
		}
		for _, v := range m.Spec.Vars {
			label := v.Name + " at node " + name
			choices = append(choices, d.valueChoice(label, v, start.Options(node, v.Index), d.Initial.Nodes[node][v.Index]))
		}
	}
	for _, v := range m.Spec.Globals {
		choices = append(choices, d.valueChoice(v.Name, v, start.GlobalOptions(v.Index), d.Initial.Globals[v.Index]))
	}
	return slices.DeleteFunc(choices, func(c choice) bool { return len(c.Options) < 2 })
}

func (d *draft) valueChoice(label string, v *ir.Var, options []value.Value, current value.Value) choice {
	c := choice{Label: text.Printable(label)}
	for i, option := range options {
		c.Options = append(c.Options, text.Printable(d.Machine.TypeOf(v).Format(option, d.Machine.Graph.Names)))
		if value.Equal(option, current) {
			c.Chosen = i
		}
	}
	return c
}

func (d *draft) initChoice(node int, effects []eval.Effect) choice {
	m := d.Machine
	c := choice{Label: text.Printable("node " + m.Graph.Names[node])}
	isMissing := func(sent value.Message) bool { return !slices.ContainsFunc(d.Initial.Messages, sent.Equal) }
	for i, effect := range effects {
		words := execution.Values(m, effect.Vars)
		for _, message := range effect.Sent {
			words = append(words, "sends "+execution.Content(m, message)+" to "+m.Graph.Names[message.To()])
		}
		c.Options = append(c.Options, text.Printable(cmp.Or(strings.Join(words, ", "), "sends nothing")))
		if value.EqualLists(effect.Vars, d.Initial.Nodes[node]) && !slices.ContainsFunc(effect.Sent, isMissing) {
			c.Chosen = i
		}
	}
	return c
}
