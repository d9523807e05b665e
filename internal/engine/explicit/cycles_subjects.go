package explicit

import (
	"fmt"
	"math"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/symmetry"
	"github.com/arrowcheck/arrowcheck/internal/system/value"
)

// family is some subjects that no renaming leads out of. A subject is what a search for cycles follows: a choice of
// values for leading foralls, or a scenario of a temporal property.
type family struct {
	subjects []int // their numbers
	names    []temporal.Names
	rename   func(place int, renaming []uint8) int // from and to places in subjects
}

// families groups subjects by all that renaming keeps, which includes the string that kindOf gives them.
func (s *space) families(subjects []temporal.Names, kindOf func(subject int) string) []*family {
	var families []*family
	byPattern := map[string]*family{}
	for subject, names := range subjects {
		pattern := kindOf(subject) + s.patternOf(names)
		if s.Group.IsTrivial() {
			pattern = fmt.Sprint(subject)
		}
		f := byPattern[pattern]
		if f == nil {
			f = &family{}
			byPattern[pattern] = f
			families = append(families, f)
		}
		f.subjects = append(f.subjects, subject)
		f.names = append(f.names, names)
	}
	for _, f := range families {
		if len(f.subjects) > 1 {
			f.rename = s.renamerOf(f.names)
		}
	}
	return families
}

// patternOf gives the orbit of each node, which nodes are equal, and the values that hold no node.
func (s *space) patternOf(names temporal.Names) string {
	var pattern strings.Builder
	first := map[int64]int{}
	for i, name := range names {
		switch t := name.Local.Type; {
		case t.Kind == ir.NodeType:
			node := name.Value.N
			if _, repeated := first[node]; !repeated {
				first[node] = i
			}
			fmt.Fprintf(&pattern, "%d,%d;", s.Group.Orbit[node], first[node])
		case !t.HoldsNode():
			fmt.Fprintf(&pattern, "%x;", value.AppendKey(nil, name.Value))
		}
	}
	return pattern.String()
}

// renamerOf is asked for each edge of a search, so it spares the usual subjects, which hold only bare nodes, a map.
func (s *space) renamerOf(subjects []temporal.Names) func(place int, renaming []uint8) int {
	const maxTable = 1 << 16
	nodes := make([][]uint8, len(subjects))
	for place, names := range subjects {
		for _, name := range names {
			if name.Local.Type.Kind == ir.NodeType {
				nodes[place] = append(nodes[place], uint8(name.Value.N))
			} else if name.Local.Type.HoldsNode() {
				return s.valueRenamerOf(subjects)
			}
		}
	}
	tableSize := math.Pow(float64(s.Size), float64(len(nodes[0])))
	if tableSize > maxTable {
		return s.valueRenamerOf(subjects)
	}
	// The renamed nodes are the digits of a number in base N.
	numberOf := func(place int, renaming []uint8) (number int) {
		for _, node := range nodes[place] {
			number = number*len(renaming) + int(renaming[node])
		}
		return number
	}
	places := make([]int, int(tableSize))
	for place := range subjects {
		places[numberOf(place, symmetry.Identity(s.Size))] = place
	}
	return func(place int, renaming []uint8) int { return places[numberOf(place, renaming)] }
}

func (s *space) valueRenamerOf(subjects []temporal.Names) func(place int, renaming []uint8) int {
	var types []*value.Type
	for _, name := range subjects[0] {
		types = append(types, s.Type(name.Local.Type))
	}
	keyOf := func(place int, renaming []uint8) string {
		var key []byte
		for i, name := range subjects[place] {
			key = value.AppendKey(key, types[i].Permute(name.Value, renaming))
		}
		return string(key)
	}
	places := map[string]int{}
	for place := range subjects {
		places[keyOf(place, symmetry.Identity(s.Size))] = place
	}
	return func(place int, renaming []uint8) int { return places[keyOf(place, renaming)] }
}
