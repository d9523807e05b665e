// Package packed is the fast form of a transition system: what a rule does is interpreted once, and then looked up.
//
// A state is a Vector of small numbers, each of which stands for an interned value:
//
//   - A local is the variables of one node, and whether it is down.
//   - A cell is one part of a global variable, or of a node that has too many states to be interned whole.
//   - An item is a message in transit, or something else of which a state has any number.
//
// A lesson lists what a node can do with one local, alone or with one message, as cases. Where that depends on cells
// too, the lesson holds a fork: a decision tree over just those cells that the rule was seen to read.
//
// The tables grow only through the one Worker that learns, while no other runs. The others note a miss and give up.
// The order of learning alone decides all numbers, so they do not depend on how many workers there are.
//
// Package machine is the plain twin of all this, and the tests hold each step to it.
package packed
