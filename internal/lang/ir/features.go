package ir

import "fmt"

// Feature is a construct to which not every command can give a meaning. Its value names it in a sentence.
type Feature string

// The features.
const (
	SeparateChannel    Feature = "a separate `channel`"
	SetChannel         Feature = "a `set` channel"
	LossyChannel       Feature = "a `lossy` channel"
	DuplicatingChannel Feature = "a `duplicating` channel"
	BoundedChannel     Feature = "a channel with a `capacity`"
	Discarding         Feature = "`discard`"
	Crashing           Feature = "`crashes`"
	Restarting         Feature = "`restart`"
	DeclaredFairness   Feature = "a `fairness` line"
	InitBlock          Feature = "`init`"
	InitialCondition   Feature = "`initially`"
	Roles              Feature = "roles"
	GlobalVariable     Feature = "a global variable" // one that is no ghost
	GlobalGhost        Feature = "a global ghost"
	Events             Feature = "events"
)

// Features lists every feature.
func Features() []Feature {
	return []Feature{
		SeparateChannel, SetChannel, LossyChannel, DuplicatingChannel, BoundedChannel, Discarding, Crashing, Restarting,
		DeclaredFairness, InitBlock, InitialCondition, Roles, GlobalVariable, GlobalGhost, Events,
	}
}

// Use is the declaration with which a spec first uses a feature.
type Use struct {
	Feature Feature
	Span    Span
}

// Use finds the first use of any of the features.
func (s *Spec) Use(features ...Feature) (Use, bool) {
	for _, use := range s.Uses {
		for _, feature := range features {
			if use.Feature == feature {
				return use, true
			}
		}
	}
	return Use{}, false
}

// Refuse returns an error that names the line, if the spec uses one of the features. Who is the subject of the
// sentence, such as "cost".
func (s *Spec) Refuse(who string, features ...Feature) error {
	use, found := s.Use(features...)
	if !found {
		return nil
	}
	return fmt.Errorf("%s: %s cannot take a spec with %s", use.Span, who, use.Feature)
}
