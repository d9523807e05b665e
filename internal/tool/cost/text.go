package cost

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"

	"github.com/arrowcheck/arrowcheck/internal/base/text"
	"github.com/arrowcheck/arrowcheck/invariants"
)

// Text renders the report for a person: a table of the instances, and then what does not fit in one.
func (r *Report) Text() string {
	var out strings.Builder
	first := r.Instances[0]
	fmt.Fprintf(&out, "%s: messages for one request (%s -> %s), one request at a time\n\n", text.Printable(first.Spec), r.Request, r.Grant)
	r.writeTable(&out)
	r.writeSequence(&out)
	if first.Weighted != nil {
		first.writeWeighted(&out)
	}
	if remarks := r.remarks(); len(remarks) > 0 {
		out.WriteString("\n")
		for _, remark := range remarks {
			out.WriteString(text.Printable(remark) + "\n")
		}
	}
	return out.String()
}

func cell(figure *Figure) string {
	if figure == nil {
		return "-"
	}
	return figure.String()
}

func (r *Report) writeTable(out *strings.Builder) {
	rows := [][]string{{"nodes", "states", "symmetry", "min", "max", "mean", "amortized", "delay", "tree"}}
	for _, i := range r.Instances {
		rows = append(rows, []string{
			strconv.Itoa(i.Nodes), humanize.Comma(int64(i.States)), humanize.BigComma(i.Symmetry), cell(i.Messages.Min),
			cell(i.Messages.Max), cell(i.Messages.Mean), cell(i.Messages.Amortized), cell(i.Delay), i.Tree,
		})
	}
	last := r.Instances[len(r.Instances)-1]
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		if last.Tree == "" || last.Weighted != nil {
			row = row[:len(row)-1]
		}
		_, _ = fmt.Fprintln(table, strings.Join(row, "\t")) // a Builder does not fail
	}
	_ = table.Flush()
}

// writeSequence shows the last instance with the greatest amortized cost. The JSON report has every instance's.
func (r *Report) writeSequence(out *strings.Builder) {
	var worst *Instance
	for _, i := range r.Instances {
		if i.Messages.Amortized != nil && (worst == nil || i.Messages.Amortized.compare(worst.Messages.Amortized) >= 0) {
			worst = i
		}
	}
	if worst != nil {
		fmt.Fprintf(out, "\nThese requesters attain the amortized %s on %s:\n", worst.Messages.Amortized, worst.title())
		worst.AmortizedSequence.write(out)
	}
}

func (i *Instance) title() string {
	if i.Tree == "" || i.Weighted != nil {
		return text.Count(i.Nodes, "node")
	}
	return "the tree " + i.Tree
}

func (s *Sequence) write(out *strings.Builder) {
	var lead, cycle, messages []string
	for _, request := range s.Lead {
		lead = append(lead, request.Node)
	}
	for _, request := range s.Cycle {
		cycle = append(cycle, request.Node)
		messages = append(messages, strconv.Itoa(request.Messages))
	}
	fmt.Fprintf(out, "  root      %s\n", s.Root)
	if len(lead) > 0 {
		fmt.Fprintf(out, "  first     %s\n", strings.Join(lead, ", "))
	}
	fmt.Fprintf(out, "  repeat    %s\n  messages  %s\n", strings.Join(cycle, ", "), strings.Join(messages, ", "))
}

func (i *Instance) writeWeighted(out *strings.Builder) {
	fmt.Fprintf(out, "\ntree     %s\nstretch  %s, between %s\n", i.Tree, i.Stretch, strings.Join(i.StretchPair, " and "))
	switch {
	case i.Pair != nil:
		fmt.Fprintf(out, "ratio    %s, when %s ask in turn\n", cell(i.Ratio), strings.Join(i.Pair, " and "))
	case i.RatioSequence != nil:
		fmt.Fprintf(out, "ratio    %s, with these requesters:\n", cell(i.Ratio))
		i.RatioSequence.write(out)
	default:
		out.WriteString("ratio    -\n")
	}
	if i.Finite != nil {
		fmt.Fprintf(out, "finite   %s%s\n", cell(i.FiniteRatio), i.finiteWitness())
	}
	verdict := map[invariants.Verdict]string{invariants.Holds: "holds", invariants.Violated: "is violated"}[i.BoundVerdict]
	fmt.Fprintf(out, "bound    (1 + stretch) / 2 = %s %s\n", i.Bound, cmp.Or(verdict, "is not decided"))
}

// finiteWitness says, as the end of a line, which requests attain the finite ratio.
func (i *Instance) finiteWitness() string {
	switch {
	case i.FiniteRatio == nil:
		return ""
	case i.FiniteSequence == nil:
		return ", which only the long run reaches"
	}
	var requesters []string
	for _, request := range i.FiniteSequence.Lead {
		requesters = append(requesters, request.Node)
	}
	return fmt.Sprintf(", when the object starts at %s and the requesters are %s", i.FiniteSequence.Root, strings.Join(requesters, ", "))
}

// remarks explains the missing figures, with one line for the instances and figures that share a reason.
func (r *Report) remarks() []string {
	var order []string
	titles := map[string][]string{}
	for _, i := range r.Instances {
		for _, remark := range i.remarks() {
			if titles[remark] == nil {
				order = append(order, remark)
			}
			titles[remark] = append(titles[remark], i.title())
		}
	}
	var lines []string
	for _, remark := range order {
		where := "On " + strings.Join(titles[remark], "; ")
		if len(r.Instances) > 1 && len(titles[remark]) == len(r.Instances) {
			where = "On every instance"
		}
		lines = append(lines, where+": "+remark+".")
	}
	if r.Stopped != "" {
		lines = append(lines, "The run stopped there.")
	}
	return slices.Concat(lines, r.Notes)
}

func (i *Instance) remarks() []string {
	var reasons, remarks []string
	names := map[string][]string{}
	for _, figure := range i.figures() {
		if reason := i.Reasons[figure.name]; reason != "" {
			if names[reason] == nil {
				reasons = append(reasons, reason)
			}
			names[reason] = append(names[reason], figure.name)
		}
	}
	for _, reason := range reasons {
		missing := strings.Join(names[reason], " or ")
		if names[reason][0] == "min" {
			missing = "costs"
		}
		remarks = append(remarks, "no "+missing+": "+reason)
	}
	if i.CutBy != "" && i.Messages.Min != nil {
		remarks = append(remarks, "min, max and delay are of the requests that stay within the bound "+i.CutBy)
	}
	return remarks
}
