package ci_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

func TestTheWorkflowPassesActionlint(t *testing.T) {
	out, err := exec.Command(tooltest.Program(t, "actionlint"), "github-actions.yml", "playground.yml").CombinedOutput()
	assert.NoError(t, err, "%s", out)
}

func TestParallelGivesTheReportOfTheWholeRun(t *testing.T) {
	tooltest.Program(t, "parallel")
	binary := tooltest.Build(t)
	t.Setenv("PATH", filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	for code, args := range map[int][]string{
		0: {"check", "arrow", "--nodes", "2..5", "--property", "mutex, served"},
		1: {"simulate", "bugs/arrow-stale-queue", "--nodes", "6"},
	} {
		whole, _ := exec.Command(binary, args...).Output()
		split := exec.Command("./parallel.sh", append([]string{"3"}, args...)...)
		merged, _ := split.Output()
		require.Equal(t, code, split.ProcessState.ExitCode())
		assert.Equal(t, string(whole), string(merged))
	}
}
