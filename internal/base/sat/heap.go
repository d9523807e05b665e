package sat

// activityHeap offers first the wire that has had most to do with recent conflicts. It is the search's inner loop,
// and so does without the interface calls of container/heap.
type activityHeap struct {
	wires    []int32
	place    []int32 // by wire: where it is in wires, or -1
	activity []float64
	bump     float64
}

func (h *activityHeap) grow() {
	h.place = append(h.place, -1)
	h.activity = append(h.activity, 0)
}

func (h *activityHeap) push(wire int) {
	if h.place[wire] < 0 {
		h.wires = append(h.wires, 0)
		h.siftUp(int32(wire), int32(len(h.wires)-1))
	}
}

func (h *activityHeap) pop() int {
	top := h.wires[0]
	last := h.wires[len(h.wires)-1]
	h.wires = h.wires[:len(h.wires)-1]
	h.place[top] = -1
	if top == last {
		return int(top)
	}
	at := int32(0)
	size := int32(len(h.wires))
	for child := int32(1); child < size; child = 2*at + 1 {
		if child+1 < size && h.activity[h.wires[child+1]] > h.activity[h.wires[child]] {
			child++
		}
		if h.activity[h.wires[child]] <= h.activity[last] {
			break
		}
		h.put(h.wires[child], at)
		at = child
	}
	h.put(last, at)
	return int(top)
}

func (h *activityHeap) raise(wire int) {
	h.activity[wire] += h.bump
	if at := h.place[wire]; at >= 0 {
		h.siftUp(int32(wire), at)
	}
}

// decay makes earlier conflicts count for less, by making later ones count for more.
func (h *activityHeap) decay() {
	const huge = 1e100
	const kept = 0.95 // of each activity, at each conflict
	h.bump /= kept
	if h.bump > huge {
		h.bump /= huge
		for wire := range h.activity {
			h.activity[wire] /= huge
		}
	}
}

func (h *activityHeap) siftUp(wire, at int32) {
	for ; at > 0 && h.activity[h.wires[(at-1)/2]] < h.activity[wire]; at = (at - 1) / 2 {
		h.put(h.wires[(at-1)/2], at)
	}
	h.put(wire, at)
}

func (h *activityHeap) put(wire, at int32) {
	h.wires[at] = wire
	h.place[wire] = at
}
