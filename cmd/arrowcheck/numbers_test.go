package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestACountIsReadAsMeantOrRefused(t *testing.T) {
	for text, want := range map[string]int64{
		"12": 12, "1,000": 1000, "1,000,000": 1e6, "10,00,000": 1e6, "1_000_000": 1e6, "5e6": 5e6, "2.5e3": 2500, "010": 10,
	} {
		got, err := parseCount(text, int64(0))
		require.NoError(t, err, text)
		assert.Equal(t, want, got)
	}
	for _, text := range []string{"", "1,2", "1,00", "1,00,00", "1,000,00,000", "_1", "1__0", "0,100", "5.000", "1.5", "-1", "1 2", "0x10", "1e30", "NaN"} {
		_, err := parseCount(text, int64(0))
		assert.Error(t, err, text)
	}
}

func TestOtherNumbers(t *testing.T) {
	size, err := parseBytes("1.5GiB")
	require.NoError(t, err)
	assert.EqualValues(t, 3<<29, size)
	_, err = parseBytes("1,5GiB")
	assert.Error(t, err)

	seed, err := parseSeed("010")
	require.NoError(t, err)
	assert.EqualValues(t, 10, seed)

	for _, text := range []string{"2,3", "3..2", "0", "65", "2...4"} {
		_, _, err := parseSizes(text)
		assert.Error(t, err, text)
	}
	for _, text := range []string{"0.9", "1", "101", "90,5", "NaN", "-5"} {
		_, err := parsePercent(text)
		assert.Error(t, err, text)
	}
}
