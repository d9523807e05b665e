//go:build !purego

package visited

// prefetch starts to load the first count lines, and the line after each, without waiting for them.
//
//go:noescape
func prefetch(lines *[lookahead]*uint64, count int)
