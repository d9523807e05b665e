// Every variable, and the defs that are watched, with a column for each node.
/** @import { Doc, View } from "viewer/document.js" */
import { byId, clamp, classes, fill, html, oncePerDocument, reveal, shorten, textWidth } from "viewer/dom.js";
import { cellsOf, formerCell, isGraph } from "viewer/layers.js";

/** Values that say little, and are shown in grey. */
const PLAIN = ["false", "none", "{}", "[]"];

/** The width in ems of each layer's widest value. */
const widestValues = oncePerDocument((doc) =>
  doc.layers.map((_, index) => {
    const rows = new Set(doc.states.map((state) => state.rows[index]));
    const cells = new Set([...rows].flatMap((row) => doc.rows[row]));
    const texts = [...cells].map((id) => doc.cells[id].text);
    return textWidth(texts.reduce((a, b) => (b.length > a.length ? b : a)));
  }),
);

/**
 * Sizes the text by the widest value of any state, so that no step moves a column. Lengths are in ems.
 * @param {Doc} doc
 * @param {number[]} listed
 */
function fitColumns(doc, listed) {
  const widths = widestValues(doc);
  const head = 1.2 + Math.max(3, ...listed.map((index) => textWidth(doc.layers[index].name)));
  const values = listed.filter((index) => !doc.layers[index].global).map((index) => 0.92 * widths[index]);
  const names = doc.nodes.map((name) => Math.min(6, textWidth(name) + 1));
  const column = 0.4 + clamp(Math.max(...values, ...names), 1.5, 14);
  const { style } = byId("table");
  style.fontSize = `clamp(max(11px, 0.7rem), ${(100 / (head + doc.nodes.length * column)).toFixed(3)}cqw, 0.9rem)`;
  style.minWidth = `${head + doc.nodes.length * Math.min(column, 9)}em`;
  style.setProperty("--head", `${head}em`);
}

/**
 * @param {View} view
 * @param {number} node
 */
function drawHead({ doc, at, marks }, node) {
  const name = doc.nodes[node];
  const down = doc.states[at].down?.includes(node);
  const style = classes(
    marks.nodes.includes(node) && "lit",
    down && "down",
    doc.states[at].step?.node === node && "acts",
  );
  return html(
    "th",
    { scope: "col", class: style, title: down ? `${name} is down` : name },
    html("span", {}, shorten(name, 14)),
  );
}

/**
 * @param {View} view
 * @param {number} index
 */
function drawRow(view, index) {
  const { doc, at } = view;
  const layer = doc.layers[index];
  const cells = cellsOf(doc, at, index).map(({ text }, node) => {
    const former = formerCell(view, index, node);
    const plain = PLAIN.includes(text) || text === layer.values?.[0];
    const attributes = {
      class: classes(former && "changed", plain && "plain", text === "" && "absent"),
      colspan: layer.global ? doc.nodes.length : undefined,
      title: former ? `${text} (was ${former.text})` : text,
    };
    return html("td", attributes, shorten(text, 200));
  });
  const head = html("th", { scope: "row", title: layer.source }, layer.name);
  return html("tr", { class: classes(layer.origin, layer.global && "global") }, head, ...cells);
}

/** Scrolls to what the step changed, or else to the node that took it. */
function followStep() {
  const table = byId("table");
  const corner = /** @type {HTMLElement} */ (table.querySelector("th"));
  const target = table.querySelector("tr:not(.global) td.changed") ?? table.querySelector("td.changed, th.acts");
  const top = target?.tagName === "TD" ? corner.offsetHeight : 0;
  if (target) reveal(byId("table-box"), target, { left: corner.offsetWidth, top });
}

/** @param {View} view */
export function drawTable(view) {
  const { doc, shown } = view;
  const listed = [...doc.layers.keys()].filter((index) => {
    const layer = doc.layers[index];
    return !isGraph(layer) && (layer.origin !== "def" || shown.has(index));
  });
  fitColumns(doc, listed);
  const heads = doc.nodes.map((_, node) => drawHead(view, node));
  fill(byId("table"), [
    html("thead", {}, html("tr", {}, html("th", {}, "node"), ...heads)),
    html("tbody", {}, ...listed.map((index) => drawRow(view, index))),
  ]);
  followStep();
}
