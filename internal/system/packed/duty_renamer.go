package packed

import (
	"encoding/binary"
	"math/bits"

	"github.com/arrowcheck/arrowcheck/internal/base/fairness"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// DutyRenamer renames duties under symmetry. It only reads the tables, so it can work in the middle of a search and
// beside others of its kind. It is good until the tables next learn.
type DutyRenamer struct {
	tables *Tables

	// A renamed item that the tables lack is numbered after theirs. No step has its duty.
	strangers   []item
	strangerIDs map[string]uint32

	known map[dutyImage]uint32
	key   []byte
}

// dutyImage is an item with the new names of the nodes that it mentions, a byte for each.
type dutyImage struct {
	id    uint32
	names uint64
}

// NewDutyRenamer returns a renamer for one goroutine.
func (t *Tables) NewDutyRenamer() *DutyRenamer {
	return &DutyRenamer{tables: t, strangerIDs: map[string]uint32{}, known: map[dutyImage]uint32{}}
}

// Rename returns a duty after the nodes are renamed.
func (r *DutyRenamer) Rename(duty fairness.Duty, to []uint8) fairness.Duty {
	number := duty.Number()
	switch {
	case number == 0:
		return duty
	case number&itemDutyBit != 0:
		return duty.WithNumber(dutyOfItem(r.renameItem(number>>1, to)))
	}
	node := int(number>>1) % r.tables.nodes
	return duty.WithNumber(number + uint32(int(to[node])-node)<<1)
}

func (r *DutyRenamer) renameItem(id uint32, to []uint8) uint32 {
	const mostNames = 8
	t := r.tables
	if stranger := int(id) - len(t.items); stranger >= 0 {
		return r.idOf(r.strangers[stranger], to)
	}
	nodes := t.shapes.items[id].nodes
	if bits.OnesCount64(nodes) > mostNames {
		return r.idOf(t.items[id], to)
	}
	image := dutyImage{id: id}
	for node := range value.NodeSet(nodes).All() {
		image.names = image.names<<8 | uint64(to[node])
	}
	renamed, known := r.known[image]
	if !known {
		renamed = r.idOf(t.items[id], to)
		r.known[image] = renamed
	}
	return renamed
}

// idOf returns the number of an item once it is renamed.
func (r *DutyRenamer) idOf(it item, to []uint8) uint32 {
	it.content = it.form.Permute(it.content, to)
	r.key = value.AppendKey(binary.AppendUvarint(r.key[:0], r.tables.familyOf(&it)), it.content)
	if id, known := r.tables.itemIDs[string(r.key)]; known {
		return id
	}
	id, known := r.strangerIDs[string(r.key)]
	if !known {
		id = uint32(len(r.tables.items) + len(r.strangers))
		r.strangerIDs[string(r.key)] = id
		r.strangers = append(r.strangers, it)
	}
	return id
}
