package tooltest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// programs gives Debian's name for each browser. $CHROMIUM and $FIREFOX name them where they have other names.
var programs = map[string]string{"chromium": "chromium", "firefox": "firefox-esr"}

// Browser is [Node] for a script of tools/browser, which needs Chromium too.
func Browser(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	return inBrowser(t, "chromium", script, args...)
}

// EachBrowser runs a test script of tools/browser in Chromium and then in Firefox, each as a subtest that prepare
// gives the script's arguments for. It is skipped in a short run.
func EachBrowser(t *testing.T, script string, prepare func(*testing.T) []string) {
	if testing.Short() {
		t.Skip("skipped: it starts browsers")
	}
	for _, browser := range []string{"chromium", "firefox"} {
		t.Run(browser, func(t *testing.T) {
			command := inBrowser(t, browser, script)
			command.Args = append(command.Args, prepare(t)...)
			output, err := command.CombinedOutput()
			if err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
		})
	}
}

func inBrowser(t testing.TB, browser, script string, args ...string) *exec.Cmd {
	t.Helper()
	variable := strings.ToUpper(browser)
	path := Program(t, cmp.Or(os.Getenv(variable), programs[browser]))
	command := Node(t, filepath.Join("browser", script), args...)
	command.Env = append(os.Environ(), "TEST_BROWSER="+browser, variable+"="+path)
	return command
}
