package playground

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/arrowcheck/arrowcheck/invariants"
)

// options are the fields of the page's form, as they were typed or came in a link. An empty one means the default.
type options struct {
	Nodes     string `json:"nodes"`
	Property  string `json:"property"`
	Given     string `json:"given"`
	Messages  string `json:"messages"`
	Tree      string `json:"tree"`
	Network   string `json:"network"`
	Lose      string `json:"lose"`
	Duplicate string `json:"duplicate"`
	Crash     string `json:"crash"`
	Set       string `json:"set"`
	Memory    string `json:"memory"` // in MiB
}

const (
	defaultMemory = "256"
	maxMemory     = 2048 // half of what WebAssembly can address, which leaves room for garbage
	mebibyte      = 1 << 20
)

// trees leaves out lists of edges, which the checker would first look for as files.
var trees = []string{"", "all", "path", "star", "binary"}

func (o options) parse() (invariants.ProofOptions, error) {
	var parsed invariants.ProofOptions
	var form reader
	parsed.Workers = 1
	parsed.Properties = names(o.Property)
	parsed.Given = names(o.Given)
	parsed.MaxMessages = form.number("Max messages", cmp.Or(o.Messages, "0"), 0)
	parsed.Tree = o.Tree
	parsed.Network = o.Network
	parsed.Set = form.constants(o.Set)
	parsed.Lose = form.number("Lose", cmp.Or(o.Lose, "0"), 0)
	parsed.Duplicate = form.number("Duplicate", cmp.Or(o.Duplicate, "0"), 0)
	parsed.MaxMemory = int64(min(maxMemory, form.number("Max memory", cmp.Or(o.Memory, defaultMemory), 1))) * mebibyte
	if o.Crash != "" {
		parsed.Crash = new(form.number("Crash", o.Crash, 0))
	}
	if o.Nodes == "all" {
		form.refuse("Nodes", o.Nodes, "needs a solver, so it works only on the command line")
	}
	if o.Nodes != "" {
		least, most, isRange := strings.Cut(o.Nodes, "..")
		if !isRange {
			most = least
		}
		parsed.MinNodes = form.number("Nodes", least, 1)
		parsed.MaxNodes = form.number("Nodes", most, 1)
	}
	if !slices.Contains(trees, o.Tree) {
		form.refuse("Tree", o.Tree, "is no kind of tree")
	}
	return parsed, form.err
}

func names(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

// reader reads fields, and keeps the first error.
type reader struct{ err error }

func (r *reader) refuse(field, typed, why string) {
	r.err = cmp.Or(r.err, fmt.Errorf("%s: %q %s", field, typed, why))
}

func (r *reader) number(field, typed string, least int) int {
	n, err := strconv.Atoi(strings.TrimSpace(typed))
	if err != nil || n < least {
		r.refuse(field, typed, fmt.Sprintf("is not a whole number from %d up", least))
	}
	return n
}

// assignment is the start of "NAME = VALUE" in a list of them. A value can hold commas itself, as a set does.
var assignment = regexp.MustCompile(`(?:^|[\s,;])\s*([\pL_][\pL\pN_]*)\s*=`)

func (r *reader) constants(typed string) map[string]string {
	parts := assignment.Split(typed, -1) // what precedes the first name, and then each value
	if strings.TrimSpace(parts[0]) != "" {
		r.refuse("Constants", typed, "is not of the form NAME=VALUE")
	}
	values := map[string]string{}
	for i, match := range assignment.FindAllStringSubmatch(typed, -1) {
		values[match[1]] = strings.Trim(parts[i+1], " ,;")
	}
	return values
}
