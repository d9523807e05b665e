package claim

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arrowcheck/arrowcheck/internal/claim/explain"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/machine"
)

// Starved is something that the end of an execution enables and never does.
type Starved struct {
	Move machine.Move
	Why  string // that is fair, as in "disabled after step 5"
}

// whyFair says why the execution may end as it does, what full channels do there, and which lines would rule it out.
func (x *explainer) whyFair(property *ir.Property) {
	// In a spec that says nothing of faults or fairness, inputs are the users' whims, and are not worth a word.
	withInputs := property.Kind == ir.Temporal || len(x.Machine.Spec.Uses) > 0
	r := x.newRound(func(move machine.Move) bool { return move.Internal() || withInputs && move.Kind == machine.ByRule })
	if x.Loops() {
		x.whyLoop(r)
	} else {
		x.whyStop(r)
	}
	x.fullChannels(r)
	switch remedies := x.remedies(r); {
	case len(remedies) == 1:
		x.say("The line %s would rule this execution out.", remedies[0])
	case len(remedies) > 1:
		x.tell(explain.Supported("Each of these lines would rule this execution out", remedies))
	}
}

func (x *explainer) whyLoop(r round) {
	repeated := fmt.Sprintf("Steps %d to %d repeat for ever.", x.Loop+1, len(x.Steps))
	if len(r.taken) == 1 {
		repeated = fmt.Sprintf("Step %d repeats for ever.", len(x.Steps))
	}
	var excuses []string
	for _, duty := range passedOver(r.only(machine.Move.Owes), x.Machine.DutyOf) {
		why := "disabled " + explain.Moment(duty.firstDisabled)
		x.starved = append(x.starved, Starved{duty.move, why})
		excuses = append(excuses, x.Machine.FormatDuty(duty.move)+" is "+why)
	}
	unowed := x.unowed(r)
	switch {
	case len(excuses) == 0 && len(unowed) == 0:
		x.say("%s That is fair, because the loop takes every action and receive that it enables.", repeated)
	case len(excuses) == 0:
		x.say("%s That is fair, because the loop meets every duty that it enables.", repeated)
	case len(unowed) == 0:
		x.tell(explain.Supported(repeated+" That is fair, because nothing that is passed over stays enabled", excuses))
	default:
		x.tell(explain.Supported(repeated+" That is fair, because no duty that is passed over stays enabled", excuses))
	}
	if len(unowed) > 0 {
		x.tell(explain.Supported("No duty is owed to what else it never takes", unowed))
	}
}

func (x *explainer) whyStop(r round) {
	switch {
	case slices.ContainsFunc(r.enabled[0], machine.Move.Owes):
		x.say("The execution may stop here: all that has to be taken is receipts from a set, which change nothing.")
	case slices.ContainsFunc(r.enabled[0], machine.Move.Internal):
		x.say("The execution may stop here: no duty is enabled.")
	default:
		x.say("The execution may stop here: no action or receive is enabled, and no input has to be taken.")
	}
	if unowed := x.unowed(r.only(func(move machine.Move) bool { return !move.Owes() })); len(unowed) > 0 {
		x.tell(explain.Supported("No duty is owed to what is still enabled", unowed))
	}
	x.stranded(r)
}

// only returns the round with fewer of its enabled moves.
func (r round) only(wanted func(machine.Move) bool) round {
	all := r.enabled
	r.enabled = make([][]machine.Move, len(all))
	for i, moves := range all {
		r.enabled[i] = slices.DeleteFunc(slices.Clone(moves), func(move machine.Move) bool { return !wanted(move) })
	}
	return r
}

// unowed names the moves that a round enables and never takes, though it passes over no duty of theirs: they have
// none, or other moves meet it.
func (x *explainer) unowed(r round) []string {
	passedDuties := map[machine.Duty]bool{}
	for _, duty := range passedOver(r.only(machine.Move.Owes), x.Machine.DutyOf) {
		passedDuties[duty.key] = true
	}
	var phrases []string
	for _, group := range passedOver(r, x.exactName) {
		move := group.move
		duty, _ := x.Machine.DutyOf(move)
		var why string
		switch {
		case !move.Owes():
			why = "has no fairness"
		case passedDuties[duty]:
			continue
		case move.HasMessage():
			why = "shares its duty with a rule that does take the message"
		default:
			why = "shares its duty with other arguments, which are taken"
		}
		if x.Loops() && move.Owes() {
			x.starved = append(x.starved, Starved{move, why})
		}
		phrases = append(phrases, group.key+" "+why)
	}
	return phrases
}

// exactName names a move of a rule with all that tells it from another.
func (x *explainer) exactName(move machine.Move) (string, bool) {
	if move.Kind != machine.ByRule {
		return "", false
	}
	if move.HasMessage() {
		return fmt.Sprintf("the rule %s for %s", move.Rule.Name, x.Machine.FormatMessage(x.Machine.RealMessage(move.Message))), true
	}
	return x.Machine.FormatDuty(withDutyFor(move, allParams(move.Rule))), true
}

// withDutyFor returns the move as it would be if its rule had a duty for each value of some parameters.
func withDutyFor(move machine.Move, forEach []int) machine.Move {
	rule := *move.Rule
	rule.ForEach = forEach
	move.Rule = &rule
	return move
}

func allParams(rule *ir.Rule) []int {
	positions := make([]int, len(rule.Params))
	for i := range positions {
		positions[i] = i
	}
	return positions
}

// stranded names the messages that the last state leaves in transit.
func (x *explainer) stranded(r round) {
	var refused, unreachable []string
	for message := range x.Machine.Deliverable(x.Last()) {
		takes := func(move machine.Move) bool { return move.HasMessage() && move.Message.Equal(message) }
		if slices.ContainsFunc(r.enabled[0], takes) || x.Machine.ChannelOf(message).IsSet() {
			continue
		}
		x.Messages = append(x.Messages, message)
		if x.Last().Down.Has(message.To()) {
			unreachable = append(unreachable, x.Machine.FormatMessage(message))
		} else {
			refused = append(refused, x.Machine.FormatMessage(message))
		}
	}
	if len(refused) > 0 {
		x.tell(explain.Supported("Still in transit, since no rule accepts it", refused))
	}
	if len(unreachable) > 0 {
		x.tell(explain.Supported("Still in transit, since its receiver is down", unreachable))
	}
}

// fullChannels names the sends that full channels turn away in a round, each once.
func (x *explainer) fullChannels(r round) {
	var events []string
	told := map[string]bool{}
	note := func(what, when string) {
		if !told[what] {
			told[what] = true
			events = append(events, what+" "+when)
		}
	}
	for i := range r.enabled {
		state := r.first + i
		for move, fault := range x.runner.Candidates(x.State(state), machine.Move.Owes) {
			if fault != nil {
				continue // it has no arguments to try
			}
			for refused := range x.runner.Refusals(x.State(state), move) {
				note(x.Machine.FormatDuty(move)+" has no room for "+x.Machine.FormatMessage(refused), explain.Moment(state))
			}
		}
	}
	for i, step := range r.taken {
		for _, lost := range step.TurnedAway {
			note(x.Machine.FormatMessage(lost)+" is lost", fmt.Sprintf("in step %d", r.first+i+1))
		}
	}
	if len(events) > 0 {
		x.tell(explain.Supported("A full channel turns a send away", events))
	}
}

// fairnessLine is a line that a spec could have.
type fairnessLine struct {
	rule     *ir.Rule
	fairness ir.Fairness
	forEach  []int
}

func (l fairnessLine) String() string {
	line := fmt.Sprintf("fairness %s: %s", l.rule.Name, l.fairness)
	var params []string
	for _, position := range l.forEach {
		params = append(params, l.rule.Params[position].Name)
	}
	if len(params) > 0 {
		line += " for each " + strings.Join(params, ", ")
	}
	return "`" + line + "`"
}

// remedies gives, for each rule, the mildest fairness line under which a round would be unfair, if there is one.
func (x *explainer) remedies(r round) []string {
	var remedies []string
	for _, rule := range x.Machine.Spec.Rules {
		if !x.Loops() && rule.Fairness != ir.Unfair {
			continue // where an execution stops, such a rule is disabled or changes nothing
		}
		lines := strongerLines(rule)
		if at := slices.IndexFunc(lines, func(line fairnessLine) bool { return x.rulesOut(line, r) }); at >= 0 {
			remedies = append(remedies, lines[at].String())
		}
	}
	return remedies
}

// strongerLines lists lines that ask at least as much of a rule as its own does, the mildest first.
func strongerLines(rule *ir.Rule) []fairnessLine {
	splits := [][]int{rule.ForEach}
	if rule.Kind != ir.Receive {
		for position := range rule.Params {
			if !slices.Contains(rule.ForEach, position) {
				splits = append(splits, append(slices.Clip(rule.ForEach), position))
			}
		}
		splits = append(splits, allParams(rule))
	}
	var lines []fairnessLine
	for fairness := max(rule.Fairness, ir.Weak); fairness <= ir.Strong; fairness++ {
		for _, forEach := range splits {
			lines = append(lines, fairnessLine{rule, fairness, forEach})
		}
	}
	return lines
}

// rulesOut reports whether a fair round would be unfair under a line.
func (x *explainer) rulesOut(line fairnessLine, r round) bool {
	rule := line.rule
	strong := line.fairness == ir.Strong
	shares := func(move machine.Move) bool { return move.Rule == rule }
	if rule.Kind == ir.Receive {
		strong = strong || x.Machine.FairnessOf(rule.Message) == ir.Strong
		shares = func(move machine.Move) bool { return move.Rule.Message == rule.Message }
	}
	dutyOf := func(move machine.Move) (string, bool) {
		if move.Kind != machine.ByRule || !shares(move) {
			return "", false
		}
		return x.Machine.FormatDuty(withDutyFor(move, line.forEach)), true
	}
	owing := r.only(func(move machine.Move) bool { return move.Rule == rule || move.Owes() })
	return slices.ContainsFunc(passedOver(owing, dutyOf), func(duty passed[string]) bool {
		return strong || duty.firstDisabled == nowhere
	})
}
