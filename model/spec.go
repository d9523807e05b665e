package model

import "github.com/arrowcheck/arrowcheck/internal/lang/ir"

// Spec is a protocol with its claims, free of errors. It never changes, so goroutines may share it.
type Spec ir.Sealed

// Name returns the name that the spec's protocol line gives or, if it has none, that of its file.
func (s *Spec) Name() string { return ir.Unseal(s).Name }
