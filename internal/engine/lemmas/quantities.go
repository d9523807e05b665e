package lemmas

import (
	"fmt"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
)

func quantity(uses uint, format string, args ...any) term {
	return term{fmt.Sprintf(format, args...), intType, uses}
}

// quantities lists the numbers that a scope of nodes can put in an equation.
func (v *vocabulary) quantities(s scope) []term {
	terms, subjects := v.termsOf(s)
	bound := subjects[:len(s)]
	quantities := []term{quantity(0, "1")}
	quantities = append(quantities, v.messageCounts(bound)...)
	quantities = append(quantities, v.nodeCounts(bound)...)
	for _, t := range terms {
		quantities = append(quantities, measures(t, bound)...)
		atoms := tests(t)
		for _, node := range bound {
			if t.text != node.text {
				atoms = append(atoms, v.pointsAt(t, node.term)...)
			}
		}
		for _, a := range atoms {
			quantities = append(quantities, quantity(a.uses, "(if %s then 1 else 0)", a.text))
		}
	}
	if len(s) == 0 {
		return append(quantities, quantity(0, "N"))
	}
	// What mentions no node of the scope is in the equations that have no quantifier.
	return slices.DeleteFunc(quantities, func(q term) bool { return q.uses == 0 && q.text != "1" })
}

// pointsAt lists the ways in which a term can name a node.
func (v *vocabulary) pointsAt(t, node term) []atom {
	atoms := v.comparisons(t, node)
	return atoms[:min(len(atoms), 1)] // the rest are about order
}

// measures lists the numbers that one term holds.
func measures(t term, nodes []subject) []term {
	switch t.of.Kind {
	case ir.IntType:
		return []term{t}
	case ir.SetType, ir.SeqType:
		sizes := []term{quantity(t.uses, "size(%s)", t.text)}
		if t.of.Kind == ir.SeqType && t.of.Elem.Kind == ir.NodeType {
			for _, node := range nodes {
				sizes = append(sizes, quantity(t.uses|node.uses, "count(x in %s: x == %s)", t.text, node.text))
			}
		}
		return sizes
	default:
		return nil
	}
}

// messageCounts lists the counts of the messages that are about all the given nodes.
func (v *vocabulary) messageCounts(nodes []subject) (counts []term) {
	for _, b := range v.messageBinders("m") {
		count := func(uses uint, condition string) {
			counts = append(counts, quantity(uses, "count(%s in %s: %s)", b.name, b.domain, condition))
		}
		items := v.nodeItems(b)
		both := func(first, second term, u, w subject) {
			count(u.uses|w.uses, equals(first, u.term).text+" and "+equals(second, w.term).text)
		}
		switch len(nodes) {
		case 0:
			counts = append(counts, quantity(0, "size(%s)", b.domain))
			for _, item := range v.items(b, 0) {
				for _, a := range tests(item) {
					count(0, a.text)
				}
			}
		case 1:
			for _, item := range items {
				count(nodes[0].uses, equals(item, nodes[0].term).text)
			}
			both(items[0], items[1], nodes[0], nodes[0])
		default:
			for i, first := range items {
				for _, second := range items[i+1:] {
					both(first, second, nodes[0], nodes[1])
					both(first, second, nodes[1], nodes[0])
				}
			}
		}
	}
	return counts
}

// nodeCounts lists the counts of the nodes in some condition, or of those that point at the one given node.
func (v *vocabulary) nodeCounts(nodes []subject) (counts []term) {
	if len(nodes) > 1 {
		return nil
	}
	for _, b := range v.nodeBinders([]string{"v", "u"}[len(nodes)]) {
		for _, t := range v.variables(subject{term{b.name, nodeType, 0}, b.role}) {
			atoms := tests(t)
			if len(nodes) == 1 {
				atoms = v.pointsAt(t, nodes[0].term)
			} else {
				for _, measure := range measures(t, nil) {
					counts = append(counts, quantity(0, "sum(%s in %s: %s)", b.name, b.domain, measure.text))
				}
			}
			for _, a := range atoms {
				counts = append(counts, quantity(a.uses, "count(%s in %s: %s)", b.name, b.domain, a.text))
			}
		}
	}
	return counts
}
