package explore_test

import (
	"context"
	"fmt"
	"log"

	"github.com/arrowcheck/arrowcheck/explore"
)

// jugs is a jug of 3 litres and one of 5. A state is the litres in each.
type jugs struct{ explore.Basic }

func (jugs) Width() int { return 2 }

func (jugs) Initial(add func(key []uint64) bool) { add([]uint64{0, 0}) }

func (jugs) NewExpander() explore.Expander {
	return explore.ExpanderFunc(func(key, out []uint64) []uint64 {
		small, big := key[0], key[1]
		toBig := min(small, 5-big)
		toSmall := min(big, 3-small)
		return append(out,
			3, big, // fill the small jug
			small, 5, // fill the big one
			0, big, // empty the small one
			small, 0, // empty the big one
			small-toBig, big+toBig, // pour one way
			small+toSmall, big-toSmall, // or the other
		)
	})
}

// The shortest way to measure 4 litres.
func ExampleSearch() {
	graph, err := explore.Search(context.Background(), jugs{}, explore.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer graph.Close()

	fmt.Println(graph.States(), "states")
	for state := range graph.States() {
		if graph.Key(state)[1] == 4 {
			for _, earlier := range graph.Path(state) {
				fmt.Println(graph.Key(earlier))
			}
			break
		}
	}
	// Output:
	// 16 states
	// [0 0]
	// [0 5]
	// [3 2]
	// [0 2]
	// [2 0]
	// [2 5]
	// [3 4]
}
