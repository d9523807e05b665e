// The step in words, over the stage.
/** @import { Doc, Step, View } from "viewer/document.js" */
import { byId, classes, fill, html } from "viewer/dom.js";

/**
 * @param {Doc} doc
 * @param {Step | undefined} step
 */
function headline(doc, step) {
  if (!step) {
    return [
      doc.ending?.induction ? "A state that meets every hypothesis, and need not be reachable" : "The first state",
    ];
  }
  const node = doc.nodes[step.node];
  switch (step.kind) {
    case "crash":
      return [`Node ${node} `, html("b", {}, "crashes")];
    case "lose":
    case "duplicate":
      return [`The network ${step.kind}s `, html("b", {}, `${step.in} to ${node}`)];
    default:
      return [`Node ${node}: `, html("b", {}, step.name), step.in && ` on ${step.in}`];
  }
}

/** @param {Step | undefined} step */
function effects(step) {
  return step?.effects?.join("; ") ?? (step?.rule === undefined ? "" : "changes nothing");
}

/**
 * @param {Doc} doc
 * @param {number} at
 */
function caption(doc, at) {
  const { step } = doc.states[at];
  const looping = doc.loop !== undefined && at > doc.loop;
  return [
    html("span", { class: "count" }, looping && "↻ ", String(at)),
    html("span", { class: "what" }, ...headline(doc, step)),
    html("span", { class: classes("effects", step?.faults && "fails") }, effects(step)),
  ];
}

/** @param {View} view */
export function drawCaption({ doc, at }) {
  fill(byId("caption"), caption(doc, at));
}

/**
 * Keeps room for the longest captions, with unseen copies of them, so that no step moves the stage.
 * @param {Doc} doc
 */
export function reserveCaption(doc) {
  /** @param {(step: Step) => string} words */
  const longest = (words) => {
    const lengths = doc.states.map(({ step }) => (step ? words(step).length : 0));
    return lengths.indexOf(lengths.reduce((a, b) => Math.max(a, b)));
  };
  const headlineOf = (/** @type {Step} */ step) => step.name + (step.in ?? "");
  const states = new Set([
    0,
    longest(effects),
    longest(headlineOf),
    longest((step) => headlineOf(step) + effects(step)),
  ]);
  fill(
    byId("caption-room"),
    [...states].map((at) => html("p", { class: "caption" }, ...caption(doc, at))),
  );
}
