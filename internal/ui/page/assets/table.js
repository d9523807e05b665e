/** @import { Doc, View } from "./document.js" */
import { byId, classes, fill, html, shorten, textWidth } from "./dom.js";
import { cellsOf, formerCell } from "./layers.js";

/** For each document, the width in ems of each layer's widest value. @type {WeakMap<Doc, number[]>} */
const widestValues = new WeakMap();

/** @param {Doc} doc */
function measureValues(doc) {
  return doc.layers.map((_, index) => {
    const rows = new Set(doc.states.map((state) => state.rows[index]));
    const texts = [...new Set([...rows].flatMap((row) => doc.rows[row]))].map((id) => doc.cells[id].text);
    return textWidth(texts.reduce((a, b) => (b.length > a.length ? b : a)), 100) / 100;
  });
}

/** Sizes the text by the widest value of any state, so that no step moves a column. @param {View} view */
function fitColumns(view) {
  const { doc } = view;
  const widths = widestValues.get(doc) ?? measureValues(doc);
  widestValues.set(doc, widths);
  const listed = doc.layers.flatMap((layer, index) => (inTable(view, index) ? [{ ...layer, width: widths[index] }] : []));
  const head = 1.2 + Math.max(3, ...listed.map((layer) => textWidth(layer.name, 100) / 100));
  const column = 0.3 + Math.min(14, Math.max(1.5, ...listed.map((layer) => (layer.global ? 0 : 0.92 * layer.width))));
  const whole = head + doc.nodes.length * column;
  const { style } = byId("table");
  style.fontSize = `clamp(0.7rem, ${(100 / whole).toFixed(3)}cqw, 0.9rem)`;
  style.minWidth = `${head + doc.nodes.length * Math.min(column, 3.6)}em`;
  style.setProperty("--head", `${head}em`);
}

/** @param {View} view @param {number} index */
function inTable({ doc, shown }, index) {
  return doc.layers[index].form !== "graph" && (doc.layers[index].origin !== "def" || shown.has(index));
}

/** Draws every variable, and the defs that are watched, with a column for each node. @param {View} view */
export function drawTable(view) {
  const { doc, at, reason } = view;
  const heads = doc.nodes.map((name, node) => {
    const lit = reason?.nodes.includes(node);
    return html("th", { scope: "col", class: classes(lit && "lit"), title: name }, html("span", {}, shorten(name, 14)));
  });
  const rows = doc.layers.map((layer, index) => {
    if (!inTable(view, index)) return undefined;
    const cells = cellsOf(doc, at, index).map(({ text }, node) => {
      const former = formerCell(view, index, node);
      return html("td", {
        class: classes(former && "changed", ["false", "none", "{}", "[]", layer.values?.[0]].includes(text) && "plain"),
        colspan: layer.global ? doc.nodes.length : undefined,
        title: former ? `${text} (was ${former.text})` : text,
      }, shorten(text, 200));
    });
    return html("tr", { class: layer.origin }, html("th", { scope: "row", title: layer.source }, layer.name), ...cells);
  });
  fitColumns(view);
  fill(byId("table"), [html("thead", {}, html("tr", {}, html("th", {}, "node"), ...heads)), html("tbody", {}, ...rows)]);
}
