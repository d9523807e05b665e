package invariants_test

import (
	"context"
	"fmt"
	"log"

	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

func ExampleCheck() {
	spec, err := model.Load("arrow") // a bundled name, or a file's path
	if err != nil {
		log.Fatal(err)
	}
	report, err := invariants.Check(context.Background(), spec, invariants.Options{
		Scope:      model.Scope{MinNodes: 2, MaxNodes: 4},
		Properties: []string{"mutex", "served"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict == invariants.Holds)
	fmt.Println(report)
	// Output:
	// true
	// holds: 3 properties; 4 instances (arrow on 2..4 nodes)
}

func ExampleCheck_counterexample() {
	spec, err := model.Parse("lock.ioa", []byte(`
		var inside: bool = false
		input enter { inside = true }
		invariant mutex: count(v in nodes: v.inside) <= 1`))
	if err != nil {
		log.Fatal(err)
	}
	report, err := invariants.Check(context.Background(), spec, invariants.Options{})
	if err != nil {
		log.Fatal(err)
	}
	mutex := report.Instances[0].Property("mutex")
	fmt.Println(mutex.Verdict, "in", len(mutex.Trace.Steps), "steps")
	// Output: violated in 2 steps
}

func ExampleSimulate() {
	spec, err := model.Load("path-reversal")
	if err != nil {
		log.Fatal(err)
	}
	options := invariants.SimulateOptions{Seed: 7, Walks: 5, Steps: 200}
	options.MinNodes = 12
	report, err := invariants.Simulate(context.Background(), spec, options)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(report.Verdict)
	// Output: passed
}

func ExampleProve() {
	spec, err := model.Load("arrow")
	if err != nil {
		log.Fatal(err)
	}
	for _, name := range []string{"lemma1", "safety"} {
		var options invariants.ProofOptions
		options.Properties = []string{name}
		report, err := invariants.Prove(context.Background(), spec, options)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(name, report.Verdict)
	}
	// Output:
	// lemma1 violated
	// safety holds
}
