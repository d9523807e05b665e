/** @import { View } from "./document.js" */
import { byId, classes, fill, html, shorten } from "./dom.js";
import { cellsOf, formerCell } from "./layers.js";

/** Draws every variable, and the defs that are watched, with a column for each node. @param {View} view */
export function drawTable(view) {
  const { doc, at, shown, reason } = view;
  const heads = doc.nodes.map((name, node) => {
    const lit = reason?.nodes.includes(node);
    return html("th", { scope: "col", class: classes(lit && "lit"), title: name }, lit && "! ", shorten(name, 14));
  });
  const rows = doc.layers.map((layer, index) => {
    if (layer.form === "graph" || (layer.origin === "def" && !shown.has(index))) return undefined;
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
  fill(byId("table"), [html("thead", {}, html("tr", {}, html("th", {}, "node"), ...heads)), html("tbody", {}, ...rows)]);
}
