//go:build unix

package outfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func saying(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(content)
}

func modeOf(t *testing.T, path string) fs.FileMode {
	t.Helper()
	info, err := os.Lstat(path)
	require.NoError(t, err)
	return info.Mode()
}

func TestAnInputIsKeptUnderEveryName(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Cleanup(func() { inputs.files = nil })
	require.NoError(t, Write("spec", saying("precious")))
	require.NoError(t, os.Symlink("spec", "soft"))
	require.NoError(t, os.Link("spec", "hard"))
	require.NoError(t, os.Symlink(".", "here"))
	open, err := os.OpenFile("spec", os.O_WRONLY, 0)
	require.NoError(t, err)
	defer func() { _ = open.Close() }()

	Protect("soft", "missing", ".")
	for _, name := range []string{"spec", "./spec", "soft", "hard", "here/spec", fmt.Sprintf("/dev/fd/%d", open.Fd())} {
		assert.ErrorContains(t, CheckWritable(name), "would replace soft", name)
		assert.ErrorContains(t, Write(name, saying("report")), "would replace soft", name)
		assert.ErrorContains(t, Append(name, saying("report")), "would replace soft", name)
	}
	assert.Equal(t, "precious", contentOf(t, "spec"))
	assert.NoError(t, Write("missing", saying("report")))
}

func TestPermissions(t *testing.T) {
	t.Chdir(t.TempDir())
	defer syscall.Umask(syscall.Umask(0o007))
	require.NoError(t, MakeDir("new/folder/"))
	require.NoError(t, Write("file", saying("one")))
	assert.Equal(t, fs.FileMode(0o770), modeOf(t, "new/folder").Perm())
	assert.Equal(t, fs.FileMode(0o660), modeOf(t, "file"))

	require.NoError(t, os.Chmod("file", 0o604))
	require.NoError(t, Write("file", saying("two")))
	assert.Equal(t, fs.FileMode(0o604), modeOf(t, "file"))
}

func TestLinksAreFollowed(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, MakeDir("deep/down"))
	for link, target := range map[string]string{
		"short": "deep/down", "deep/down/first": "../second", "deep/second": "real", "loop": "loop", "traces": "deep/made",
	} {
		require.NoError(t, os.Symlink(target, link))
	}
	for _, content := range []string{"made", "replaced"} {
		require.NoError(t, Write("short/first", saying(content)))
		assert.Equal(t, content, contentOf(t, "deep/real"))
	}
	require.NoError(t, Write("short/../beside", saying("up")))
	assert.Equal(t, "up", contentOf(t, "deep/beside"))
	assert.ErrorContains(t, Write("loop", saying("")), "symbolic links")
	require.NoError(t, MakeDir("traces"))
	assert.DirExists(t, "deep/made")
}

func TestADescriptorKeepsItsPlace(t *testing.T) {
	t.Chdir(t.TempDir())
	log, err := os.Create("log")
	require.NoError(t, err)
	require.NoError(t, saying("before ")(log))
	require.NoError(t, Write(fmt.Sprintf("/dev/fd/%d", log.Fd()), saying("report")))
	require.NoError(t, writeAndClose(log, []byte(" after")))
	assert.Equal(t, "before report after", contentOf(t, "log"))
	assert.Error(t, CheckWritable("/dev/fd/987"))
}

func TestAPipeStaysAPipe(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, syscall.Mkfifo("pipe", 0o600))
	written := make(chan error)
	go func() { written <- Write("pipe", saying("report")) }()
	assert.Equal(t, "report", contentOf(t, "pipe"))
	require.NoError(t, <-written)
	assert.Equal(t, fs.ModeNamedPipe, modeOf(t, "pipe").Type())
}

func TestAFailureChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	require.NoError(t, Append("file", saying("one")))
	require.NoError(t, Append("file", saying(" two")))
	failure := errors.New("no more")
	assert.ErrorIs(t, Write("file", func(w io.Writer) error { return errors.Join(saying("half")(w), failure) }), failure)
	assert.Equal(t, "one two", contentOf(t, "file"))
	assert.EqualError(t, Write("missing/file", saying("")), "cannot write missing/file: no such file or directory")
	assert.EqualError(t, CheckWritable("."), "cannot write .: it is a folder")
}
