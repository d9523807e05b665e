package model_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/arrowcheck/arrowcheck/model"
)

func TestLoad(t *testing.T) {
	assert.Subset(t, model.Bundled(), []string{"arrow", "path-reversal"})
	spec, err := model.Load("path-reversal")
	require.NoError(t, err)
	assert.Equal(t, "path_reversal", spec.Name())

	_, err = model.Load("path_reversal")
	assert.EqualError(t, err, "\"path_reversal\" is neither a bundled spec nor a file; did you mean `path-reversal`?")
}

func ExampleParse() {
	_, err := model.Parse("lamp.ioa", []byte("var lamp: bool = false\naction light { lmap = true }"))
	fmt.Println(err)
	// Output:
	// lamp.ioa:2:16: unknown variable `lmap`; did you mean `lamp`?
	//     action light { lmap = true }
	//                    ^
}
