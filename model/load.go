package model

import (
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/specs"
)

// Load reads the bundled spec of that name, or the file at that path. If both exist, the file counts, unless the
// first release already bundled that name.
// For a faulty spec, the error lists every fault with its place and its source line, and holds them as [Errors].
func Load(nameOrPath string) (*Spec, error) { return wrap(resolve.Load(nameOrPath)) }

// Parse is Load for a spec that is in memory. Errors call it name,
// and a file that it extends is looked for in name's folder.
func Parse(name string, source []byte) (*Spec, error) { return wrap(resolve.Parse(name, source)) }

// Bundled lists, in order, the names of the specs that Load knows without a file.
func Bundled() []string { return specs.Names() }

func wrap(program *ir.Spec, err error) (*Spec, error) {
	if err != nil {
		return nil, withPositions(err)
	}
	return (*Spec)(ir.Seal(program)), nil
}
