package packed

import (
	"cmp"
	"encoding/binary"
	"math/bits"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// A shape splits a local or an item into the nodes that it mentions and a template with holes for them. Renaming is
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
	role uint64 // a hash of the ways in which the node is mentioned
	node uint8
}

type shapes struct {
	locals, items []shape
	numbers       map[string]uint32 // of templates and peers
	renamed       wordMap
	renamedWide   map[string]uint32 // for those with too many nodes for a word
	nodeBits      uint
	fixed         uint64
}

func newShapes(group *symmetry.Group) shapes {
	return shapes{
		items: make([]shape, 1), numbers: map[string]uint32{}, renamed: newWordMap(), renamedWide: map[string]uint32{},
		nodeBits: uint(bits.Len(uint(len(group.Orbit) - 1))), fixed: group.Fixed(),
	}
}

var nodeType = &value.Type{Kind: ir.NodeType, HasNodes: true}

func (t *Tables) describeLocal(node int, code uint32) {
	if t.Group.IsTrivial() {
		return
	}
	s := t.describe(tagCount,
		&value.Type{Kind: ir.RecordType, Fields: append([]*value.Type{nodeType}, t.VarTypes...), HasNodes: true},
		value.Compound(0, append([]value.Value{value.Word(node)}, t.Vars(node, code)...)))
	s.shared &^= 1 << node
	peer := binary.AppendUvarint([]byte{0xff}, uint64(s.template))
	for _, r := range s.refs {
		if int(r.node) == node {
			r.node = 0xff
		}
		peer = append(peer, r.node)
	}
	s.peer = t.shapes.number(peer)
	t.shapes.locals = append(t.shapes.locals, make([]shape, len(t.locals)-len(t.shapes.locals))...)
	t.shapes.locals[t.index(node, code)] = s
}

func (t *Tables) describeItem(id uint32) {
	if t.Group.IsTrivial() {
		return
	}
	it := &t.items[id]
	contentType, content := &value.Type{}, value.Value{}
	if it.tag.hasMessage() {
		contentType, content = t.MessageTypes[it.message.Kind()], value.Value(it.message)
	} else if it.tag == Requested || it.tag == Granted {
		contentType, content = nodeType, value.Word(it.node)
	}
	t.shapes.items = append(t.shapes.items, t.describe(it.tag, contentType, content))
}

func (t *Tables) describe(tag Tag, contentType *value.Type, content value.Value) shape {
	fixed := t.shapes.fixed
	s := shape{hash: mix(fingerprint(contentType, content, -1, fixed) + uint64(tag)), nodes: mentioned(contentType, content) &^ fixed}
	for _, node := range value.Nodes(s.nodes) {
		s.refs = append(s.refs, ref{mix(fingerprint(contentType, content, node.N, fixed)+s.hash) | 1, uint8(node.N)})
	}
	if len(s.refs) > 1 {
		s.shared = s.nodes
	}
	slices.SortStableFunc(s.refs, func(a, b ref) int { return cmp.Compare(a.role, b.role) })
	holes, movable := symmetry.Identity(t.nodes), value.Nodes(t.AllNodes()&^fixed)
	for i, node := range value.Nodes(t.AllNodes() &^ fixed &^ s.nodes) {
		holes[node.N] = uint8(movable[len(s.refs)+i].N)
	}
	for i, r := range s.refs {
		holes[r.node] = uint8(movable[i].N)
		if i > 0 && r.role == s.refs[i-1].role &&
			value.Equal(content, contentType.Permute(content, swap(t.nodes, int(r.node), int(s.refs[i-1].node)))) {
			s.ties |= 1 << i
		}
	}
	template := value.AppendKey([]byte{byte(tag)}, contentType.Permute(content, holes))
	s.template = t.shapes.number(template)
	s.wide = uint(len(s.refs))*t.shapes.nodeBits > 64-templateBits || s.template >= 1<<templateBits
	t.charge(len(template) / 8)
	return s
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

func mix(x uint64) uint64 {
	high, low := bits.Mul64(x^0x2d358dccaa6c78a5, 0x8bb84b93962eacc9)
	return high ^ low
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
			nodes |= 1 << i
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

// fingerprint hashes a value in which all nodes look alike but the marked one and the fixed ones.
func fingerprint(t *value.Type, v value.Value, marked int64, fixed uint64) uint64 {
	look := func(node int64) uint64 {
		if node == marked {
			return 1
		}
		return fixed >> node & 1 * uint64(node+2)
	}
	switch {
	case v.IsNone() || v.IsUndefined():
		return mix(uint64(v.N))
	case t.Kind == ir.NodeType:
		return look(v.N)
	case t.Kind == ir.OptionalType:
		return fingerprint(t.Elem, v, marked, fixed)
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
			place = look(int64(i))
		}
		hash += mix(mix(fingerprint(t.ItemType(i), element, marked, fixed)) + place)
	}
	return hash
}

// The template takes the low bits of a look-up key, and the nodes the rest.
const templateBits = 24

// lookUp returns what a shape is known to become under a renaming, or 0.
func (w *Worker) lookUp(s *shape, to []uint8) uint32 {
	if s.ties != 0 || s.wide {
		key, wide := w.renamedKey(s, to)
		if wide != nil {
			return w.shapes.renamedWide[string(wide)]
		}
		return w.shapes.renamed.get(key)
	}
	var names uint64
	for i := range s.refs {
		names = names<<(w.shapes.nodeBits&63) | uint64(to[s.refs[i].node])
	}
	return w.shapes.renamed.get(names<<templateBits | uint64(s.template))
}

// renamedKey sorts the new names of nodes that can be exchanged, so that a set of k nodes has one key and not k!.
func (w *Worker) renamedKey(s *shape, to []uint8) (key uint64, wide []byte) {
	names := w.canon.names[:0]
	for i, r := range s.refs {
		names = append(names, to[r.node])
		for j := i; s.ties>>j&1 != 0 && names[j-1] > names[j]; j-- {
			names[j-1], names[j] = names[j], names[j-1]
		}
	}
	if s.wide {
		return 0, binary.LittleEndian.AppendUint32(names, s.template)
	}
	for _, name := range names {
		key = key<<w.shapes.nodeBits | uint64(name)
	}
	return key<<templateBits | uint64(s.template), nil
}

func (w *Worker) remember(s shape, to []uint8, result uint32) uint32 {
	if key, wide := w.renamedKey(&s, to); wide != nil {
		w.shapes.renamedWide[string(wide)] = result
	} else {
		w.shapes.renamed.put(key, result)
	}
	w.owed += 256
	return result
}

// renameLocal returns the code, at the node's new name, of its renamed variables.
func (w *Worker) renameLocal(node int, code uint32, to []uint8) uint32 {
	s := &w.shapes.locals[w.index(node, code)]
	if known := w.lookUp(s, to); known != 0 || !w.mayLearn() {
		return known
	}
	return w.remember(*s, to, w.internLocal(int(to[node]), w.PermuteVars(w.Vars(node, code), to)))
}

func (w *Worker) renameItem(id uint32, to []uint8) uint32 {
	s := &w.shapes.items[id]
	if known := w.lookUp(s, to); known != 0 || !w.mayLearn() {
		return known
	}
	it := w.items[id]
	if it.tag.hasMessage() {
		it.message = w.PermuteMessage(it.message, to)
	}
	if len(s.refs) > 0 {
		it.node = int(to[it.node])
	}
	return w.remember(*s, to, w.internItem(it))
}

// rename sets out to a vector with its nodes renamed.
func (w *Worker) rename(v *Vector, to []uint8, out *Vector) {
	var moved uint64
	for node, name := range to {
		moved |= uint64(flag(int(name) != node)) << (node & 63)
	}
	out.Set(v)
	if moved == 0 {
		return
	}
	for base := 0; base < len(v.Locals); base += w.nodes {
		for node, code := range v.Locals[base:][:w.nodes] {
			if w.shapes.locals[w.index(node, code)].nodes&moved != 0 {
				out.Locals[base+int(to[node])] = w.renameLocal(node, code, to)
			}
		}
	}
	out.Items = out.Items[:0]
	for _, id := range v.Items {
		if w.shapes.items[id].nodes&moved != 0 {
			id = w.renameItem(id, to)
		}
		out.Items = w.Insert(out.Items, id)
	}
}
