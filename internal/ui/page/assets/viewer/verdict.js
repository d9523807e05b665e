// What is false, and why.
/** @import { Doc, Ending, Reason, View } from "viewer/document.js" */
import { button, byId, classes, fill, html } from "viewer/dom.js";
import { chosenFailure, endingIsHere } from "viewer/marks.js";

/**
 * @param {View} view
 * @param {(at: number) => void} go
 */
export function drawVerdict(view, go) {
  const { doc, at } = view;
  const failure = chosenFailure(view);
  const box = byId("verdict");
  box.hidden = !failure && !doc.ending;
  box.className = classes("card", (failure || endingIsHere(view)) && "reached");
  document.body.classList.toggle("witness", !failure && doc.ending?.kind === "witness");

  /**
   * @param {string} title
   * @param {number} state
   */
  const heading = (title, state) =>
    html("h2", {}, title, state !== at && button({}, () => go(state), `Go to step ${state}`));

  if (failure) {
    const first = doc.states[failure.since].broken?.find(({ claim }) => claim === failure.claim);
    const title = `✗ ${doc.claims[failure.claim].name} ${failure.since < at ? "is still" : "is"} false`;
    fill(box, [heading(title, failure.since), ...reasonLines(doc, first?.reason)]);
  } else if (doc.ending) {
    const { reason, says, induction } = doc.ending;
    const assumed = induction?.hypotheses.map((claim) => doc.claims[claim].name).join(", ");
    fill(box, [
      heading(titleOf(doc, doc.ending), reason.state),
      says && html("p", { class: "says" }, says),
      ...reasonLines(doc, reason),
      assumed && html("p", { class: "hypotheses" }, html("b", {}, "Hypotheses: "), assumed),
    ]);
  }
}

/**
 * @param {Doc} doc
 * @param {Ending} ending
 */
function titleOf(doc, { kind, property, induction }) {
  if (kind === "witness") return `✓ ${property.name} is reached`;
  if (!induction) return `✗ ${property.name} is violated`;
  const rule = doc.states[1].step?.name;
  if (induction.broken === undefined) return `✗ ${property.name} is not inductive: ${rule} faults`;
  return `✗ ${property.name} is not inductive: ${rule} breaks ${doc.claims[induction.broken].name}`;
}

/**
 * A reason quotes the spec between backticks, unless a node's name has one too.
 * @param {Doc} doc
 * @param {Reason | undefined} reason
 */
function reasonLines(doc, reason) {
  const quotes = !doc.nodes.some((name) => name.includes("`"));
  /** @param {string} line */
  const withCode = (line) => line.split(/`([^`]*)`/).map((part, i) => (i % 2 === 1 ? html("code", {}, part) : part));
  return (reason?.lines ?? []).map((line) => html("p", {}, ...(quotes ? withCode(line) : [line])));
}
