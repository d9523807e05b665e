package page

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// Document is all that the page's script knows; assets/viewer/document.js describes its fields. Nodes are numbers, and
// what many states share is listed once.
type Document struct {
	Title    string         `json:"title"`
	About    string         `json:"about"`
	Setting  string         `json:"setting"`
	Nodes    []string       `json:"nodes"`
	Roles    []role         `json:"roles,omitempty"`
	Root     int            `json:"root"`
	Tree     bool           `json:"tree"`
	Edges    [][2]int       `json:"edges"`
	Rules    []source       `json:"rules"`
	Kinds    []kind         `json:"kinds"`
	Claims   []condition    `json:"claims"`
	Layers   []layer        `json:"layers"`
	Cells    []cell         `json:"cells"`
	Rows     [][]int        `json:"rows"`
	Flights  []flight       `json:"flights"`
	States   []state        `json:"states"`
	History  []operation    `json:"history,omitempty"`
	Allowed  []allowedEvent `json:"allowed,omitempty"`
	Ending   *Ending        `json:"ending,omitempty"`
	LoopFrom *int           `json:"loop,omitempty"`
}

// Message returns the message of a flight, if there is a flight of that number.
func (d *Document) Message(id int) (value.Message, bool) {
	if id < 0 || id >= len(d.Flights) {
		return value.Message{}, false
	}
	return d.Flights[id].message, true
}

type source struct {
	Name  string `json:"name"`
	Place string `json:"place"`
	Text  string `json:"text"`
}

type role struct {
	Name  string `json:"name"`
	Nodes []int  `json:"nodes"`
}

// kind is a kind of message, for the legend.
type kind struct {
	Label   string `json:"label"`
	Source  string `json:"source"`
	Channel string `json:"channel,omitempty"`
}

func sourceOf(name string, span ir.Span) source {
	if span.File == nil {
		return source{Name: text.Printable(name)}
	}
	line, _ := span.Position()
	lines := strings.Split(span.Text(), "\n")
	before := span.File.Text[:span.Start]
	indent := before[strings.LastIndexByte(before, '\n')+1:] // as in a role; the first line has lost it already
	for i, content := range lines {
		lines[i] = strings.ReplaceAll(strings.TrimPrefix(content, indent), "\t", "  ")
	}
	return source{
		Name: text.Printable(name), Place: text.Printable(fmt.Sprintf("%s:%d", filepath.Base(span.File.Name), line)),
		Text: strings.Join(printable(lines), "\n"),
	}
}

// printable never returns nil, so that the script gets an array.
func printable(texts []string) []string {
	safe := make([]string, len(texts))
	for i, s := range texts {
		safe[i] = text.Printable(s)
	}
	return safe
}

// newDocument fills in what no step changes. The lists that the script needs are empty, and never nil.
func newDocument(e *execution.Execution) Document {
	m := e.Machine
	d := Document{
		About:   text.Printable(about(m.Spec)),
		Setting: text.Printable(setting(e)),
		Nodes:   printable(m.Graph.Names),
		Root:    e.Root,
		Tree:    m.Spec.Topology == ir.Tree,
		Kinds:   kindsOf(m),
		Claims:  conditionsOf(e),
		Layers:  layersOf(m),
		Edges:   [][2]int{},
		Rules:   []source{},
		Cells:   []cell{},
		Rows:    [][]int{},
		Flights: []flight{},
	}
	if m.Spec.Topology != ir.Complete {
		d.Edges = append(d.Edges, m.Graph.Edges()...)
	}
	for _, rule := range m.Spec.Rules {
		d.Rules = append(d.Rules, sourceOf(rule.Name, rule.Span))
	}
	for _, declared := range m.Spec.Roles {
		if nodes := members(uint64(m.NodesOf(declared))); len(nodes) > 0 {
			d.Roles = append(d.Roles, role{Name: declared.Name, Nodes: nodes})
		}
	}
	return d
}

func about(spec *ir.Spec) string {
	if spec.Text == "" {
		return spec.Name
	}
	return spec.Name + ": " + spec.Text
}

// kindsOf names the fields that a message's label shows, which leaves out the ghosts that the states do not hold.
func kindsOf(m *machine.Machine) []kind {
	kinds := []kind{}
	for _, message := range m.Spec.Messages {
		var fields []string
		for i, field := range message.Fields {
			if m.Ghosts.HoldsField(message, i) {
				fields = append(fields, field.Name)
			}
		}
		label := message.Name
		if len(fields) > 0 {
			label += "(" + strings.Join(fields, ", ") + ")"
		}
		entry := kind{Label: text.Printable(label), Source: sourceOf(message.Name, message.Span).Text}
		if channel := m.ChannelOfKind(message); len(m.Channels) > 1 || channel.HasOptions() {
			entry.Channel = channelInWords(channel)
		}
		kinds = append(kinds, entry)
	}
	return kinds
}

// channelInWords gives a channel much as a spec declares it.
func channelInWords(channel *machine.Channel) string {
	words := []string{channel.Name, channel.Order.String()}
	if channel.Lossy {
		words = append(words, "lossy")
	}
	if channel.Duplicating {
		words = append(words, "duplicating")
	}
	if channel.Bounded() {
		words = append(words, fmt.Sprintf("capacity %d", channel.Capacity))
	}
	return strings.Join(words, " ")
}

func setting(e *execution.Execution) string {
	m := e.Machine
	parts := []string{filepath.Base(m.Spec.Files[0].Name), text.Count(m.Size, "node")}
	if len(m.Spec.Roles) == 0 {
		parts = append(parts, "root "+m.Graph.Names[e.Root])
	}
	parts = append(parts, m.Channels[0].Order.String()+" network")
	for _, constant := range m.Spec.Consts {
		if _, given := m.Config.Values[constant]; given || m.Config.Consts[constant] != nil {
			parts = append(parts, constant.Name+" = "+m.Type(constant.Value.Type).Format(m.Consts[constant.Index], m.Graph.Names))
		}
	}
	for _, fault := range machine.Budgeted() {
		if budget := m.Budget(fault.Kind); budget > 0 {
			parts = append(parts, fmt.Sprintf("may %s %d", fault.Name, budget))
		}
	}
	return strings.Join(parts, " · ")
}
