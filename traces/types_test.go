package traces

import (
	"fmt"
	"reflect"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/arrowcheck/arrowcheck/internal/trace/tracefile"
)

// shape lists every field within a type, with its kind and its tag, and without the names of packages.
func shape(t reflect.Type, path string) []string {
	lines := []string{fmt.Sprintf("%s %s %s", path, t.Kind(), t.Name())}
	if t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice || t.Kind() == reflect.Map {
		return append(lines, shape(t.Elem(), path)...)
	}
	if t.Kind() == reflect.Struct {
		for field := range t.Fields() {
			lines = append(lines, shape(field.Type, fmt.Sprintf("%s.%s(%s)", path, field.Name, field.Tag))...)
		}
	}
	return lines
}

func TestThePublicTypesAreThoseOfTheFile(t *testing.T) {
	assert.Equal(t, shape(reflect.TypeFor[tracefile.Trace](), ""), shape(reflect.TypeFor[Trace](), ""))
}
