//go:build !linux

package memory

import "errors"

// mapPages uses Go's heap, which does not scan memory that holds no pointers.
func mapPages(bytes int) (mapping, usable []byte, err error) {
	mapping = cast[byte](make([]uint64, (bytes+7)/8))[:bytes:bytes]
	return mapping, mapping, nil
}

func releasePages([]byte) bool { return false }

func unmapPages([]byte) {}

func fromProcessLimits() (uint64, error) { return 0, errors.ErrUnsupported }

// residentBytes counts the pools too, since their pages are on Go's heap.
func residentBytes() int64 { return managedBytes() }
