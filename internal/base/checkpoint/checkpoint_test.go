package checkpoint

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func newFolder(t *testing.T) *Folder {
	folder, err := Open(filepath.Join(t.TempDir(), "work"), nil)
	require.NoError(t, err)
	t.Cleanup(folder.Close)
	return folder
}

func TestOneRunAtATime(t *testing.T) {
	first := newFolder(t)
	_, err := Open(first.String(), nil)
	require.ErrorContains(t, err, "another run is using")
	first.Close()
	second, err := Open(first.String(), nil)
	require.NoError(t, err)
	second.Close()
}

func TestARecordIsGoodOnlyForItsOwnerAndInItsPlace(t *testing.T) {
	folder := newFolder(t)
	folder.Claim("mine")
	var number int
	require.ErrorIs(t, folder.Part("a").Load("n", &number), fs.ErrNotExist)
	require.NoError(t, folder.Part("a").Save("n", 7))
	require.NoError(t, folder.Part("a").Load("n", &number))
	assert.Equal(t, 7, number)

	require.NoError(t, os.CopyFS(folder.Part("b").String(), os.DirFS(folder.Part("a").String())))
	require.ErrorIs(t, folder.Part("b").Load("n", &number), ErrDamaged)
	folder.Claim("theirs")
	require.ErrorIs(t, folder.Part("a").Load("n", &number), ErrDamaged)
}

func TestAColumnIsCutBackToItsRecord(t *testing.T) {
	folder := newFolder(t)
	killed, err := folder.OpenColumn(t.Context(), "c", Extent{})
	require.NoError(t, err)
	killed.Append([]byte("saved"))
	saved := killed.Extent()
	killed.Append([]byte(" and half of the n"))
	require.NoError(t, killed.Flush())
	require.NoError(t, killed.file.Close())

	column, err := folder.OpenColumn(t.Context(), "c", saved)
	require.NoError(t, err)
	defer column.Close()
	column.Append([]byte(", and more"))
	require.NoError(t, column.Flush())
	content, err := io.ReadAll(column.Reader(column.Extent()))
	require.NoError(t, err)
	assert.Equal(t, "saved, and more", string(content))

	_, err = folder.OpenColumn(t.Context(), "c", Extent{Bytes: saved.Bytes, Sum: saved.Sum + 1})
	require.ErrorIs(t, err, ErrDamaged)
}
