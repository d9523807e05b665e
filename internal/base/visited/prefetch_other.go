//go:build !amd64 || purego

package visited

// prefetch loads some cache lines. The loads do not depend on each other, so their misses overlap.
//
//go:noinline
func prefetch(lines []*uint64) (sum uint64) {
	for _, line := range lines {
		sum += *line
	}
	return sum
}
