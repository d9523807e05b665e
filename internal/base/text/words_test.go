package text

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestPrintable(t *testing.T) {
	assert.Equal(t, `é 状\x1b[2J\n\u009b\u202e`, Printable("é 状\x1b[2J\n\u009b\u202e"))
}

func TestNearest(t *testing.T) {
	candidates := []string{"waiting", "lemma2", "lemma1", "link", "N"}
	for word, want := range map[string]string{"wating": "waiting", "lnik": "link", "n": "N", "lemma3": "lemma1", "x": "", "owner": ""} {
		assert.Equal(t, want, Nearest(word, candidates), word)
	}
}
