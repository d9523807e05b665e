package follow

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGuessesTryEveryAnswerWhenOneDecidesTheNextQuestion(t *testing.T) {
	var rounds [][2]int
	g := &Guesses{}
	for more := true; more; more = g.Next() {
		first := g.pick(3)
		rounds = append(rounds, [2]int{first, g.pick(first + 1)})
	}
	assert.Equal(t, [][2]int{{0, 0}, {1, 0}, {1, 1}, {2, 0}, {2, 1}, {2, 2}}, rounds)
	assert.True(t, g.Complete())
}

func TestGuessesThatPassTheBudgetAreNotComplete(t *testing.T) {
	for options, complete := range map[int]bool{maxGuesses: true, maxGuesses + 1: false} {
		rounds := 0
		g := &Guesses{}
		for more := true; more; more = g.Next() {
			g.pick(options)
			rounds++
		}
		assert.Equal(t, maxGuesses, rounds)
		assert.Equal(t, complete, g.Complete(), options)
	}
}
