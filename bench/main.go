//go:build linux

// Bench runs arrowcheck, Spin and Rumur in turn on the same work, checks that their counts of states agree, and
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
	"text/tabwriter"
)

const (
	arrowInvariants    = "mutex,lemma1,lemma2,theorem5"
	reversalInvariants = "A1,A2,A3,B2"
)

type bench struct {
	*runner
	table *tabwriter.Writer
}

func main() {
	log.SetFlags(0)
	repeats := flag.Int("repeats", 3, "runs for each figure, of which the median counts")
	only := flag.String("only", "", "a regular expression for the parts to run: plain, symmetry, scaling, liveness")
	flag.Parse()
	if err := run(*repeats, *only); err != nil {
		log.Fatal(err)
	}
}

func run(repeats int, only string) error {
	wanted, err := regexp.Compile(only)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	binary := filepath.Join(scratch, "arrowcheck")
	if out, err := exec.Command("go", "build", "-o", binary, "./cmd/arrowcheck").CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, out)
	}

	b := &bench{&runner{binary: binary, repeats: max(repeats, 1)}, tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)}
	b.row("work", "arrowcheck", "against", "result")
	for _, part := range []struct {
		name string
		run  func()
	}{{"plain", b.plain}, {"symmetry", b.symmetry}, {"scaling", b.scaling}, {"liveness", b.liveness}} {
		if wanted.MatchString(part.name) {
			part.run()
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

func (b *bench) race(work string, ours, theirs measure) {
	b.row(work, ours.time(), theirs.tool+" "+theirs.time(), fmt.Sprintf("%.1f times as fast", theirs.seconds/ours.seconds))
}

func arrowPath(nodes, properties string) string {
	return "arrow --tree path --symmetry off --nodes " + nodes + " --property " + properties
}

func (b *bench) plain() {
	for _, work := range []struct{ name, args, model, nodes string }{
		{"Arrow, path of 7", arrowPath("7", arrowInvariants), "arrow-path", "7"},
		{"path reversal, 6", "path-reversal --nodes 6 --symmetry off --property " + reversalInvariants, "pathreversal", "6"},
	} {
		runs := b.inTurn(b.check(work.args), b.check(work.args+" --workers 1"),
			b.peer("rumur", work.model, work.nodes), b.peer("spin", work.model, work.nodes))
		ours, alone := runs[0], runs[1]
		for _, theirs := range runs[2:] {
			b.require(theirs.states == ours.states, "%s: %d states, but %s has %d", work.name, ours.states, theirs.tool, theirs.states)
			b.race(work.name, ours, theirs)
			b.row("  peak bytes a state", ours.memory(), theirs.tool+" "+theirs.memory(), "")
		}
		alone.tool = "one worker"
		b.race("  two workers", ours, alone)
	}
}

func (b *bench) symmetry() {
	reduced := func(name string, ours, theirs measure) {
		// Rumur's reduction is a heuristic, which may keep several states of one orbit.
		b.require(theirs.states >= ours.states, "%s: %d orbits, but rumur-sym has only %d", name, ours.states, theirs.states)
		b.race(name, ours, theirs)
		b.row("  states stored", fmt.Sprint(ours.states), fmt.Sprint(theirs.tool, " ", theirs.states), "")
	}
	runs := b.inTurn(b.check("arrow --nodes 10 --tree star --property "+arrowInvariants), b.peer("rumur-sym", "arrow-star", "10"))
	reduced("Arrow, star of 10, symmetry", runs[0], runs[1])
	runs = b.inTurn(b.check("path-reversal --nodes 7 --property "+reversalInvariants), b.peer("rumur-sym", "pathreversal", "7"),
		b.check("path-reversal --nodes 7"))
	reduced("path reversal, 7, symmetry", runs[0], runs[1])
	b.race("  all properties, against its four", runs[2], runs[1])
}

func (b *bench) scaling() {
	nanoseconds := func(m measure) float64 { return 1e9 * m.seconds / float64(m.transitions) }
	runs := b.inTurn(b.check(arrowPath("7", arrowInvariants)), b.check(arrowPath("8", arrowInvariants)))
	small, large := nanoseconds(runs[0]), nanoseconds(runs[1])
	b.row("a transition on the path of 8", fmt.Sprintf("%.0f ns", large), fmt.Sprintf("path of 7 %.0f ns", small),
		fmt.Sprintf("%.2f times as long", large/small))
}

func (b *bench) liveness() {
	runs := b.inTurn(b.check(arrowPath("7", arrowInvariants)), b.check(arrowPath("7", "served")))
	safety, served := runs[0], runs[1]
	b.row("served, path of 7", served.time(), "safety "+safety.time(), fmt.Sprintf("%.1f times as long", served.seconds/safety.seconds))
}
