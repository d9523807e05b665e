// The types of what internal/ui/page writes into the page. This file holds no code.

/**
 * @typedef {object} Doc
 * @property {string} title
 * @property {string} setting The spec and the instance.
 * @property {string[]} nodes Their names. Everywhere else a node is its place in this list.
 * @property {number} root
 * @property {boolean} tree
 * @property {[number, number][]} edges Of a tree or a ring.
 * @property {Source[]} rules
 * @property {Claim[]} claims
 * @property {Layer[]} layers
 * @property {Cell[]} cells Each distinct value, once.
 * @property {number[][]} rows Each distinct list of cells, once. It has a cell for each node, or just one.
 * @property {Flight[]} flights In the order of their sending.
 * @property {State[]} states State K is the one after step K.
 * @property {Ending} [ending]
 * @property {number} [loop] The state that the last step returns to, or the last state if the execution stops.
 */

/** @typedef {{name: string, place: string, text: string}} Source */

/** @typedef {Source & {kind: "invariant" | "step", untracked?: boolean}} Claim An untracked one reads a ghost that is not kept. */

/**
 * @typedef {object} Layer A variable or a def.
 * @property {string} name
 * @property {"var" | "ghost" | "def"} origin
 * @property {"node" | "nodes" | "graph" | "bool" | "enum" | "int" | "other"} form
 * @property {boolean} [global] It belongs to no one node.
 * @property {string[]} [values] Of an enum.
 * @property {string} source
 */

/** @typedef {{text: string, to?: number[]}} Cell A value, and the nodes that it points to. */

/** @typedef {{label: string, from: number, to: number, sent: number}} Flight A message, and the step that sent it. */

/**
 * @typedef {object} State
 * @property {Step} [step] The step that leads here.
 * @property {number[]} rows For each layer.
 * @property {number[]} flights Those in transit, oldest first.
 * @property {Failure[]} [broken]
 */

/**
 * @typedef {object} Step
 * @property {number} node
 * @property {"input" | "action" | "receive" | "lose" | "duplicate"} kind
 * @property {string} name The rule with its arguments.
 * @property {number} [rule]
 * @property {string} [in] The message in words.
 * @property {number} [took] The message's flight.
 * @property {string[]} [bindings]
 * @property {string[]} [effects]
 * @property {boolean} [faults]
 */

/** @typedef {{claim: number, since: number, unknown?: boolean, reason?: Reason}} Failure */

/** @typedef {{lines: string[], state: number, nodes: number[], flights: number[]}} Reason */

/** @typedef {{kind: "counterexample" | "witness" | "induction", property: Source, says: string, reason: Reason}} Ending */

/**
 * @typedef {object} View What the reader has chosen to see.
 * @property {Doc} doc
 * @property {number} at The state.
 * @property {Set<number>} shown The layers that are switched on.
 * @property {number} [claim] The claim that was clicked.
 * @property {Reason} [reason] The one whose witnesses are lit.
 */

export {};
