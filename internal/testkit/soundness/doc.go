// Package soundness has only tests. They hold the engine against known answers, against the reference checker, and
// against itself under changes that must not change a verdict.
//
// A long campaign takes a language (core, faults or structure) and a number of specs to compare. It prints the
// first spec that fails, shrunk:
//
//	go test ./internal/testkit/soundness -run Campaign -v -timeout 0 -language faults -specs 100000 -states 100
//
// The flag -states raises the size up to which the reference checker takes part, in the known answers too.
// With -least, a campaign takes only the larger specs, on which the engine widens its states and uses its workers:
//
//	go test ./internal/testkit/soundness -run Campaign -v -timeout 0 -specs 500 -least 1000 -states 5000
package soundness
