package engine

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

// MostValues is where Stats stops counting the values of a variable.
const MostValues = 100_000

// Stats says what an instance's states are made of, and so why there are many.
type Stats struct {
	Values    map[*ir.Var]int // how many distinct ones a search has met, for each variable that its states hold
	InTransit []int           // by kind of message: the most in one state
	Sampled   bool            // InTransit, and the Values of large maps and records, come from only some states
	Growth    Growth

	Suggestions []string // sentences on what would make the search smaller
}

// mostBands keeps Growth small however deep a search goes. It is even.
const mostBands = 128

// Growth counts the states that are first found at each depth. Once there are many depths, neighbours share a band.
type Growth struct {
	Levels  int     // how many depths are counted
	PerBand int     // how many depths share a band; the last band may have fewer
	Bands   []int64 // the states of each
}

// Add counts the states of the next depth.
func (g *Growth) Add(states int64) {
	g.PerBand = max(g.PerBand, 1)
	if g.Levels == mostBands*g.PerBand {
		for i := range mostBands / 2 {
			g.Bands[i] = g.Bands[2*i] + g.Bands[2*i+1]
		}
		g.Bands = g.Bands[:mostBands/2]
		g.PerBand *= 2
	}
	if g.Levels%g.PerBand == 0 {
		g.Bands = append(g.Bands, 0)
	}
	g.Bands[len(g.Bands)-1] += states
	g.Levels++
}
