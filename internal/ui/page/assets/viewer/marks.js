// What the page speaks of, and points at, in the state on show.
/** @import { Marks, View } from "viewer/document.js" */

/** @type {Marks} */
export const NO_MARKS = { nodes: [], flights: [], starving: [], undelivered: [], skipped: [] };

/**
 * The clicked claim's failure or else, if the trace has no verdict of its own, the first of this step.
 * @param {View} view
 */
export function chosenFailure({ doc, at, claim }) {
  const broken = doc.states[at].broken?.filter((failure) => !failure.unknown) ?? [];
  if (claim !== undefined) return broken.find((failure) => failure.claim === claim);
  if (doc.ending) return undefined;
  return broken.find((failure) => failure.since === at) ?? broken[0];
}

/**
 * Whether the trace's own verdict speaks of this state. That of a loop speaks of all its states.
 * @param {View} view
 */
export function endingIsHere({ doc, at }) {
  return doc.ending !== undefined && (at === doc.ending.reason.state || at >= (doc.loop ?? Infinity));
}

/**
 * @param {View} view
 * @returns {Marks}
 */
export function marksOf(view) {
  const { ending } = view.doc;
  const failed = chosenFailure(view)?.reason;
  if (failed) return { ...NO_MARKS, nodes: failed.nodes, flights: failed.flights };
  if (!ending || !endingIsHere(view)) return NO_MARKS;
  const { nodes = [], flights = [], circling = [], skipped = [] } = ending.starvation ?? {};
  return {
    nodes: [...ending.reason.nodes, ...nodes],
    flights: [...ending.reason.flights, ...flights, ...circling],
    starving: nodes,
    undelivered: flights,
    skipped,
  };
}
