package memory

import (
	"math"
	"math/bits"
	"unsafe"
)

// List is a growing array of records of equal length, kept in blocks so that growth never copies much.
// Only Extend and Forget change its shape; between them, goroutines may use different records.
type List[T Plain] struct {
	pool       *Pool
	stride     int
	perBlock   int
	reciprocal uint64 // of perBlock, because multiplying is quicker than dividing
	blocks     [][]T
	length     int
	forgotten  int // blocks at the front that were given back
}

// NewList returns an empty list whose records have stride elements.
func NewList[T Plain](pool *Pool, stride int) *List[T] {
	perBlock := BlockBytes / (max(stride, 1) * int(unsafe.Sizeof(T(0))))
	return &List[T]{pool: pool, stride: stride, perBlock: perBlock, reciprocal: math.MaxUint64/uint64(perBlock) + 1}
}

// Len returns the number of records, those forgotten included.
func (l *List[T]) Len() int { return l.length }

func (l *List[T]) locate(i int) (block []T, offset int) {
	number, _ := bits.Mul64(uint64(i), l.reciprocal)
	return l.blocks[number], i - int(number)*l.perBlock
}

// At returns a record.
func (l *List[T]) At(i int) []T {
	block, offset := l.locate(i)
	return block[offset*l.stride:][:l.stride]
}

// Item returns a record of a list whose stride is 1.
func (l *List[T]) Item(i int) *T {
	block, offset := l.locate(i)
	return &block[offset]
}

// Write copies records into the list, from index i on.
func (l *List[T]) Write(i int, records []T) {
	for len(records) > 0 {
		block, offset := l.locate(i)
		copied := copy(block[offset*l.stride:], records)
		records = records[copied:]
		i += copied / l.stride
	}
}

// Extend adds records, whose contents are arbitrary until they are written.
func (l *List[T]) Extend(records int) error {
	length := l.length + records
	if len(l.blocks) <= 1 && l.forgotten == 0 && l.length < length {
		if err := l.growFirst(length); err != nil {
			return err
		}
	}
	for len(l.blocks)*l.perBlock < length {
		block, err := Block[T](l.pool)
		if err != nil {
			return err
		}
		l.blocks = append(l.blocks, block[:l.perBlock*l.stride])
	}
	l.length = length
	return nil
}

// growFirst lets the first block start small, so that a small search stays cheap.
func (l *List[T]) growFirst(length int) error {
	if len(l.blocks) == 0 {
		l.blocks = [][]T{nil}
	}
	old := l.blocks[0]
	if len(old) >= min(length, l.perBlock)*l.stride {
		return nil
	}
	var grown []T
	var err error
	if length < l.perBlock/16 {
		grown, err = Make[T](l.pool, 2*length*l.stride)
	} else if grown, err = Block[T](l.pool); err == nil {
		grown = grown[:l.perBlock*l.stride]
	}
	if err == nil {
		copy(grown, old)
		l.blocks[0] = grown
	}
	return err
}

// Forget gives back the blocks that hold only records before an index.
func (l *List[T]) Forget(before int) {
	for ; (l.forgotten+1)*l.perBlock <= before; l.forgotten++ {
		Recycle(l.pool, l.blocks[l.forgotten])
		l.blocks[l.forgotten] = nil
	}
}

// Rewrite returns a list with another stride whose records, from an index on, are converted from this one's.
// It gives back this list's blocks as it goes.
func (l *List[T]) Rewrite(stride, from int, convert func(old, rewritten []T)) (*List[T], error) {
	result := NewList[T](l.pool, stride)
	result.forgotten = from / result.perBlock
	result.blocks = make([][]T, result.forgotten)
	result.length = result.forgotten * result.perBlock
	for i := from; i < l.length; i++ {
		if err := result.Extend(i + 1 - result.length); err != nil {
			return nil, err
		}
		convert(l.At(i), result.At(i))
		l.Forget(i)
	}
	l.Forget(len(l.blocks) * l.perBlock)
	return result, result.Extend(l.length - result.length)
}
