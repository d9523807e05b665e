// The part of the spec that the page is speaking of.
/** @import { Doc, Source, View } from "viewer/document.js" */
import { byId, fill, html } from "viewer/dom.js";
import { TOKEN, kindOfToken } from "viewer/words.js";

/** @param {string} text */
function highlighted(text) {
  return (text.match(TOKEN) ?? []).map((token) => {
    const kind = kindOfToken(token);
    return kind ? html(kind === "keyword" ? "b" : "i", {}, token) : token;
  });
}

/**
 * The clicked claim, or else the step's rule, or else what the trace is about.
 * @param {View} view
 * @returns {Source | undefined}
 */
function sourceInView({ doc, at, claim }) {
  const { step } = doc.states[at];
  if (claim !== undefined) return doc.claims[claim];
  if (step) return step.rule === undefined ? undefined : doc.rules[step.rule];
  const broken = doc.ending?.induction?.broken;
  return broken === undefined ? doc.ending?.property : doc.claims[broken];
}

/** @param {View} view */
export function drawSource(view) {
  const { step } = view.doc.states[view.at];
  const source = sourceInView(view);
  if (!source?.text) {
    const hint = step ? "No rule takes this step." : "Each step's rule appears here. Use ← and → to move.";
    fill(byId("source"), [html("p", { class: "place" }, hint)]);
    return;
  }
  const bindings = view.claim === undefined ? step?.bindings?.join(", ") : undefined;
  fill(byId("source"), [
    html("p", {}, html("span", {}, bindings), html("span", { class: "place" }, source.place)),
    html("pre", {}, ...highlighted(source.text)),
  ]);
}

/**
 * Keeps room for the longest source, so that no step moves the diagram above it.
 * @param {Doc} doc
 */
export function reserveSource(doc) {
  const sources = doc.ending ? [...doc.rules, doc.ending.property] : doc.rules;
  const lines = Math.max(3, ...sources.map(({ text }) => text.split("\n").length));
  byId("source").style.setProperty("--lines", String(lines + 1));
}
