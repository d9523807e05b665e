package packed

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// A shape splits a local, a cell or an item into the nodes that it mentions and a template with holes for them. Renaming is
// then one look-up, of the template with the new names, whatever the rest of the renaming does. Nodes that the group
// never moves stay in the template.
type shape struct {
	refs     []ref
	hash     uint64 // the same for every renaming
	ties     uint64 // bit i says that refs i-1 and i can be exchanged without changing anything
	nodes    uint64 // those of the refs
	shared   uint64 // the nodes that it ties to another: all of them if there are several, but for a local's own
	wide     bool   // its look-up key does not fit in a word
	template uint32
	peer     uint32 // equal for two locals that differ only in whose they are
}

type ref struct {
	mention uint64 // a hash of the ways in which the node is mentioned
	node    uint8
}

type shapes struct {
	locals, items []shape
	cells         [][]shape         // by cell, then code
	roles         []uint64          // by node: the nodes of its role
	numbers       map[string]uint32 // of templates and peers
	renamed       wordMap
	renamedWide   map[string]uint32 // for those with too many nodes for a word
	nodeBits      uint
	fixed         uint64
}

func newShapes(m *machine.Machine, group *symmetry.Group, cells int) shapes {
	s := shapes{
		items: make([]shape, 1), cells: make([][]shape, cells),
		numbers: map[string]uint32{}, renamed: newWordMap(), renamedWide: map[string]uint32{},
		nodeBits: uint(bits.Len(uint(m.Size - 1))), fixed: group.Fixed(),
	}
	for node := range m.Size {
		s.roles = append(s.roles, uint64(m.NodesOf(m.RoleOf(node))))
	}
	return s
}

var (
	nodeType   = &value.Type{Kind: ir.NodeType, HasNodes: true}
	numberType = &value.Type{Kind: ir.IntType}
)

func tupleType(fields ...*value.Type) *value.Type {
	return &value.Type{Kind: ir.RecordType, Fields: fields, HasNodes: true}
}

// A family is the locals, cells or items that can be renamings of each other. Its number is part of their templates.
const (
	familyOfLocals = uint64(tagCount) + iota
	familyOfDownLocals
	firstOtherFamily
)

func (t *Tables) newFamily() uint64 {
	t.families++
	return firstOtherFamily + t.families - 1
}

func (t *Tables) describeLocal(node int, code uint32) {
	if t.Group.IsTrivial() {
		return
	}
	l := &t.locals[t.index(node, code)]
	family := familyOfLocals
	if l.down {
		family = familyOfDownLocals
	}
	s := t.describe(family,
		tupleType(append([]*value.Type{nodeType}, t.VarTypes...)...),
		value.Compound(0, append([]value.Value{value.Word(node)}, l.vars...)))
	s.shared &^= 1 << node
	const ownNode = 0xff // no node has this number, and no template starts with it
	peer := binary.AppendUvarint([]byte{ownNode, ownNode, 0}, uint64(s.template))
	for _, r := range s.refs {
		if int(r.node) == node {
			r.node = ownNode
		}
		peer = append(peer, r.node)
	}
	s.peer = t.shapes.number(peer)
	t.shapes.locals = append(t.shapes.locals, make([]shape, len(t.locals)-len(t.shapes.locals))...)
	t.shapes.locals[t.index(node, code)] = s
}

// describeCell describes a cell's newest value, together with the nodes that say which cell of its family it is.
func (t *Tables) describeCell(index int, held value.Value) {
	if t.Group.IsTrivial() {
		return
	}
	c := &t.cells[index]
	types := []*value.Type{c.form}
	parts := []value.Value{held}
	for _, a := range c.axes {
		types = append(types, nodeType)
		parts = append(parts, value.Word(a.node))
	}
	if t.shapes.cells[index] == nil {
		t.shapes.cells[index] = make([]shape, 1)
	}
	t.shapes.cells[index] = append(t.shapes.cells[index], t.describe(c.family, tupleType(types...), value.Compound(0, parts)))
}

func (t *Tables) describeItem(it *item) {
	if !t.Group.IsTrivial() {
		t.shapes.items = append(t.shapes.items, t.describe(t.familyOf(it), it.form, it.content))
	}
}

func (t *Tables) describe(family uint64, form *value.Type, content value.Value) shape {
	shapes := &t.shapes
	s := shape{hash: mix(shapes.fingerprint(form, content, noNode) + family), nodes: mentioned(form, content) &^ shapes.fixed}
	for node := range value.NodeSet(s.nodes).All() {
		s.refs = append(s.refs, ref{mix(shapes.fingerprint(form, content, int64(node))+s.hash) | 1, uint8(node)})
	}
	if len(s.refs) > 1 {
		s.shared = s.nodes
	}
	slices.SortStableFunc(s.refs, func(a, b ref) int { return cmp.Compare(a.mention, b.mention) })
	for i := 1; i < len(s.refs); i++ {
		a, b := s.refs[i-1], s.refs[i]
		if a.mention == b.mention && shapes.roles[a.node] == shapes.roles[b.node] &&
			value.Equal(content, form.Permute(content, swap(t.nodes, int(a.node), int(b.node)))) {
			s.ties |= 1 << i
		}
	}
	holes := shapes.holes(&s)
	template := value.AppendKey(binary.AppendUvarint(nil, family), form.Permute(content, holes))
	for _, r := range s.refs {
		template = append(template, holes[r.node])
	}
	s.template = shapes.number(template)
	s.wide = uint(len(s.refs))*shapes.nodeBits > 64-templateBits || s.template >= 1<<templateBits
	t.owed += shapeBytes + 2*int64(len(template))
	return s
}

// holes returns the renaming that makes a shape's template: each node that it mentions, in order, becomes the first
// node of its role that is not yet taken.
func (s *shapes) holes(of *shape) []uint8 {
	to := symmetry.Identity(len(s.roles))
	taken := s.fixed
	rename := func(node int) {
		name := bits.TrailingZeros64(s.roles[node] &^ taken)
		to[node] = uint8(name)
		taken |= 1 << name
	}
	for _, r := range of.refs {
		rename(int(r.node))
	}
	for node := range to {
		if !value.NodeSet(s.fixed | of.nodes).Has(node) {
			rename(node)
		}
	}
	return to
}

func (s *shapes) number(key []byte) uint32 {
	if s.numbers[string(key)] == 0 {
		s.numbers[string(key)] = uint32(len(s.numbers) + 1)
	}
	return s.numbers[string(key)]
}

func swap(nodes, u, v int) []uint8 {
	to := symmetry.Identity(nodes)
	to[u], to[v] = to[v], to[u]
	return to
}

// mentioned returns nodes such that any renaming that keeps them in place leaves the value as it is.
// Renaming the value renames the result.
func mentioned(t *value.Type, v value.Value) (nodes uint64) {
	switch {
	case !t.HasNodes || v.IsNone() || v.IsUndefined():
		return 0
	case t.Kind == ir.NodeType:
		return 1 << v.N
	case t.Kind == ir.OptionalType:
		return mentioned(t.Elem, v)
	}
	for i, element := range t.Elements(v) {
		nodes |= mentioned(t.ItemType(i), element)
		if isMapOfNodes(t) && !isBlank(t.Elem, element) {
			nodes |= 1 << (v.N + int64(i))
		}
	}
	return nodes
}

func isMapOfNodes(t *value.Type) bool { return t.Kind == ir.MapType && t.Key.Kind == ir.NodeType }

// isBlank is true of at most one value of a type, which mentions no node.
func isBlank(t *value.Type, v value.Value) bool {
	if t.Kind == ir.OptionalType {
		return v.IsNone()
	}
	return t.Kind != ir.NodeType && value.Equal(v, value.Word(t.Lo))
}

const noNode = -1

// fingerprint hashes a value in which all nodes of a role look alike but the marked one and the fixed ones.
func (s *shapes) fingerprint(t *value.Type, v value.Value, marked int64) uint64 {
	look := func(node int64) uint64 {
		if value.NodeSet(s.fixed).Has(int(node)) {
			return uint64(node + 2)
		}
		role := uint64(bits.TrailingZeros64(s.roles[node]))
		return role<<8 | uint64(flag(node == marked))
	}
	switch {
	case v.IsNone() || v.IsUndefined():
		return mix(uint64(v.N))
	case t.Kind == ir.NodeType:
		return look(v.N)
	case t.Kind == ir.OptionalType:
		return s.fingerprint(t.Elem, v, marked)
	}
	var hash uint64
	if !t.IsNodeSet() {
		hash = uint64(v.N)
	}
	for i, element := range t.Elements(v) {
		place := uint64(i)
		if t.Kind == ir.SetType {
			place = 0
		} else if isMapOfNodes(t) {
			place = look(v.N + int64(i))
		}
		hash += mix(mix(s.fingerprint(t.ItemType(i), element, marked)) + place)
	}
	return hash
}
