package outside

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

// Checking the types from source takes seconds, where compiling for a platform takes most of a minute.
func TestTheCommandHasNoTypeErrorOnOtherPlatforms(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads every dependency three times")
	}
	for _, platform := range []string{"linux/arm64", "darwin/arm64", "windows/amd64"} {
		system, architecture, _ := strings.Cut(platform, "/")
		config := &packages.Config{
			Dir:  tooltest.Repo(),
			Mode: packages.LoadAllSyntax,
			Env:  append(os.Environ(), "GOOS="+system, "GOARCH="+architecture, "CGO_ENABLED=0"),
		}
		command, err := packages.Load(config, "./cmd/arrowcheck")
		require.NoError(t, err)
		require.Len(t, command, 1)
		for p := range packages.Postorder(command) {
			assert.Empty(t, p.Errors, "%s on %s", p.PkgPath, platform)
		}
	}
}
