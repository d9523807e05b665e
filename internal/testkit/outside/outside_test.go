// Package outside tests the Go API as another module sees it.
package outside

import (
	"fmt"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/tools/go/packages"

	"github.com/arrowcheck/arrowcheck/internal/testkit/tooltest"
)

func TestAnotherModuleCanUseTheAPI(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a program")
	}
	folder := t.TempDir()
	require.NoError(t, os.CopyFS(folder, os.DirFS("testdata")))
	write := func(name, content string) {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600))
	}
	write("go.mod", "module example.com/user\n\ngo 1.26.0\n")
	write("go.work", fmt.Sprintf("go 1.26.0\n\nuse .\nuse %q\n", tooltest.Repo()))
	run := exec.CommandContext(t.Context(), "go", "run", ".")
	run.Dir = folder
	output, err := run.CombinedOutput()
	require.NoError(t, err, string(output))
	assert.Equal(t, `typo.ioa 2 12
constant LIMIT = 2
action up on line 4
invariant low "It stays low"
low is violated after 3 steps
node 0 starts with up [-1 -1 -1] false
10 states
`, string(output))
}

func TestNoExportedSignatureMentionsAnInternalType(t *testing.T) {
	config := &packages.Config{Dir: tooltest.Repo(), Mode: packages.NeedName | packages.NeedTypes}
	public, err := packages.Load(config, "./explore", "./invariants", "./model", "./specs", "./traces")
	require.NoError(t, err)
	for _, p := range public {
		require.Empty(t, p.Errors)
		require.NotEmpty(t, p.Types.Scope().Names())
		for _, name := range p.Types.Scope().Names() {
			for _, object := range visibleParts(p.Types.Scope().Lookup(name)) {
				signature := types.TypeString(types.Unalias(object.Type()), nil)
				assert.False(t, strings.Contains(signature, "/internal/"), "%s.%s: %s %s", p.Name, name, object.Name(), signature)
			}
		}
	}
}

// visibleParts lists an object and, of a type, the fields and methods, as far as they are exported.
func visibleParts(object types.Object) (parts []types.Object) {
	if !object.Exported() {
		return nil
	}
	parts = []types.Object{object}
	if _, isType := object.(*types.TypeName); !isType {
		return parts
	}
	var members []types.Object
	for _, receiver := range []types.Type{object.Type(), types.NewPointer(object.Type())} {
		for method := range types.NewMethodSet(receiver).Methods() {
			members = append(members, method.Obj())
		}
	}
	if fields, isStruct := object.Type().Underlying().(*types.Struct); isStruct {
		for field := range fields.Fields() {
			members = append(members, field)
		}
	}
	for _, member := range members {
		parts = append(parts, visibleParts(member)...)
	}
	return parts
}
