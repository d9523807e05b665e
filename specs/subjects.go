package specs

import (
	"path"
	"slices"
	"strings"
)

// subjects gives, in the order of the manual, how the names of each subject's specs begin, whatever their folder.
var subjects = []struct {
	name     string
	prefixes []string
}{
	{"directories", []string{"arrow", "path-reversal", "reversal", "forwarding", "home-directory", "directory"}},
	{"locks", []string{"arbiter", "central", "lamport", "peterson", "raymond", "ricart", "token-ring", "voting"}},
	{"naming", []string{"names", "attribute", "dns"}},
	{"transport", []string{"alternating-bit", "sliding-window"}},
	{"agreement", []string{"two-phase", "paxos", "raft", "chang-roberts", "election"}},
	{"storage", []string{"abd", "german", "chandy-lamport", "snapshot"}},
	{"services", []string{"lock", "register", "consensus"}},
}

// Subjects lists the subjects of the bundled specs.
func Subjects() []string {
	var names []string
	for _, subject := range subjects {
		names = append(names, subject.name)
	}
	return names
}

// Subject returns the subject of a bundled spec, or "" if it has none.
func Subject(name string) string {
	begins := func(prefix string) bool { return strings.HasPrefix(path.Base(name), prefix) }
	for _, subject := range subjects {
		if slices.ContainsFunc(subject.prefixes, begins) {
			return subject.name
		}
	}
	return ""
}
