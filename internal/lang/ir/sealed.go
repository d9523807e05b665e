package ir

// Sealed holds a Spec that code outside this module cannot reach, so that the typed form stays free to change.
type Sealed struct{ spec *Spec }

// Seal hides a Spec.
func Seal(spec *Spec) *Sealed { return &Sealed{spec} }

// Unseal opens a value of a type that is defined as Sealed.
func Unseal[S ~struct{ spec *Spec }](sealed *S) *Spec { return Sealed(*sealed).spec }
