// The foot of the page: each invariant in this state, each step property on this step, and each service on the history.
/** @import { View } from "viewer/document.js" */
import { button, byId, classes, refill, titled } from "viewer/dom.js";

/**
 * @param {View} view
 * @param {number} index
 */
function statusOf({ doc, at }, index) {
  const claim = doc.claims[index];
  const failure = doc.states[at].broken?.find((other) => other.claim === index);
  /** @param {string} why */
  const unjudged = (why) => ({ style: "unknown", sign: "?", words: `not judged: ${why}` });
  if (failure?.unknown)
    return unjudged(
      claim.kind === "implements" ? "the service is too large, or meets a bound" : "it takes too much work",
    );
  if (claim.untracked) return unjudged("it reads a ghost that the trace does not keep");
  if (claim.kind === "step" && at === 0)
    return { style: "unknown", sign: "–", words: "about a step, and there is none yet" };
  if (failure) return { style: "false", sign: "✗", words: "false here" };
  return { style: "true", sign: "✓", words: "true here" };
}

/**
 * @param {View} view
 * @param {(claim: number) => void} pick
 */
export function drawClaims(view, pick) {
  const { claims, ending } = view.doc;
  const hypotheses = ending?.induction?.hypotheses ?? [];
  /** @param {number} index */
  const chip = (index) => {
    const { name } = claims[index];
    const { style, sign, words } = statusOf(view, index);
    const attributes = {
      id: `claim${index}`,
      class: classes("claim", style, hypotheses.includes(index) && "hypothesis"),
      "aria-pressed": view.claim === index,
      title: `${name} is ${words}`,
    };
    return button(attributes, () => pick(index), `${sign} ${name}`);
  };
  /** @param {string} kind */
  const others = (kind) =>
    [...claims.keys()].filter((index) => claims[index].kind === kind && !hypotheses.includes(index));
  refill(byId("claims"), [
    ...titled("Hypotheses", hypotheses.map(chip)),
    ...titled(hypotheses.length > 0 ? "Not assumed" : "In this state", others("invariant").map(chip)),
    ...titled("On this step", others("step").map(chip)),
    ...titled("On the history so far", others("implements").map(chip)),
  ]);
}
