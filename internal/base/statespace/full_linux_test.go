package statespace

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// withRoomFor lets no file of this process grow past some bytes, which is how a full disk looks to a writer.
func withRoomFor(t *testing.T, bytes uint64, run func()) {
	var usual syscall.Rlimit
	require.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: usual.Max}))
	defer func() { require.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()
	run()
}

func TestAFullDiskLosesNothingThatWasSaved(t *testing.T) {
	// The limit would also hit the log that "go test" has a test write, so this one runs in a process without that.
	const inChild = "STATESPACE_TEST_CHILD"
	if os.Getenv(inChild) == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run", t.Name())
		child.Env = append(os.Environ(), inChild+"=1")
		output, err := child.CombinedOutput()
		require.NoError(t, err, "%s", output)
		require.Contains(t, string(output), "--- PASS: "+t.Name())
		return
	}
	for name, options := range waysToSearch {
		for _, room := range []uint64{0, 3000, 100_000} {
			want := unbroken(t, options)
			dir := newWorkDir(t)
			var got outcome
			var err error
			withRoomFor(t, room, func() { got, err = dir.search(newMaze(mazeSize), options, 0) })
			if dir.said("no longer fit in memory") {
				require.ErrorContains(t, err, "neither in memory nor in the work directory: file too large", name)
			} else {
				require.NoError(t, err, name)
				assert.Equal(t, want, got, name)
				assert.True(t, dir.said("file too large"), name)
			}

			got, err = dir.search(newMaze(mazeSize), options, 0)
			require.NoError(t, err, name)
			assert.Equal(t, want, got, name)
			assert.False(t, dir.said("damaged"), name)
		}
	}
}
