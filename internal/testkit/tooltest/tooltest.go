// Package tooltest finds the outside programs that some tests use as independent readers.
package tooltest

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// Repo returns the root of the repository.
func Repo() string {
	return repo
}

// repo is found before any test can change the working directory, which starts as its package's folder.
var repo = findRepo()

func findRepo() string {
	folder, err := os.Getwd()
	if err != nil {
		panic(err)
	}
	for folder != filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
		folder = filepath.Dir(folder)
	}
	return folder
}

// Program returns the path of a program on PATH. Without it, the test is skipped.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		missing(t, name+" is not installed")
	}
	return path
}

// Node returns a command that runs a script of tools/. Without Node.js and the packages there, the test is skipped.
func Node(t testing.TB, script string, args ...string) *exec.Cmd {
	t.Helper()
	skipIfShort(t, "it starts Node.js")
	node := Program(t, "node")
	tools := Packages(t, "tools")
	return exec.CommandContext(t.Context(), node, append([]string{filepath.Join(tools, script)}, args...)...)
}

// Packages returns the path of a folder of the repository. Unless its npm packages are installed, the test is skipped.
func Packages(t testing.TB, folder string) string {
	t.Helper()
	path := filepath.Join(Repo(), folder)
	if _, err := os.Stat(filepath.Join(path, "node_modules")); err != nil {
		missing(t, "the packages of "+folder+" are not installed (npm ci --prefix "+folder+")")
	}
	return path
}

// Build compiles the arrowcheck command into a folder of its own, and returns its path.
func Build(t testing.TB) string {
	t.Helper()
	skipIfShort(t, "it builds the command")
	path := filepath.Join(t.TempDir(), "arrowcheck")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", path, "./cmd/arrowcheck")
	build.Dir = Repo()
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return path
}

func skipIfShort(t testing.TB, why string) {
	t.Helper()
	if testing.Short() {
		t.Skip(why)
	}
}

// missing fails in CI, so that a test cannot pass there by being skipped.
func missing(t testing.TB, what string) {
	t.Helper()
	if os.Getenv("ARROWCHECK_REQUIRE_TOOLS") != "" {
		t.Fatal(what)
	}
	t.Skip("skipped: " + what)
}
