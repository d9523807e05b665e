package text

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecodeGivesOneTextForEachWayOfSaving(t *testing.T) {
	for _, saved := range []string{"é\n", "e\u0301\r\n", "\uFEFFé\r", "\xff\xfe\xe9\x00\n\x00", "\xfe\xff\x00\xe9\x00\n"} {
		got, err := Decode([]byte(saved))
		require.NoError(t, err)
		assert.Equal(t, "é\n", got)
	}
	for _, saved := range []string{"caf\xe9 noir", "\uFEFFcaf\xe9"} {
		_, err := Decode([]byte(saved))
		assert.ErrorIs(t, err, ErrEncoding)
	}
}

func TestReadFileKeepsToItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a file")
	require.NoError(t, os.WriteFile(path, []byte("abcd"), 0o600))
	got, err := ReadFile(path, 4)
	require.NoError(t, err)
	assert.Equal(t, "abcd", got)
	_, err = ReadFile(path, 3)
	assert.EqualError(t, err, path+": the file is larger than the limit of 3 bytes")
}
