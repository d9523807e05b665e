package invariants

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/internal/claim"
	"github.com/arrowcheck/arrowcheck/internal/engine"
	"github.com/arrowcheck/arrowcheck/internal/engine/lemmas"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/lang/resolve"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
	"github.com/arrowcheck/arrowcheck/internal/system/topology"
	"github.com/arrowcheck/arrowcheck/model"
)

// Inference is what Prove found with Infer.
type Inference struct {
	// Declarations are the invariants and the proof to add to the spec. There are none if the search gave up.
	Declarations []string `json:"declarations"`
}

const (
	// sampledBeyond is how many sizes past those of the proof are sampled, and searched for a violation.
	sampledBeyond = 2

	// falsityStates limits each search for a violation of the claims, unless the run has a budget of its own.
	falsityStates = 200_000

	// largerDeadEnds limits each search on the one size more on which the lemmas are tried.
	largerDeadEnds = 20_000

	// mostMessagesPerNode is how far the cap on messages is raised unasked.
	mostMessagesPerNode = 4

	longestDeclaration = 120 // in characters, before it is broken into lines
)

// inference is one run of Prove with Infer.
type inference struct {
	spec    *ir.Spec
	options ProofOptions // as they were given, but for Infer
	bounded ProofOptions // the same on the sizes on which lemmas are sought
	run     *proofRun    // it is never started
	proof   *ir.Property
}

func infer(ctx context.Context, spec *ir.Spec, options ProofOptions) (*Report, error) {
	in, err := newInference(spec, options)
	if err != nil {
		return nil, err
	}
	if report, err := in.violation(ctx); report != nil || err != nil {
		return report, err
	}
	if err := in.coverEnoughMessages(ctx); err != nil {
		return nil, err
	}
	found, err := lemmas.Infer(ctx, in.problem())
	if err != nil {
		return in.gaveUp(err.Error()), nil
	}
	return in.proveAgain(ctx, found)
}

func newInference(spec *ir.Spec, options ProofOptions) (*inference, error) {
	options.Infer = false
	bounded := options
	if options.AllSizes {
		if _, err := options.proverForAllSizes(spec, nil); err != nil {
			return nil, err
		}
		bounded.AllSizes = false
		bounded.SMTDir = ""
	}
	if options.Minimize {
		return nil, errors.New("--infer keeps no lemma that it can do without; leave out --minimize")
	}
	const needsOne = "--infer needs --property with the invariants to prove, or with one proof"
	if len(options.Properties) == 0 {
		return nil, errors.New(needsOne)
	}
	run, err := newProofRun(spec, bounded)
	if err != nil {
		return nil, err
	}
	if len(run.proofs) != 1 || len(run.proofs[0].Claims) == 0 {
		return nil, errors.New(needsOne)
	}
	return &inference{spec, options, bounded, run, run.proofs[0]}, nil
}

func (in *inference) jobOn(config machine.Config) engine.Job {
	t := in.run.tasks[len(in.run.tasks)-1]
	t.config = config
	return in.run.job(t, in.options.workers())
}

// coverEnoughMessages raises the cap on messages to the most that a reachable state has, unless the caller set it.
func (in *inference) coverEnoughMessages(ctx context.Context) error {
	if in.options.MaxMessages != 0 {
		return nil
	}
	most := 0
	for _, t := range in.run.tasks {
		job := in.jobOn(t.config).About()
		job.MaxStates = cmp.Or(job.MaxStates, falsityStates)
		nodes := t.config.Graph.Size()
		survey, err := in.run.prover.Reachable.Survey(ctx, job, nil, mostMessagesPerNode*nodes)
		if err != nil {
			return err
		}
		if nodes < survey.MostMessages && survey.MostMessages <= mostMessagesPerNode*nodes {
			most = max(most, survey.MostMessages)
		}
	}
	in.bounded.MaxMessages = most
	in.run.prover.MaxMessages = most
	return nil
}

// sizes returns the least and the most nodes of the instances on which lemmas are sought.
func (in *inference) sizes() (least, most int) {
	tasks := in.run.tasks
	return tasks[0].config.Graph.Size(), tasks[len(tasks)-1].config.Graph.Size()
}

// choseInstances reports whether the instances are just those that the caller named, or the only one there is.
func (in *inference) choseInstances() bool {
	o := in.options
	return o.MinNodes != 0 || o.MaxNodes != 0 || o.Tree != "" || o.Root != "" || in.spec.SizedByRoles
}

func (in *inference) problem() lemmas.Problem {
	problem := lemmas.Problem{Proof: in.proof, Prover: in.run.prover}
	for _, t := range in.run.tasks {
		problem.Jobs = append(problem.Jobs, in.jobOn(t.config))
		problem.Sampled = append(problem.Sampled, t.config)
	}
	_, most := in.sizes()
	for nodes := most + 1; nodes <= min(most+sampledBeyond, topology.MaxNodes) && !in.choseInstances(); nodes++ {
		larger, _ := instancesToRefuteOn(in.options.Scope, in.spec, in.run.proofs, nodes) // the spec need not allow the size
		problem.Sampled = append(problem.Sampled, larger...)
		for _, config := range larger {
			job := in.jobOn(config)
			job.MaxStates = cmp.Or(job.MaxStates, largerDeadEnds)
			if nodes == most+1 {
				problem.Larger = append(problem.Larger, job)
			}
		}
	}
	return problem
}

func (in *inference) gaveUp(reason string) *Report {
	report := in.run.report
	report.Stopped = reason
	report.Specs[0].Inference = &Inference{Declarations: []string{}}
	report.settle()
	return report
}

// proveAgain adds the lemmas to the spec's text, reads that, and proves it as any other.
func (in *inference) proveAgain(ctx context.Context, found []string) (*Report, error) {
	name, declarations := in.declare(found)
	files := slices.Clone(in.spec.Files)
	own := *files[0]
	own.Text += "\n" + strings.Join(declarations, "\n") + "\n"
	files[0] = &own
	repaired, err := resolve.FromFiles(files)
	if err != nil {
		return in.gaveUp("the lemmas that were found cannot be added to the spec: " + err.Error()), nil //nolint:nilerr // giving up is a verdict
	}
	prove := func(options ProofOptions) (*Report, error) {
		options.Properties = []string{name}
		options.Given = nil
		report, err := Prove(ctx, (*model.Spec)(ir.Seal(repaired)), options)
		if err == nil {
			report.Specs[0].Inference = &Inference{declarations}
		}
		return report, err
	}
	var notForAll string
	if in.options.AllSizes {
		report, err := prove(in.options)
		if err != nil || report.Property(name).Verdict == Holds {
			return report, err
		}
		if refuted, err := in.refutation(ctx, report); refuted != nil || err != nil {
			return refuted, err
		}
		// A lemma that fails on a larger size says nothing against the claims.
		notForAll = "the lemmas are not proved for all sizes: " + report.Property(name).Reason
	}
	report, err := prove(in.bounded)
	if err != nil {
		return nil, err
	}
	if proof := report.Property(name); proof.Verdict != Holds {
		return in.gaveUp(fmt.Sprintf("%s could not be proved again: %s", text.Count(len(found), "lemma"), proof.Reason)), nil
	}
	if raised := in.bounded.MaxMessages; raised != in.options.MaxMessages {
		report.Specs[0].Notes = append(report.Specs[0].Notes, fmt.Sprintf("to prove it again, pass --max-messages %d", raised))
	}
	report.Stopped = notForAll
	report.settle()
	return report, nil
}

// declare writes the lemmas and their proof, under names that the spec does not have.
func (in *inference) declare(found []string) (proofName string, declarations []string) {
	stem := in.proof.Claims[0].Name
	taken := claim.Names(in.spec.Properties)
	for _, bound := range in.spec.Bounds {
		taken = append(taken, bound.Name)
	}
	for _, initially := range in.spec.Initially {
		taken = append(taken, initially.Name)
	}
	unused := func(name string) string {
		for slices.Contains(taken, name) {
			name += "_"
		}
		return name
	}
	var claims []string
	for i, lemma := range found {
		claims = append(claims, unused(fmt.Sprintf("%s_%d", stem, i+1)))
		declarations = append(declarations, inLines("invariant "+claims[i]+":", lemma))
	}
	proofName = unused(stem + "_proof")
	proof := fmt.Sprintf("proof %s: %s", proofName, strings.Join(append(claims, claim.Names(in.proof.Claims)...), ", "))
	if len(in.proof.Given) > 0 {
		proof += " given " + strings.Join(claim.Names(in.proof.Given), ", ")
	}
	return proofName, append(declarations, proof)
}

// inLines breaks a long declaration after its name, and then after the signs between summands.
func inLines(head, body string) string {
	if len(head)+1+len(body) <= longestDeclaration {
		return head + " " + body
	}
	const indent = "  "
	lines := []string{head, indent}
	for piece := range strings.SplitAfterSeq(strings.NewReplacer(") + ", ") +\n", ") == ", ") ==\n").Replace(body), "\n") {
		piece = strings.ReplaceAll(piece, "\n", " ")
		last := len(lines) - 1
		if lines[last] != indent && len(lines[last])+len(piece) > longestDeclaration {
			lines[last] = strings.TrimRight(lines[last], " ")
			lines = append(lines, indent+indent)
		}
		lines[len(lines)-1] += piece
	}
	return strings.Join(lines, "\n")
}
