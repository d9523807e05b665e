package graphs

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomGraph(random *rand.Rand) [][]int {
	graph := make([][]int, 1+random.IntN(12))
	for v := range graph {
		for range random.IntN(4) {
			graph[v] = append(graph[v], random.IntN(len(graph)))
		}
	}
	return graph
}

const far = 1000

// distances is Floyd and Warshall's table, for paths that avoid one vertex, which may be -1.
func distances(graph [][]int, avoided int) [][]int {
	table := make([][]int, len(graph))
	for u := range graph {
		table[u] = slices.Repeat([]int{far}, len(graph))
		for _, v := range graph[u] {
			if u != avoided && v != avoided {
				table[u][v] = 1
			}
		}
		table[u][u] = 0
	}
	for via := range graph {
		for u := range graph {
			for v := range graph {
				table[u][v] = min(table[u][v], table[u][via]+table[via][v])
			}
		}
	}
	return table
}

func TestBreadthFirstFindsShortestPaths(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 300 {
		graph := randomGraph(random)
		distance := distances(graph, -1)[0]
		var search BreadthFirst[int, int]
		search.Add(0, 0)
		for number, u := range search.Visit() {
			require.Equal(t, distance[u], search.Depth())
			path := search.Path(number)
			require.Len(t, path, distance[u]+1)
			for i := 1; i < len(path); i++ {
				require.Contains(t, graph[path[i-1]], path[i])
			}
			for _, v := range graph[u] {
				search.Add(v, v)
			}
		}
		for v := range graph {
			_, found := search.Number(v)
			require.Equal(t, distance[v] < far, found)
		}
	}
}

func TestForgetDropsVisitedVertices(t *testing.T) {
	search := BreadthFirst[int, string]{Forget: true}
	search.Add(1, "one")
	search.Add(2, "two")
	for _, vertex := range search.Visit() {
		assert.Equal(t, "one", vertex)
		break
	}
	assert.Empty(t, search.Vertex(0))
	assert.Equal(t, "two", search.Vertex(1))
	assert.Equal(t, NoParent, search.Parent(1))
}

func TestComponentsAreTheMutuallyReachable(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 300 {
		graph := randomGraph(random)
		place := map[int]int{}
		for i, members := range Components(len(graph), func(v int) []int { return graph[v] }) {
			for _, v := range members {
				place[v] = i
			}
		}
		require.Len(t, place, len(graph))
		distance := distances(graph, -1)
		for u := range graph {
			for v := range graph {
				require.Equal(t, distance[u][v] < far && distance[v][u] < far, place[u] == place[v])
				require.True(t, distance[u][v] == far || place[v] <= place[u])
			}
		}
	}
}

func TestSplitFindsWhatIsLeftOfAComponent(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for range 300 {
		graph := randomGraph(random)
		gone := uint32(random.IntN(len(graph)))
		view := lists[int](func(v int) []int { return graph[v] })
		finder := NewFinder(view, make([]uint32, len(graph)), func(int) error { return nil })
		distance := distances(graph, int(gone))
		passed := 0
		var found Found
		found = func(members []uint32) (bool, error) {
			if at := slices.Index(members, gone); at >= 0 {
				return finder.Split(slices.Delete(members, at, at+1), found)
			}
			passed += len(members)
			for v := range graph {
				mutual := distance[members[0]][v] < far && distance[v][members[0]] < far
				require.Equal(t, mutual, finder.InLatest(uint32(v)))
			}
			return false, nil
		}
		for v := range graph {
			_, err := finder.From(uint32(v), found)
			require.NoError(t, err)
		}
		require.Equal(t, len(graph)-1, passed)
	}
}
