package packed

import "math/bits"

// NarrowWorker is one goroutine's use of the dense tables.
type NarrowWorker struct {
	*Narrow
	fired    [noRule + 1]int64
	ofNodes  [maxNarrowNodes]effect
	ofPlaces [maxNarrowItems]effect // by an item's place in the key
}

// TakeFired adds the transitions since it was last called to counts by rule, and returns their number.
func (w *NarrowWorker) TakeFired(counts []int64) (total int64) {
	for rule, count := range w.fired[:min(len(counts), noRule)] {
		counts[rule] += count
		total += count
	}
	clear(w.fired[:])
	return total
}

// Expand appends the successors of a key that has fewer than mostItems items, and a hint for each. It unpacks the key
// into v and counts the transitions. If it returns false it has done neither, and the general way must be taken.
func (w *NarrowWorker) Expand(key []uint64, hint uint32, mostItems int, v *Vector, keys *[]uint64, hints *[]uint32) bool {
	if !w.usable || mostItems == 0 {
		return false
	}
	locals := key[0]
	items := key[1]
	width := w.layout.items.bits & 63
	if hasRoom := items>>(uint(min(mostItems-1, maxNarrowItems))*width) == 0; !hasRoom {
		return false
	}
	nodes, ownKnown := w.listOwn(locals, v)
	places, receiptsKnown := w.listReceipts(locals, items, hint, v)
	if ownKnown&receiptsKnown&knownBit == 0 {
		w.uncount(v)
		return false
	}
	for nodes &= awakeNodes(hint); nodes != 0; nodes = withoutLowest(nodes) {
		node := uint32(bits.TrailingZeros32(nodes))
		e := w.ofNodes[node%maxNarrowNodes]
		change := e.change() << (uint(node) * w.layout.locals.bits & 63)
		*keys = append(*keys, locals^change, w.insert(items, e.sent()))
		*hints = append(*hints, newHint(uint8(node), node, e.sent()))
	}
	for ; places != 0; places = withoutLowest(places) {
		place := uint(bits.TrailingZeros32(places))
		e := w.ofPlaces[place%maxNarrowItems]
		it := w.items[v.Items[place]]
		change := e.change() << (it.shift & 63)
		*keys = append(*keys, locals^change, w.insert(withoutField(items, place*width, width), e.sent()))
		*hints = append(*hints, newHint(it.node, firstReceipt+uint32(it.rank), e.sent()))
	}
	return true
}

// awakeNodes returns the nodes whose own steps a hint does not leave out: its own, and those that are no earlier.
func awakeNodes(hint uint32) uint32 {
	order := min(hintOrder(hint), firstReceipt)
	return ^uint32(0)<<(order&31) | 1<<(hintNode(hint)&31)
}

// insert puts an item, unless it is 0, behind those that do not outrank it.
func (n *Narrow) insert(items uint64, id uint32) uint64 {
	if id == 0 {
		return items
	}
	table := n.items
	width := n.layout.items.bits & 63
	rank := table[id].rank
	var shift uint
	for rest := items; rest != 0; rest >>= width {
		shift += width * uint(flag(table[rest&lowBits(width)].rank <= rank))
	}
	return withField(items, uint64(id), shift, width)
}

// listOwn returns a bit for each node that has a step of its own, and what all their effects have in common.
func (w *NarrowWorker) listOwn(locals uint64, v *Vector) (nodes uint32, common effect) {
	if len(v.Locals) != w.tables.nodes {
		v.Locals = make([]uint32, w.tables.nodes, 2*maxNarrowNodes)
	}
	codes := v.Locals
	table := w.own
	width := w.layout.locals.bits & 63
	stride := uint64(1) << (w.codeBits & 63)
	var row uint64
	var enabled bitQueue
	common = knownBit
	for node := range codes {
		code := locals & lowBits(width)
		e := table[row+code]
		codes[node] = uint32(code)
		w.ofNodes[uint(node)%maxNarrowNodes] = e
		w.fired[e.rule()]++
		enabled = enabled.push(uint32(e & enabledBit))
		common &= e
		locals >>= width
		row += stride
	}
	return enabled.all(len(codes)), common
}

// listReceipts is listOwn for the places of the items, without those that the hint leaves out.
func (w *NarrowWorker) listReceipts(locals, items uint64, hint uint32, v *Vector) (places uint32, common effect) {
	if cap(v.Items) < maxNarrowItems {
		v.Items = make([]uint32, 4*maxNarrowItems)
	}
	ids := (*[maxNarrowItems]uint32)(v.Items[:maxNarrowItems])
	width := w.layout.items.bits & 63
	localMask := lowBits(w.layout.locals.bits)
	previous := ^uint16(0)
	var held uint
	var awake bitQueue
	common = knownBit
	for ; items != 0; items >>= width {
		id := items & lowBits(width)
		it := w.items[id]
		code := locals >> (it.shift & 63) & localMask
		e := w.receipts[id<<(w.codeBits&63)|code]
		if it.rank == previous { // only the first of a rank can be received
			e = disabled
		}
		previous = it.rank
		ids[held%maxNarrowItems] = uint32(id)
		w.ofPlaces[held%maxNarrowItems] = e
		w.fired[e.rule()]++
		isLater := flag(firstReceipt+uint32(it.rank) >= hintOrder(hint))
		depends := flag(it.node == hintNode(hint)) | flag(uint32(id) == hintSent(hint))
		awake = awake.push(uint32(uint8(e&enabledBit) & (isLater | depends)))
		common &= e
		held++
	}
	v.Items = ids[:held]
	return awake.all(int(held)), common
}

func (w *NarrowWorker) uncount(v *Vector) {
	for _, e := range w.ofNodes[:len(v.Locals)] {
		w.fired[e.rule()]--
	}
	for _, e := range w.ofPlaces[:len(v.Items)] {
		w.fired[e.rule()]--
	}
}
