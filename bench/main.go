//go:build linux

// Bench runs arrowcheck, Rumur and Spin in turn on the same work, checks that their counts of states agree, and
// prints the ratios. Run it from the repository's root on a quiet machine; docs/performance.md has the method.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"text/tabwriter"
)

type bench struct {
	*runner
	table    *tabwriter.Writer
	baseline string // another build of arrowcheck to compare walks with, or empty
}

// part is some rows of the table.
type part struct {
	name string
	run  func(*bench)
}

var parts = []part{
	{"protocols", (*bench).protocols},
	{"memory", (*bench).memory},
	{"wide", (*bench).wide},
	{"walks", (*bench).walks},
	{"spin", (*bench).spin},
	{"symmetry", (*bench).symmetry},
	{"workers", (*bench).workers},
	{"liveness", (*bench).liveness},
}

func main() {
	log.SetFlags(0)
	var names []string
	for _, p := range parts {
		names = append(names, p.name)
	}
	b := &bench{runner: &runner{}, table: tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	flag.IntVar(&b.repeats, "repeats", 3, "runs for each figure, of which the median counts")
	flag.BoolVar(&b.cpuTime, "cpu", false, "compare processor time and not wall time, which suits a busy machine")
	flag.StringVar(&b.baseline, "baseline", "", "another arrowcheck `program`, to compare the speed of walks with")
	only := flag.String("only", "", "a regular expression for the parts to run: "+strings.Join(names, ", "))
	flag.Parse()
	if err := b.run(*only); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	b.binary = filepath.Join(scratch, "arrowcheck")
	if out, err := exec.Command("go", "build", "-o", b.binary, "./cmd/arrowcheck").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}
	b.row("work", "arrowcheck", "against", "result")
	for _, p := range parts {
		if wanted.MatchString(p.name) {
			p.run(b)
		}
	}
	if b.err != nil {
		return b.err
	}
	return b.table.Flush()
}

func (b *bench) row(work, ours, theirs, result string) {
	_, _ = fmt.Fprintf(b.table, "%s\t%s\t%s\t%s\n", work, ours, theirs, result) // Flush reports a failure
}

// race adds a row, and returns how many times as fast arrowcheck was.
func (b *bench) race(work string, ours, theirs measure) float64 {
	ratio := theirs.seconds / ours.seconds
	b.row(work, ours.time(), theirs.tool+" "+theirs.time(), fmt.Sprintf("%.1f times as fast", ratio))
	return ratio
}
