// The arrows of the pointers and the graphs that are switched on.
/** @import { Curve } from "viewer/geometry.js" */
/** @import { Stage } from "viewer/stage.js" */
import { arrowClass, arrowRank, cellsOf, formerCell, isArrows, isGraph, isPointer } from "viewer/layers.js";
import { arrowParts, distance, loop, moved, pointsAlong } from "viewer/geometry.js";
import { classes, svg } from "viewer/dom.js";
import { neighbors } from "viewer/layout.js";

/** Past this many, a layer's arrows are left out and the stage says so. */
const MAX_ARROWS = 300;

/** @typedef {"steady" | "changed" | "former"} Age A former arrow is one that the step took away. */

/**
 * Draws the graphs first, so that the pointers lie on top.
 * @param {Stage} stage
 */
export function drawArrows(stage) {
  const { doc, shown } = stage.view;
  const layers = [...shown].filter((index) => isArrows(doc.layers[index]));
  return layers.sort((a, b) => b - a).flatMap((index) => drawLayer(stage, index));
}

/**
 * @param {Stage} stage
 * @param {number} index
 */
function drawLayer(stage, index) {
  const { doc, at } = stage.view;
  const layer = doc.layers[index];
  const cells = cellsOf(doc, at, index);
  if (cells.flatMap((cell) => cell.to ?? []).length > MAX_ARROWS) {
    stage.omitted.push(`the arrows of ${layer.name}`);
    return [];
  }
  return cells.flatMap((cell, from) => {
    const former = isGraph(layer) ? undefined : formerCell(stage.view, index, from);
    const now = cell.to ?? [];
    const before = former ? (former.to ?? []) : now;
    return [
      ...before.filter((to) => !now.includes(to)).map((to) => drawArrow(stage, index, from, to, "former")),
      ...now.map((to) => drawArrow(stage, index, from, to, before.includes(to) ? "steady" : "changed")),
    ];
  });
}

/**
 * @param {Stage} stage
 * @param {number} index
 * @param {number} from
 * @param {number} to
 * @param {Age} age
 */
function drawArrow(stage, index, from, to, age) {
  const { doc } = stage.view;
  const layer = doc.layers[index];
  const own = from === to;
  const ends = [stage.points[from], stage.points[to]];
  const points = pointsAlong(curveOf(stage, index, from, to), ends, 1.12 * stage.radius);

  let headSize = age === "changed" ? 1.1 : 0.85;
  if (own) headSize = 0.65;
  if (isGraph(layer)) headSize = 1.4;

  if (age !== "former") {
    stage.room.drawLine(points, own || age === "changed" ? 3 : 1);
    const head = points.filter((point) => distance(point, points[points.length - 1]) < headSize * stage.unit);
    stage.room.drawLine(head, 6);
  }
  const when = age === "former" ? " before this step" : "";
  const title = svg("title", {}, `${layer.name}: ${doc.nodes[from]} → ${doc.nodes[to]}${when}`);
  const style = classes(arrowClass(doc, index), age, own && "own");
  return svg("g", { class: style }, title, ...arrowParts(points, headSize * stage.unit));
}

/**
 * Each layer has a bend of its own. The first graph that is on takes the curve of a pointer that joins the same nodes,
 * as a highlighter would.
 * @param {Stage} stage
 * @param {number} index
 * @param {number} from
 * @param {number} to
 * @returns {Curve}
 */
function curveOf(stage, index, from, to) {
  const { doc, at, shown } = stage.view;
  /**
   * @param {number} layer
   * @param {number} a
   * @param {number} b
   */
  const joins = (layer, a, b) => doc.cells[doc.rows[doc.states[at].rows[layer]][a]].to?.includes(b);

  let rank = arrowRank(doc, index);
  if (isGraph(doc.layers[index])) {
    rank = [...shown].filter((other) => other < index && isGraph(doc.layers[other])).length;
    const pointer = [...shown].find((other) => isPointer(doc.layers[other]) && joins(other, from, to));
    if (rank === 0 && pointer !== undefined) return curveOf(stage, pointer, from, to);
  }
  if (from === to) {
    const { x, y, reach, halo } = stage.points[from];
    const side = stage.openSide(from) + 1.3 * rank;
    return loop(moved({ x: x + reach * Math.cos(side), y }, side, halo), side, 0.75 * stage.radius);
  }
  const onEdge = !doc.tree || neighbors(doc, from).includes(to);
  if (rank === 0 && onEdge && !joins(index, to, from)) return stage.route(from, to, 0);
  const lane = Math.max(0.6 * stage.unit, 0.05 * distance(stage.points[from], stage.points[to]));
  return stage.route(from, to, (1.2 + (rank % 4)) * lane);
}
