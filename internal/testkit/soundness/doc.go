// Package soundness has only tests. They hold the engine against known answers, against the reference checker, and
// against itself under changes that must not change a verdict.
//
// A long campaign takes a first seed and a count. It prints each spec that fails, shrunk:
//
//	go test ./internal/testkit/soundness -run Campaign -v -timeout 0 -seed 1 -specs 100000 -states 250
//
// The flag -states raises the size up to which the reference checker takes part, in the known answers too.
package soundness
