package explore

import (
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/arrowcheck/arrowcheck/internal/base/statespace"
)

// The search wants keys of at least two words, the first of which is never 0. A tag in front of each key sees to both.
const (
	tag      = 1
	tagWords = 1
)

// tagged is a caller's system as the search wants it. It also checks what the system hands over, which the search
// takes on trust.
type tagged struct {
	System
	labelBytes int
	misused    atomic.Pointer[error]
}

func (t *tagged) refuse(format string, args ...any) {
	err := fmt.Errorf("explore: "+format, args...)
	t.misused.CompareAndSwap(nil, &err)
}

// misuse returns the first way in which the system broke its contract, or nil.
func (t *tagged) misuse() error {
	if err := t.misused.Load(); err != nil {
		return *err
	}
	return nil
}

func (t *tagged) Width() int { return tagWords + max(1, t.System.Width()) }

func (t *tagged) Initial(add func(key []uint64) bool) {
	width := t.System.Width()
	if width < 1 {
		t.refuse("the system's width is %d, but a key needs a word", width)
		return
	}
	t.System.Initial(func(key []uint64) bool {
		if len(key) != width {
			t.refuse("an initial key has %d words, but the system's width is %d", len(key), width)
			return false
		}
		return add(slices.Concat([]uint64{tag}, key))
	})
}

func (t *tagged) NewExpander() statespace.Expander {
	return &taggedExpander{system: t, expander: t.System.NewExpander()}
}

func (t *tagged) Learn(key []uint64) error { return t.System.Learn(key[tagWords:]) }

func (t *tagged) Widen() (func(old, widened []uint64), error) {
	convert, err := t.System.Widen()
	if convert == nil {
		return nil, err
	}
	return func(old, widened []uint64) {
		widened[0] = tag
		convert(old[tagWords:], widened[tagWords:])
	}, err
}

func (t *tagged) Commit(graph *statespace.Graph, depth int) error {
	if err := t.misuse(); err != nil {
		return err
	}
	return t.System.Commit(graphOf(graph), depth)
}

type taggedExpander struct {
	system   *tagged
	expander Expander
	own      Successors // of one state
}

func (x *taggedExpander) Expand(state int, key []uint64, hint uint32, out *statespace.Successors) bool {
	own := &x.own
	*own = Successors{Keys: own.Keys[:0], Labels: own.Labels[:0], Hints: own.Hints[:0]}
	if !x.expander.Expand(state, slices.Clip(key[tagWords:]), hint, own) {
		return false
	}
	width := len(key) - tagWords
	count := len(own.Keys) / width
	labelBytes := x.system.labelBytes
	switch {
	case len(own.Keys)%width != 0:
		x.system.refuse("the successors of state %d have %d words, but the system's width is %d", state, len(own.Keys), width)
	case labelBytes > 0 && len(own.Labels) != count*labelBytes:
		x.system.refuse("state %d has %d successors and %d bytes of labels, but LabelBytes is %d", state, count, len(own.Labels), labelBytes)
	case len(own.Hints) > count:
		x.system.refuse("state %d has more hints than successors", state)
	default:
		for successor := range slices.Chunk(own.Keys, width) {
			out.Keys = append(out.Keys, tag)
			out.Keys = append(out.Keys, successor...)
		}
		out.Labels = append(out.Labels, own.Labels[:count*labelBytes]...)
		out.Hints = append(out.Hints, own.Hints...)
	}
	return true
}
