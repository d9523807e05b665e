package follow

// maxGuesses is the most ways to fill in what a trace leaves open that are tried.
const maxGuesses = 4096

// MaxSteps is the budget of steps for trying one guess after another.
const MaxSteps = 200_000

// Guesses runs through the ways to answer a series of questions, in which an answer may decide what is asked next.
// One pass through the questions is a round.
type Guesses struct {
	answers []guess
	asked   int  // in this round
	rounds  int  // that are over
	tried   int  // steps, over all rounds, with those that were not picked
	partial bool // a question had too many answers to be asked
}

type guess struct{ taken, options int }

// pick answers the round's next question with a number below options.
func (g *Guesses) pick(options int) int {
	if options == 1 {
		return 0
	}
	if g.asked == len(g.answers) {
		g.answers = append(g.answers, guess{options: options})
	}
	g.asked++
	return g.answers[g.asked-1].taken
}

// Next starts a round with other answers. It reports false if there are none, or if the budget is spent.
func (g *Guesses) Next() bool {
	g.asked = 0
	g.rounds++
	for last := len(g.answers) - 1; last >= 0; last-- {
		g.answers[last].taken++
		if g.answers[last].taken < g.answers[last].options {
			return g.rounds < maxGuesses && g.tried < MaxSteps
		}
		g.answers = g.answers[:last]
	}
	return false
}

// Complete reports, once Next has reported false, whether every way was tried.
func (g *Guesses) Complete() bool { return !g.partial && len(g.answers) == 0 }
