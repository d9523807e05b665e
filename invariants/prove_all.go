package invariants

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"unicode"

	"github.com/arrowcheck/arrowcheck/internal/base/outfile"
	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/engine/explicit"
	"github.com/arrowcheck/arrowcheck/internal/engine/induction"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded"
	"github.com/arrowcheck/arrowcheck/internal/engine/unbounded/smt"
	"github.com/arrowcheck/arrowcheck/internal/lang/asymmetry"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/plan"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/model"
)

// mostNodesOfAllTrees is the largest size at which a counterexample is sought on every tree, and not on two shapes.
const mostNodesOfAllTrees = 4

// mostMessagesToRefuteWith is the cap of the last search for a counterexample. The first has one for each node.
const mostMessagesToRefuteWith = 16

// proveForAllSizes is Prove with AllSizes. Its report has one instance, the smallest, which stands for all.
func proveForAllSizes(ctx context.Context, spec *ir.Spec, options ProofOptions) (*Report, error) {
	if runtime.GOOS == "js" { // this also keeps the translator out of the playground's download
		return nil, errors.New("a proof for every size needs a solver, which a browser cannot start")
	}
	proofs, err := options.proofsOf(spec)
	if err != nil {
		return nil, err
	}
	prover, err := options.proverForAllSizes(spec, proofs)
	if err != nil {
		return nil, err
	}
	smallest, err := prover.Instances(spec.MinNodes)
	if err != nil {
		return nil, err
	}
	s := newSweep(commandProve, prover, options.Options)
	instance := s.add(smallest[0], 0)
	instance.AllSizes = true
	instance.Tree = ""
	instance.Roots = nil
	result := s.report.newSpecResult(spec, proofs, smallest[:1])
	result.Parts = nil
	if spec.Topology == ir.Ring && asymmetry.Symmetry(spec, proofs).None {
		result.Notes = []string{"the nodes stand around the ring in the order of their numbers, and no other order is covered"}
	}
	s.report.Specs = []SpecResult{result}
	return s.run(ctx)
}

func (o *ProofOptions) proverForAllSizes(spec *ir.Spec, proofs []*ir.Property) (unbounded.Engine, error) {
	if err := o.validateAllSizes(spec); err != nil {
		return unbounded.Engine{}, err
	}
	solvers, err := smt.Installed()
	if err != nil {
		return unbounded.Engine{}, err
	}
	prover := unbounded.Engine{
		Solvers:     solvers,
		Refuter:     induction.Engine{Reachable: explicit.Engine{}},
		LastRefuter: induction.Engine{Reachable: explicit.Engine{}, MaxMessages: mostMessagesToRefuteWith},
		Instances:   func(nodes int) ([]machine.Config, error) { return instancesToRefuteOn(o.Scope, spec, proofs, nodes) },
	}
	if o.SMTDir == "" {
		return prover, nil
	}
	prover.Save = querySaver(o.SMTDir)
	return prover, outfile.MakeDir(o.SMTDir)
}

func (o *ProofOptions) validateAllSizes(spec *ir.Spec) error {
	switch {
	case o.MinNodes != 0 || o.MaxNodes != 0:
		return errors.New("a proof is for all sizes or for some, not both")
	case o.Tree != "" && o.Tree != "all" || o.Root != "":
		return errors.New("a proof for all sizes covers every tree and every root; leave out --tree and --root")
	case o.MaxMessages != 0:
		return errors.New("a proof for all sizes covers any number of messages; leave out --max-messages")
	case o.Minimize:
		return errors.New("--minimize needs a range of sizes, not --nodes all")
	case spec.SizedByRoles:
		return fmt.Errorf("%s: the counts of the roles do not use N, so %s has only one size; write one as in `role %s[N - 1]`",
			spec.Roles[0].Span, specName(spec), spec.Roles[len(spec.Roles)-1].Name)
	}
	return nil
}

// instancesToRefuteOn lists some instances of one size: all while they are few, and then those most likely to differ.
func instancesToRefuteOn(scope model.Scope, spec *ir.Spec, proofs []*ir.Property, nodes int) ([]machine.Config, error) {
	scope.MinNodes = nodes
	scopes := []model.Scope{scope}
	rest := asymmetry.Symmetry(spec, proofs)
	initial := asymmetry.InitialValues(spec)
	switch {
	case spec.Topology == ir.Tree && nodes > mostNodesOfAllTrees:
		scopes = append(scopes, scope)
		scopes[0].Tree = "path"
		scopes[1].Tree = "star"
	case spec.Topology != ir.Tree && nodes > 1 && (rest.None || initial.None || len(spec.Roles) > 1):
		first, _, err := plan.Instances(scope, spec, proofs)
		if err != nil || !rest.FixesRoot && !initial.FixesRoot {
			return first, err
		}
		last := first[0]
		last.Roots = []int{nodes - 1}
		return append(first, last), nil
	}
	var configs []machine.Config
	for _, one := range scopes {
		more, _, err := plan.Instances(one, spec, proofs)
		if err != nil {
			return nil, err
		}
		configs = append(configs, more...)
	}
	return configs, nil
}

// longestQueryName keeps a file's name within the limit of every file system, in characters.
const longestQueryName = 56

// querySaver numbers the files, since the queries of one cell have one name.
func querySaver(dir string) func(unbounded.Query) error {
	saved := 0
	return func(query unbounded.Query) error {
		saved++
		words := strings.FieldsFunc(query.Name, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		name := fmt.Sprintf("%03d-%.*s.smt2", saved, longestQueryName, strings.Join(words, "-"))
		return outfile.Write(filepath.Join(dir, name), func(w io.Writer) error {
			_, err := io.WriteString(w, query.Script)
			return err
		})
	}
}

// allSizesScope keeps a violation on one size from reading as one on all.
func (i *InstanceResult) allSizesScope() string {
	var sizes []int
	for _, property := range i.Properties {
		if property.Verdict == Violated && property.Trace != nil {
			sizes = union(sizes, []int{len(property.Trace.Instance.Nodes)})
		}
	}
	if len(sizes) == 0 {
		return "all sizes"
	}
	var words []string
	for _, size := range sizes {
		words = append(words, text.Count(size, "node"))
	}
	return "on " + strings.Join(words, " and on ") + ", in a proof for all sizes"
}

// Sizes says how many nodes the instance has, as in "3" or "2 or more".
func (i *InstanceResult) Sizes() string {
	if i.AllSizes {
		return strconv.Itoa(i.Nodes) + " or more"
	}
	return strconv.Itoa(i.Nodes)
}
