package engine

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGrowthStaysSmallAndLosesNoState(t *testing.T) {
	var growth Growth
	const levels = 1001
	for depth := range int64(levels) {
		growth.Add(depth)
	}
	assert.Equal(t, Growth{Levels: levels, PerBand: 8, Bands: growth.Bands}, growth)
	assert.Len(t, growth.Bands, 126)
	var total int64
	for _, states := range growth.Bands {
		total += states
	}
	assert.EqualValues(t, levels*(levels-1)/2, total)
	assert.EqualValues(t, 0+1+2+3+4+5+6+7, growth.Bands[0])
	assert.EqualValues(t, 1000, growth.Bands[125])
}
