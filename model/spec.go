package model

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

// Spec is a protocol with its claims, free of errors. It never changes, so goroutines may share it.
type Spec ir.Sealed

// Property is a claim that a spec makes.
type Property struct {
	Name     string
	Kind     string // the word that declares it, such as "invariant" or "liveness"
	Text     string // the description in quotes, if it has one
	Position Position
}

// Rule is a kind of step that a node can take.
type Rule struct {
	Name     string
	Kind     string // "input", "action" or "receive"
	Role     string // empty if every node has the rule
	Position Position
}

// Constant is a name to which [Scope.Set] can give another value.
type Constant struct {
	Name     string
	Value    string // as the spec writes it
	Position Position
}

// Name returns the name that the spec's protocol line gives or, if it has none, that of its file.
func (s *Spec) Name() string { return ir.Unseal(s).Name }

// Properties lists the claims, inherited ones included, in the order of a report. It leaves out the built-in well_formed.
func (s *Spec) Properties() []Property {
	var list []Property
	for _, p := range ir.Unseal(s).Properties {
		list = append(list, Property{Name: p.Name, Kind: string(p.Kind), Text: p.Text, Position: positionOf(p.Span)})
	}
	return list
}

var ruleWords = [...]string{ir.Input: "input", ir.Action: "action", ir.Receive: "receive"}

// Rules lists the rules, inherited ones included.
func (s *Spec) Rules() []Rule {
	var list []Rule
	for _, r := range ir.Unseal(s).Rules {
		rule := Rule{Name: r.Name, Kind: ruleWords[r.Kind], Position: positionOf(r.Span)}
		if r.Role != nil {
			rule.Role = r.Role.Name
		}
		list = append(list, rule)
	}
	return list
}

// Constants lists the constants, each after those that it uses.
func (s *Spec) Constants() []Constant {
	var list []Constant
	for _, c := range ir.Unseal(s).Consts {
		list = append(list, Constant{Name: c.Name, Value: c.Value.Span.Text(), Position: positionOf(c.Span)})
	}
	return list
}
