/** @import { Doc, Layer, View } from "./document.js" */
import { arrowParts } from "./geometry.js";
import { button, byId, fill, svg, titled } from "./dom.js";

/** The style sheet has this many kinds of line, and as many colours. */
const STYLES = 5;

/** @param {Layer} layer */
export function isArrows(layer) {
  return layer.form === "graph" || (layer.origin !== "def" && (layer.form === "node" || layer.form === "nodes"));
}

/** With this many nodes, the stage shows less at each. @param {Doc} doc */
export function isCrowd(doc) {
  return doc.nodes.length > 6;
}

/** The layers that are on at first: a few pointers, and a few variables with short values. @param {Doc} doc */
export function firstLayers(doc) {
  /** @param {string[]} forms @param {number} most */
  const some = (forms, most) =>
    doc.layers.flatMap((layer, i) => (layer.origin === "var" && forms.includes(layer.form) ? [i] : [])).slice(0, most);
  return new Set([...some(isCrowd(doc) ? ["node"] : ["node", "nodes"], 3), ...some(["bool", "enum", "int"], isCrowd(doc) ? 3 : 4)]);
}

/** @param {Doc} doc @param {number} at @param {number} layer */
export function cellsOf(doc, at, layer) {
  return doc.rows[doc.states[at].rows[layer]].map((id) => doc.cells[id]);
}

/** The cell as it was before the step, if the step changed it. @param {View} view @param {number} layer @param {number} node */
export function formerCell({ doc, at }, layer, node) {
  const idAt = (/** @type {number} */ k) => doc.rows[doc.states[k].rows[layer]][node];
  return at > 0 && idAt(at - 1) !== idAt(at) ? doc.cells[idAt(at - 1)] : undefined;
}

/** A pointer's place among all pointers, or a graph's among those that are on. @param {View} view @param {number} index */
export function arrowRank({ doc, shown }, index) {
  if (doc.layers[index].form === "graph") return Math.max(0, [...shown].filter((other) => doc.layers[other].form === "graph").indexOf(index));
  return doc.layers.slice(0, index).filter(isArrows).length;
}

/** @param {View} view @param {number} index */
export function arrowClass(view, index) {
  return `${view.doc.layers[index].form === "graph" ? "overlay" : "pointer"} style${arrowRank(view, index) % STYLES}`;
}

/** A colour for each true flag, and for each value of an enum but its first. @param {Doc} doc @param {number} index @param {string} text */
export function toneOf(doc, index, text) {
  const striking = (/** @type {Layer} */ layer) => (layer.form === "bool" ? ["true"] : (layer.values?.slice(1).reverse() ?? []));
  const place = striking(doc.layers[index]).indexOf(text);
  return place < 0 ? undefined : `tone${(doc.layers.slice(0, index).flatMap(striking).length + place) % STYLES}`;
}

/** Draws the switches, which are also the legend. @param {View} view @param {() => void} changed */
export function drawSwitches(view, changed) {
  const { doc, shown } = view;
  /** @param {Layer} layer @param {number} index */
  const chip = (layer, index) => {
    const sample = Array.from({ length: 31 }, (_, x) => ({ x: x + 1, y: 7 }));
    const legend = isArrows(layer) && shown.has(index) &&
      svg("svg", { viewBox: "0 0 32 14" }, svg("g", { class: arrowClass(view, index) }, ...arrowParts(sample, 11)));
    return button({ id: `layer${index}`, class: "chip", "aria-pressed": shown.has(index), title: layer.source }, () => {
      if (!shown.delete(index)) shown.add(index);
      drawSwitches(view, changed);
      byId(`layer${index}`).focus();
      changed();
    }, layer.name, legend);
  };
  /** @param {string} title @param {(layer: Layer) => boolean} belongs */
  const group = (title, belongs) => {
    const chips = doc.layers.flatMap((layer, index) => (belongs(layer) ? [chip(layer, index)] : []));
    return titled(title, chips);
  };
  fill(byId("layers"), [
    ...group("Draw", (layer) => layer.origin !== "def"),
    ...group("Graphs", (layer) => layer.form === "graph"),
    ...group("Watch", (layer) => layer.origin === "def" && layer.form !== "graph"),
  ]);
}
