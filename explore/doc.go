// Package explore searches any transition system breadth-first, on all cores. It knows no protocol and no property;
// to check a spec, use package invariants.
//
// A system packs each of its states into a key, which is a fixed number of words, and lists the successors of a key.
// Most systems embed Basic and write three methods, as the example of Search does.
//
// The search stores whole keys, so no state is ever missed. It numbers the states in the order of their discovery,
// which is the same for any number of workers.
package explore
