package packed

import "github.com/arrowcheck/arrowcheck/internal/system/machine"

// learnFork extends a fork to a state.
func (t *teacher) learnFork(v *Vector, fork *Case) span {
	t.turnTo(v, int(fork.Node))
	t.order = fork.order
	if fork.question == shared {
		return t.graft(fork, nil, t.pastFirstCell(fork.members))
	}
	cases, read := t.answer(fork.question, fork.Move)
	return t.graft(fork, read, cases)
}

// ask appends the answer to a question: its cases, or a fork if they depend on cells.
func (t *teacher) ask(known []Case, q question, move machine.Move) []Case {
	cases, read := t.answer(q, move)
	if len(read) == 0 {
		return append(known, cases...)
	}
	fork := t.newCase(move)
	fork.question = q
	fork.fork = t.addBranch(t.askingFor(read[0]))
	t.graft(&fork, read, cases)
	return append(known, fork)
}

// joinForks makes one fork of those that begin with the same cell. Where each rule of a process tests its program
// counter first, one look-up then finds the rule that applies.
func (t *teacher) joinForks(cases []Case) (joined []Case) {
	byCell := map[uint32][]Case{}
	for _, c := range cases {
		if c.fork != 0 {
			cell := t.branches[c.fork].cell - 1
			byCell[cell] = append(byCell[cell], c)
		}
	}
	for _, c := range cases {
		cell := t.branches[c.fork].cell - 1
		switch members := byCell[cell]; {
		case c.fork == 0 || len(members) == 1:
			joined = append(joined, c)
		case members[0].fork == c.fork:
			fork := t.newCase(machine.Move{Node: t.node})
			fork.question = shared
			fork.members = members
			fork.fork = t.addBranch(t.askingFor(cell))
			joined = append(joined, fork)
		}
	}
	return joined
}

// pastFirstCell returns what some forks have once their first cell is known: cases, and forks for the rest.
func (t *teacher) pastFirstCell(forks []Case) (cases []Case) {
	for _, fork := range forks {
		if t.follow(t.vector, fork.fork).first == 0 {
			t.learnFork(t.vector, &fork)
		}
		cell := t.branches[fork.fork].cell - 1
		next := t.child(fork.fork, t.vector)
		if end := t.branches[next]; end.isEnd() {
			cases = append(cases, t.cases[end.first:end.end]...)
			t.owed += caseBytes * int64(end.end-end.first)
			continue
		}
		rest := t.newCase(fork.Move)
		rest.question = fork.question
		rest.asked = []uint32{cell}
		rest.fork = next
		cases = append(cases, rest)
	}
	return cases
}

// askingFor returns a branch that asks for a cell.
func (t *teacher) askingFor(cell uint32) branch {
	b := branch{cell: cell + 1}
	c := &t.cells[cell]
	if values := c.form.Count(maxFanOut) + int(flag(c.variable.Ghost)); values <= maxFanOut {
		b.children = uint32(len(t.branches))
		t.branches = append(t.branches, make([]branch, values)...)
		t.owed += branchBytes * int64(values)
	}
	return b
}

func (t *teacher) addBranch(b branch) uint32 {
	t.branches = append(t.branches, b)
	t.owed += wordMapBytes
	return uint32(len(t.branches) - 1)
}

// attach makes a branch the child of another for this state, and returns its place.
func (t *teacher) attach(parent uint32, b branch) uint32 {
	if t.branches[parent].children != 0 {
		at := t.child(parent, t.vector)
		t.branches[at] = b
		return at
	}
	at := t.addBranch(b)
	t.onward.put(pairOf(parent, t.vector.Cells[t.branches[parent].cell-1]), at)
	return at
}

// graft follows a fork as far as it goes for this state, asks there for the other cells that were read, and ends that
// path with the cases.
func (t *teacher) graft(fork *Case, read []uint32, cases []Case) span {
	t.read.clear()
	for _, cell := range fork.asked {
		t.read.add(cell)
	}
	at := fork.fork
	for next := at; t.branches[next].isKnown(); next = t.child(at, t.vector) {
		at = next
		t.read.add(t.branches[at].cell - 1)
	}
	for _, cell := range read {
		if t.read.add(cell) {
			at = t.attach(at, t.askingFor(cell))
		}
	}
	end := t.store(cases)
	t.attach(at, branch{span: end})
	return end
}
