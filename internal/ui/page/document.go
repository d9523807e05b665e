package page

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

// Document is all that the page's script knows; assets/document.js describes its fields. Nodes are numbers, and
// what many states share is listed once.
type Document struct {
	Title    string   `json:"title"`
	Setting  string   `json:"setting"`
	Nodes    []string `json:"nodes"`
	Root     int      `json:"root"`
	Tree     bool     `json:"tree"`
	Edges    [][2]int `json:"edges"`
	Rules    []source `json:"rules"`
	Claims   []claim  `json:"claims"`
	Layers   []layer  `json:"layers"`
	Cells    []cell   `json:"cells"`
	Rows     [][]int  `json:"rows"`
	Flights  []flight `json:"flights"`
	States   []state  `json:"states"`
	Ending   *Ending  `json:"ending,omitempty"`
	LoopFrom *int     `json:"loop,omitempty"`
}

type source struct {
	Name  string `json:"name"`
	Place string `json:"place"`
	Text  string `json:"text"`
}

func sourceOf(name string, span ir.Span) source {
	if span.File == nil {
		return source{Name: text.Printable(name)}
	}
	line, _ := span.Position()
	lines := strings.Split(strings.ReplaceAll(span.Text(), "\t", "  "), "\n")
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

// describeInstance fills in what no step changes.
func (d *Document) describeInstance(e *execution.Execution) {
	m := e.Machine
	d.Setting, d.Nodes, d.Root = text.Printable(setting(e)), printable(m.Graph.Names), e.Root
	d.Tree, d.Edges, d.Rules, d.Flights = m.Spec.Topology == ir.Tree, [][2]int{}, []source{}, []flight{}
	if m.Spec.Topology != ir.Complete {
		d.Edges = append(d.Edges, m.Graph.Edges()...)
	}
	for _, rule := range m.Spec.Rules {
		d.Rules = append(d.Rules, sourceOf(rule.Name, rule.Span))
	}
}

func setting(e *execution.Execution) string {
	m, network := e.Machine, "unordered"
	if m.Config.Fifo {
		network = "fifo"
	}
	parts := []string{filepath.Base(m.Spec.Files[0].Name), text.Count(m.Size, "node"), "root " + m.Graph.Names[e.Root], network + " network"}
	for _, constant := range m.Spec.Consts {
		if m.Config.Consts[constant] != nil {
			parts = append(parts, constant.Name+" = "+m.Type(constant.Value.Type).Format(m.Consts[constant.Index], m.Graph.Names))
		}
	}
	if m.Config.Lose > 0 {
		parts = append(parts, fmt.Sprintf("may lose %d", m.Config.Lose))
	}
	if m.Config.Duplicate > 0 {
		parts = append(parts, fmt.Sprintf("may duplicate %d", m.Config.Duplicate))
	}
	return strings.Join(parts, " · ")
}
