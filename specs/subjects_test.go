package specs_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/specs"
)

func TestEverySpecHasASubject(t *testing.T) {
	for _, name := range specs.Names() {
		assert.Contains(t, specs.Subjects(), specs.Subject(name), "add %s to subjects.go", name)
	}
}
