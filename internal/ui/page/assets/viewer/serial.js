// The serial run, beside the concurrent one that breaks a serializable property.
/** @import { Doc, SerialStep, View } from "viewer/document.js" */
import { button, byId, classes, html, refill, reveal } from "viewer/dom.js";

/**
 * @param {View} view
 * @param {(at: number) => void} go
 */
export function drawSerial(view, go) {
  const { doc } = view;
  const serial = doc.ending?.serial;
  byId("serial").hidden = !serial;
  byId("time-title").hidden = !serial;
  byId("difference").hidden = !serial;
  document.body.classList.toggle("compares", serial !== undefined);
  if (!serial) return;
  refill(byId("difference"), [html("b", {}, "≠ The first difference: "), serial.difference]);
  const turns = serial.turns.flatMap(({ node, steps, refused }, turn) => [
    html("h3", {}, `Request ${turn + 1}, by node ${doc.nodes[node]}`),
    refused && html("p", { class: "differs" }, "The serial run cannot serve it."),
    ...steps.map((step) => drawStep(view, step, go)),
  ]);
  const list = byId("serial-steps");
  refill(list, turns.length > 0 ? turns : [html("p", {}, "No request is granted, so it takes no step.")]);
  const atEnd = view.at === 0 || view.at === doc.states.length - 1;
  const target = list.querySelector(atEnd ? ".differs" : ".current");
  if (target) reveal(list, target, { margin: 24 });
}

/**
 * A step that the concurrent run has too shows its number there.
 * @param {View} view
 * @param {SerialStep} step
 * @param {(at: number) => void} go
 */
function drawStep({ doc, at }, step, go) {
  const { twin, differs } = step;
  const attributes = {
    id: twin === undefined ? undefined : `twin${twin}`,
    class: classes(twin === at && "current", differs && "differs"),
    disabled: twin === undefined ? "" : undefined,
    title: twin === undefined ? "The concurrent run has no such step" : `Step ${twin} of the concurrent run`,
  };
  const number = html("span", { class: "number" }, twin === undefined ? "–" : String(twin));
  return button(attributes, () => go(twin ?? at), number, html("span", {}, differs && "≠ ", ...inWords(doc, step)));
}

/**
 * @param {Doc} doc
 * @param {SerialStep} step
 */
function inWords(doc, step) {
  return [
    html("span", { class: "who" }, doc.nodes[step.node]),
    " ",
    html("b", {}, step.name),
    step.in && ` ${step.in}`,
    step.sends && ` → ${step.sends.join(", ")}`,
  ];
}
