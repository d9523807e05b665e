package packed

import "encoding/binary"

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
	w.owed += wordMapBytes
	return result
}

// renameLocal returns the code, at the node's new name, of its renamed variables.
func (w *Worker) renameLocal(node int, code uint32, to []uint8) uint32 {
	s := &w.shapes.locals[w.index(node, code)]
	if known := w.lookUp(s, to); known != 0 || !w.mayLearn() {
		return known
	}
	l := w.locals[w.index(node, code)]
	return w.remember(*s, to, w.internLocal(int(to[node]), w.PermuteVars(l.vars, to), l.down))
}

// renameCell returns the cell that a cell becomes, and the code there of its renamed value.
func (w *Worker) renameCell(index int, code uint32, to []uint8) (renamed int, _ uint32) {
	c := &w.cells[index]
	renamed = index
	for _, a := range c.axes {
		renamed += (int(to[a.node]) - a.node) * a.stride
	}
	s := &w.shapes.cells[index][code]
	if known := w.lookUp(s, to); known != 0 || !w.mayLearn() {
		return renamed, known
	}
	return renamed, w.remember(*s, to, w.internCell(renamed, c.form.Permute(c.values[code], to)))
}

func (w *Worker) renameItem(id uint32, to []uint8) uint32 {
	s := &w.shapes.items[id]
	if known := w.lookUp(s, to); known != 0 || !w.mayLearn() {
		return known
	}
	it := w.items[id]
	return w.remember(*s, to, w.internItem(it.tag, it.form, it.form.Permute(it.content, to)))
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
	for index, code := range v.Cells {
		if w.shapes.cells[index][code].nodes&moved != 0 {
			renamed, renamedCode := w.renameCell(index, code, to)
			out.Cells[renamed] = renamedCode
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
