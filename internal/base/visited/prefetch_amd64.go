//go:build !purego

package visited

// prefetch starts to load some cache lines, at least one, without waiting for them.
//
//go:noescape
func prefetch(lines []*uint64)
