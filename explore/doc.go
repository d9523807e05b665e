// Package explore searches transition systems. It knows no protocol and no property.
//
// Search is exhaustive and breadth-first. It takes a chunk of states at a time: workers expand batches of it, then
// insert the successors into the visited set shard by shard, without locks, then number the new ones in the order
// of their discovery. The result is therefore the same for any number of workers. The visited set holds whole keys,
// so no state is ever missed. A Graph that keeps its edges can then be asked about its components.
//
// The package serves package invariants, which is the one to use for checking a spec.
package explore
