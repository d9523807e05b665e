// A layer is a variable or a def. These functions say how each is shown, and draw the switches for them.
/** @import { Doc, Layer, View } from "viewer/document.js" */
import { button, byId, range, refill, svg, titled } from "viewer/dom.js";
import { arrowParts } from "viewer/geometry.js";

/** The style sheet has this many kinds of line, and as many colours. */
const STYLES = 5;

/** @param {Layer} layer */
export function isGraph(layer) {
  return layer.form === "graph";
}

/**
 * A variable of each node that holds a node, or a set of them.
 * @param {Layer} layer
 */
export function isPointer(layer) {
  return layer.origin !== "def" && !layer.global && (layer.form === "node" || layer.form === "nodes");
}

/** @param {Layer} layer */
export function isArrows(layer) {
  return isGraph(layer) || isPointer(layer);
}

/**
 * A layer whose value stands beside each node.
 * @param {Layer} layer
 */
export function isBadges(layer) {
  return !isArrows(layer) && !layer.global;
}

/**
 * With this many nodes, the stage shows less at each.
 * @param {Doc} doc
 */
export function isCrowd(doc) {
  return doc.nodes.length > 6;
}

/**
 * The layers that are on at first: a few pointers, and a few variables with short values.
 * @param {Doc} doc
 */
export function firstLayers(doc) {
  /**
   * @param {string[]} forms
   * @param {number} most For each role.
   */
  const some = (forms, most) => {
    const fitting = doc.layers.filter((layer) => layer.origin === "var" && !layer.global && forms.includes(layer.form));
    const early = fitting.filter((layer) => fitting.filter(({ role }) => role === layer.role).indexOf(layer) < most);
    return early.map((layer) => doc.layers.indexOf(layer));
  };
  // Sets of nodes can join every pair, so only the smallest systems have room for them.
  const pointers = some(doc.nodes.length <= (doc.tree ? 6 : 3) ? ["node", "nodes"] : ["node"], 3);
  return new Set([...pointers, ...some(["bool", "enum", "int"], isCrowd(doc) ? 3 : 4)]);
}

/**
 * @param {Doc} doc
 * @param {number} at
 * @param {number} layer
 */
export function cellsOf(doc, at, layer) {
  return doc.rows[doc.states[at].rows[layer]].map((id) => doc.cells[id]);
}

/**
 * The cell as it was before the step, if the step changed it.
 * @param {View} view
 * @param {number} layer
 * @param {number} node
 */
export function formerCell({ doc, at }, layer, node) {
  const idAt = (/** @type {number} */ k) => doc.rows[doc.states[k].rows[layer]][node];
  return at > 0 && idAt(at - 1) !== idAt(at) ? doc.cells[idAt(at - 1)] : undefined;
}

/**
 * A pointer's place among all pointers, or a graph's among all graphs. No switch changes it.
 * @param {Doc} doc
 * @param {number} index
 */
export function arrowRank(doc, index) {
  return doc.layers.slice(0, index).filter(isGraph(doc.layers[index]) ? isGraph : isPointer).length;
}

/**
 * @param {Doc} doc
 * @param {number} index
 */
export function arrowClass(doc, index) {
  return `${isGraph(doc.layers[index]) ? "overlay" : "pointer"} style${arrowRank(doc, index) % STYLES}`;
}

/**
 * A colour for each true flag, and for each value of an enum but its first.
 * @param {Doc} doc
 * @param {number} index
 * @param {string} text
 */
export function toneOf(doc, index, text) {
  /** @param {Layer} layer */
  const striking = (layer) => (layer.form === "bool" ? ["true"] : (layer.values?.slice(1).reverse() ?? []));
  const place = striking(doc.layers[index]).indexOf(text);
  if (place < 0) return undefined;
  const earlier = doc.layers.slice(0, index).flatMap(striking).length;
  return `tone${(earlier + place) % STYLES}`;
}

/**
 * A short arrow in a layer's style.
 * @param {Doc} doc
 * @param {number} index
 */
function sampleArrow(doc, index) {
  const points = range(31).map((x) => ({ x: x + 1, y: 7 }));
  return svg("svg", { viewBox: "0 0 32 14" }, svg("g", { class: arrowClass(doc, index) }, ...arrowParts(points, 11)));
}

/**
 * Draws the switches, which are also the legend of the arrows.
 * @param {View} view
 * @param {(layer: number) => void} toggle
 */
export function drawSwitches({ doc, shown }, toggle) {
  /** @param {Layer} layer */
  const chip = (layer) => {
    const index = doc.layers.indexOf(layer);
    const attributes = { id: `layer${index}`, class: "chip", "aria-pressed": shown.has(index), title: layer.source };
    const sample = isArrows(layer) && shown.has(index) && sampleArrow(doc, index);
    return button(attributes, () => toggle(index), layer.name, sample);
  };
  /**
   * @param {string} title
   * @param {(layer: Layer) => boolean} belongs
   */
  const group = (title, belongs) => titled(title, doc.layers.filter(belongs).map(chip));
  refill(byId("layers"), [
    ...group("Draw", (layer) => layer.origin !== "def" && !layer.global),
    ...group("Graphs", isGraph),
    ...group("Watch", (layer) => layer.origin === "def" && !isGraph(layer)),
  ]);
}
