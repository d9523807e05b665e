package traces

// maxGuesses is the most ways to fill in what a trace leaves open that are tried.
const maxGuesses = 4096

// guesses runs through the ways to answer a series of questions, in which an answer may decide what is asked next.
type guesses struct {
	answers []guess
	asked   int  // in this round
	rounds  int  // that are over
	tried   int  // steps, over all rounds, with those that were not picked
	partial bool // a question had too many answers to be asked
}

type guess struct{ taken, options int }

// pick answers the round's next question with a number below options.
func (g *guesses) pick(options int) int {
	if options == 1 {
		return 0
	}
	if g.asked == len(g.answers) {
		g.answers = append(g.answers, guess{0, options})
	}
	g.asked++
	return g.answers[g.asked-1].taken
}

// next starts a round with other answers, and reports whether there are any.
func (g *guesses) next() bool {
	g.asked, g.rounds = 0, g.rounds+1
	for last := len(g.answers) - 1; last >= 0; last-- {
		if g.answers[last].taken++; g.answers[last].taken < g.answers[last].options {
			return true
		}
		g.answers = g.answers[:last]
	}
	return false
}
