// Package statespace is the exhaustive search of a transition system whose states are packed into words.
// It knows no protocol and no property. Package explore is its face for other modules.
//
// Search is breadth-first, and takes a chunk of states at a time, in three phases:
//
//  1. Workers expand the chunk, a batch each, and sort the successors by shard of the visited set.
//  2. Workers insert the successors into the visited set, a shard each, so that they need no locks.
//  3. Workers number the new states in the order of their discovery, and store them and the edges.
//
// The result is therefore the same for any number of workers. The visited set holds whole keys, so no state is missed.
//
// Given a folder, a search also writes what it finds to a journal there. A later search can go on from that
// (resume.go), and one that outgrows its memory keeps its states nowhere else (spill.go).
package statespace
