// The types of what internal/ui/page writes into the page. This file holds no code.

/**
 * @typedef {object} Doc
 * @property {string} title
 * @property {string} about The protocol's name and its title.
 * @property {string} setting The spec's file and the instance.
 * @property {string[]} nodes Their names. Everywhere else a node is its place in this list.
 * @property {{name: string, nodes: number[]}[]} [roles]
 * @property {number} root
 * @property {boolean} tree
 * @property {[number, number][]} edges Of a tree or a ring.
 * @property {Source[]} rules
 * @property {Kind[]} kinds
 * @property {Claim[]} claims
 * @property {Layer[]} layers
 * @property {Cell[]} cells Each distinct value, once.
 * @property {number[][]} rows Each distinct list of cells, once. It has a cell for each node, or just one.
 * @property {Flight[]} flights In the order of their sending.
 * @property {State[]} states State K is the one after step K.
 * @property {Operation[]} [history] In the order in which they start.
 * @property {{node: number, label: string}[]} [allowed] What the service would take from the node whose event it refuses.
 * @property {Ending} [ending]
 * @property {number} [loop] The state that the last step returns to, or the last state if the execution stops.
 */

/** @typedef {{name: string, place: string, text: string}} Source */

/**
 * @typedef {object} Kind A kind of message, for the legend.
 * @property {string} label The kind with the names of its fields.
 * @property {string} source
 * @property {string} [channel] In words, if the spec has more than a plain network.
 */

/**
 * @typedef {Source & {kind: "invariant" | "step" | "implements", untracked?: boolean}} Claim
 * An untracked one reads a ghost that is not kept.
 */

/**
 * @typedef {object} Layer A variable or a def.
 * @property {string} name
 * @property {"var" | "ghost" | "def"} origin
 * @property {"node" | "nodes" | "graph" | "bool" | "enum" | "int" | "other"} form
 * @property {boolean} [global] It belongs to no one node.
 * @property {string} [role] Only the nodes of this role have it.
 * @property {string[]} [values] Of an enum.
 * @property {string} source
 */

/**
 * @typedef {object} Cell A layer's value at one node.
 * @property {string} text It is empty at a node whose role has no such variable.
 * @property {number[]} [to] The nodes that it points to.
 */

/**
 * @typedef {object} Flight One message from its sending on.
 * @property {string} label
 * @property {number} from
 * @property {number} to
 * @property {number} sent The step that sent it.
 * @property {boolean} [inSet] Its channel keeps it for ever.
 */

/**
 * @typedef {object} State
 * @property {Step} [step] The step that leads here.
 * @property {number[]} rows For each layer.
 * @property {number[]} flights Those in transit, oldest first.
 * @property {Gone[]} [gone] Those that the step did away with, though no rule received them.
 * @property {number[]} [down] The nodes that have crashed.
 * @property {FullChannel[]} [full]
 * @property {Failure[]} [broken]
 */

/** @typedef {{flight: number, fate: "lost" | "discarded" | "turned away"}} Gone */

/** @typedef {{name: string, from: number, to: number, capacity: number}} FullChannel */

/**
 * @typedef {object} Step
 * @property {number} node
 * @property {"input" | "action" | "receive" | "lose" | "duplicate" | "crash"} kind
 * @property {string} name The rule with its arguments.
 * @property {number} [rule]
 * @property {string} [in] The message in words.
 * @property {number} [took] The message's flight.
 * @property {string[]} [bindings]
 * @property {string[]} [effects]
 * @property {string[]} [events]
 * @property {boolean} [faults]
 */

/**
 * @typedef {object} Operation A bar of the history: a call with its answer, or an event on its own.
 * @property {number} node
 * @property {Happening} start
 * @property {Happening} [end]
 * @property {boolean} [pending] It is a call that has no answer yet.
 */

/**
 * @typedef {object} Happening One event.
 * @property {string} label
 * @property {number} step
 * @property {number} order Its place among all events, from 0.
 * @property {boolean} [refused] The service does not allow it.
 */

/** @typedef {{claim: number, since: number, unknown?: boolean, reason?: Reason}} Failure */

/** @typedef {{lines: string[], state: number, nodes: number[], flights: number[]}} Reason */

/**
 * @typedef {object} Ending What a trace shows about its property.
 * @property {"counterexample" | "witness" | "induction"} kind
 * @property {Source} property
 * @property {string} says
 * @property {Reason} reason
 * @property {Starvation} [starvation]
 * @property {Induction} [induction]
 * @property {Serial} [serial]
 */

/**
 * @typedef {object} Starvation What is kept waiting in a loop, or where an execution stops.
 * @property {number[]} nodes Those whose goal never comes.
 * @property {number[]} flights Those that are never delivered.
 * @property {number[]} circling Those that the reason speaks of, in any state of the loop.
 * @property {Skipped[]} skipped
 */

/** @typedef {{node: number, name: string}} Skipped An action that the loop enables and never takes. */

/**
 * @typedef {object} Induction Both fields are places in the document's claims.
 * @property {number[]} hypotheses
 * @property {number} [broken] It is missing if the step faults.
 */

/**
 * @typedef {object} Serial The serial run that an execution is compared with.
 * @property {{node: number, steps: SerialStep[], refused?: boolean}[]} turns One for each request.
 * @property {string} difference The first one, in words.
 * @property {number} [step] The step of the concurrent run that differs.
 */

/**
 * @typedef {object} SerialStep
 * @property {number} node
 * @property {string} name
 * @property {string} [in]
 * @property {string[]} [sends]
 * @property {number} [twin] The step of the concurrent run that stands for it.
 * @property {boolean} [differs] It is the first difference.
 */

/**
 * @typedef {object} View What the reader has chosen to see.
 * @property {Doc} doc
 * @property {number} at The state.
 * @property {Set<number>} shown The layers that are switched on.
 * @property {number} [claim] The claim that was clicked.
 * @property {Marks} marks
 */

/**
 * @typedef {object} Marks What the page points at in the state on show.
 * @property {number[]} nodes
 * @property {number[]} flights
 * @property {number[]} starving Some of the nodes.
 * @property {number[]} undelivered Some of the flights.
 * @property {Skipped[]} skipped
 */

export {};
