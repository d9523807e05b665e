//go:build !amd64 || purego

package visited

// prefetch loads the first count lines. The loads do not depend on each other, so their misses overlap.
//
//go:noinline
func prefetch(lines *[lookahead]*uint64, count int) (sum uint64) {
	for _, line := range lines[:count] {
		sum += *line
	}
	return sum
}
