package claim

import (
	"bytes"
	"errors"
	"slices"

	"github.com/arrowcheck/arrowcheck/internal/base/ltl"
	"github.com/arrowcheck/arrowcheck/internal/claim/temporal"
	"github.com/arrowcheck/arrowcheck/internal/lang/ir"
	"github.com/arrowcheck/arrowcheck/internal/system/execution"
)

// formulaProbe follows a temporal property. No formula can count steps, so it skips those that change no atom.
type formulaProbe struct {
	idleProbe
	err    error // why the property cannot be followed
	reader *temporal.Reader

	violations []*follower
	premises   []*follower        // those that take a whole execution to decide
	conditions []temporal.Premise // the others
	wasTrue    map[*ir.Expr]bool  // by the premises' keys
}

// follower follows one scenario.
type follower struct {
	temporal.Scenario
	watch   *ltl.Watch
	lap     []ltl.Letter // from the lap's first state to the latest; empty before the first state of all
	next    ltl.Letter
	ifStops bool // the scenario is true if the execution stops in the latest state
}

func watchTemporal(m *Monitor, property *ir.Property) probe {
	p := &formulaProbe{wasTrue: map[*ir.Expr]bool{}}
	p.err = p.compile(m, property)
	return p
}

func (p *formulaProbe) compile(m *Monitor, property *ir.Property) error {
	formula, err := temporal.WriteOut(m.ev, property.Formula)
	if err != nil {
		return err
	}
	p.reader = formula.NewReader(m.ev)
	violations, err := formula.Violations()
	if err != nil {
		return err
	}
	if p.violations, err = followersOf(violations); err != nil {
		return err
	}
	var premises []temporal.Scenario
	for _, premise := range formula.Premises() {
		if premise.IsCondition() {
			p.conditions = append(p.conditions, premise)
		} else {
			premises = append(premises, premise.Scenario())
		}
	}
	p.premises, err = followersOf(premises)
	return err
}

func followersOf(scenarios []temporal.Scenario) ([]*follower, error) {
	var followers []*follower
	for _, scenario := range scenarios {
		watch, err := ltl.NewWatch(scenario.Formula)
		if err != nil {
			return nil, err
		}
		followers = append(followers, &follower{Scenario: scenario, watch: watch, next: ltl.NewLetter(len(scenario.Atoms))})
	}
	return followers, nil
}

func (p *formulaProbe) begin(*Monitor) *Ending {
	if p.err != nil {
		return &Ending{Unknown: p.err.Error()}
	}
	for _, f := range slices.Concat(p.violations, p.premises) {
		f.watch.Reset()
		f.lap = nil
	}
	return nil
}

func (p *formulaProbe) state(m *Monitor) *Ending {
	letter, _, fault := p.reader.Read()
	if fault != nil {
		return m.endingOf(false, fault)
	}
	for _, followers := range [][]*follower{p.violations, p.premises} {
		for _, f := range followers {
			if err := f.read(letter); err != nil {
				return &Ending{Unknown: err.Error(), TooLarge: true}
			}
		}
	}
	for _, premise := range p.conditions {
		if letter.Has(premise.Atom) && (premise.Anytime || m.steps == 0) {
			p.wasTrue[premise.Key()] = true
		}
	}
	p.notePremisesThat(func(f *follower) bool { return f.watch.Certain() })
	return nil
}

func (f *follower) read(whole ltl.Letter) error {
	f.Letter(whole, f.next)
	if len(f.lap) > 0 && bytes.Equal(f.next, f.lap[len(f.lap)-1]) {
		return nil
	}
	f.lap = append(f.lap, slices.Clone(f.next))
	if err := f.watch.Read(f.next); err != nil {
		return err
	}
	f.ifStops = f.watch.TrueIfRepeated([]ltl.Letter{f.next})
	return nil
}

func (f *follower) isTrue(how future) bool {
	if how == stops {
		return f.ifStops
	}
	return f.watch.TrueIfRepeated(f.lap)
}

func (p *formulaProbe) startLap() {
	for _, f := range slices.Concat(p.violations, p.premises) {
		f.lap = f.lap[max(0, len(f.lap)-1):]
	}
}

func (p *formulaProbe) wouldShow(how future) bool {
	isTrue := func(f *follower) bool { return f.isTrue(how) }
	isNews := func(f *follower) bool { return !p.wasTrue[&f.Site.Key] && f.isTrue(how) }
	return slices.ContainsFunc(p.violations, isTrue) || slices.ContainsFunc(p.premises, isNews)
}

func (p *formulaProbe) conclude(how future) (violated bool) {
	isTrue := func(f *follower) bool { return f.isTrue(how) }
	p.notePremisesThat(isTrue)
	return slices.ContainsFunc(p.violations, isTrue)
}

func (p *formulaProbe) notePremisesThat(areTrue func(*follower) bool) {
	for _, f := range p.premises {
		if key := &f.Site.Key; !p.wasTrue[key] && areTrue(f) {
			p.wasTrue[key] = true
		}
	}
}

func (p *formulaProbe) notePremises(seen map[*ir.Expr]bool) {
	for key := range p.wasTrue {
		seen[key] = true
	}
}

// End says that the execution was cut off. A temporal property that it has made false for good does not pass, though
// only an execution that loops or stops could show the violation.
func (m *Monitor) End() {
	m.ask(func(p probe) *Ending {
		if formula, isFormula := p.(*formulaProbe); !isFormula || !formula.isFalseForGood() {
			return nil
		}
		return &Ending{Unknown: "a walk makes it false whatever follows, but came to no fair loop or stop that would show it; use check"}
	})
}

func (p *formulaProbe) isFalseForGood() bool {
	return slices.ContainsFunc(p.violations, func(f *follower) bool { return f.watch.Certain() })
}

// FalseForGood reports whether steps that are no whole and fair execution, and so nothing for Decide, make a temporal
// property false whatever follows. That is a violation only if they can go on fairly. Its error says why it cannot tell.
func FalseForGood(e *execution.Execution, property *ir.Property) (bool, error) {
	if property.Kind != ir.Temporal {
		return false, nil
	}
	if flaw, err := Flaw(e); err != nil || flaw == "" {
		return false, err
	}
	m := NewMonitor(e.Machine, []*ir.Property{property})
	formula := m.watched[0].probe.(*formulaProbe)
	ending := formula.begin(m)
	for k := 0; k <= len(e.Steps) && ending == nil; k++ {
		m.ev.SetState(e.State(k))
		ending = formula.state(m)
	}
	if ending != nil && !ending.Violated() {
		return false, errors.New(ending.Unknown)
	}
	return ending != nil || formula.isFalseForGood(), nil
}
