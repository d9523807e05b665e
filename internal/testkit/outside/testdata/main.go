// A program of another module, which can import nothing internal.
package main

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/arrowcheck/arrowcheck/explore"
	"github.com/arrowcheck/arrowcheck/invariants"
	"github.com/arrowcheck/arrowcheck/model"
)

const counter = `sizes 1
const LIMIT = 2
var x: 0..3 = 0
action up when x < 3 { x = x + 1 }
invariant low "It stays low": root.x <= LIMIT
`

// digits counts from 0 to 9, and starts again.
type digits struct{ explore.Basic }

func (digits) Width() int                          { return 1 }
func (digits) Initial(add func(key []uint64) bool) { add([]uint64{0}) }

func (digits) NewExpander() explore.Expander {
	return explore.ExpanderFunc(func(key, out []uint64) []uint64 { return append(out, (key[0]+1)%10) })
}

func must[T any](result T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return result
}

func main() {
	_, err := model.Parse("typo.ioa", []byte("var x: bool = true\naction a { y = false }"))
	if faults, ok := errors.AsType[model.Errors](err); ok {
		at := faults[0].Position
		fmt.Println(at.File, at.Line, at.Column)
	}

	spec := must(model.Parse("counter.ioa", []byte(counter)))
	constant, rule, property := spec.Constants()[0], spec.Rules()[0], spec.Properties()[0]
	fmt.Println("constant", constant.Name, "=", constant.Value)
	fmt.Println(rule.Kind, rule.Name, "on line", rule.Position.Line)
	fmt.Printf("%s %s %q\n", property.Kind, property.Name, property.Text)

	report := must(invariants.Check(context.Background(), spec, invariants.Options{}))
	run, claim, err := report.Instances[0].Property("low").Trace.Run()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(claim.Name, "is", report.Verdict, "after", len(run.Steps), "steps")
	fmt.Println("node", run.Steps[0].Node, "starts with", run.Steps[0].Rule.Name, run.Causes(), run.Loops())

	graph := must(explore.Search(context.Background(), digits{}, explore.Options{}))
	defer graph.Close()
	fmt.Println(graph.States(), "states")
}
