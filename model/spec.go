package model

import "github.com/arrowcheck/arrowcheck/internal/ir"

// Spec is a protocol with its claims, free of errors. It never changes, so goroutines may share it.
type Spec struct {
	program *ir.Spec
}

// Name returns the name that the spec's protocol line gives or, if it has none, that of its file.
func (s *Spec) Name() string { return s.program.Name }

// Program returns the spec's typed form. It is for this module's own packages: the result may change in any release.
func (s *Spec) Program() *ir.Spec { return s.program }
