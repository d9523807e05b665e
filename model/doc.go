// Package model reads specs of message-passing protocols.
//
// A spec is one I/O automaton that each of N nodes runs, with the claims made about it; docs/language.md describes
// the language. [Load] reads a bundled spec or a file, and [Parse] one that is in memory:
//
//	spec, err := model.Load("my-protocol.ioa")
//
// Reading has three layers. The text is parsed, with recovery after an error. Inherited declarations are merged in.
// Then names and types are checked, along with two rules that the checker's speed rests on: a rule sees only its own
// node, and ghosts never steer the protocol. A [Spec] that comes back has passed all of them, whatever the number of nodes.
package model
