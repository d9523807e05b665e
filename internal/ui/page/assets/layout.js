/** @import { Doc } from "./document.js" */
/** @import { Point } from "./geometry.js" */
import { distance } from "./geometry.js";

/**
 * Places the nodes in a rectangle. Only the topology counts, so no step ever moves a node.
 * A tree hangs from its root, unless another way to draw it leaves much more room.
 * @param {Doc} doc @param {number} width @param {number} height
 * @returns {Point[]}
 */
export function placeNodes(doc, width, height) {
  /** @param {Point[]} points */
  const fit = (points) => {
    const xs = stretch(points.map((p) => p.x), width);
    const ys = stretch(points.map((p) => p.y), height);
    return points.map((_, node) => ({ x: xs[node], y: ys[node] }));
  };
  const count = doc.nodes.length;
  if (!doc.tree) return fit(aroundEllipse(count, width / height));

  const hung = doc.nodes.map((_, top) => hang(doc, top));
  const depth = (/** @type {Point[]} */ points) => Math.max(...points.map((p) => p.y));
  const central = hung.reduce((best, points) => (depth(points) < depth(best) ? points : best), hung[doc.root]);
  const leaves = Math.max(...central.map((p) => p.x)) + 1;
  const candidates = [
    { liking: 1.9, points: hung[doc.root] },
    { liking: 1.4, points: central },
    { liking: 1.1, points: hung[doc.root].map((p) => ({ x: p.y, y: p.x })) },
    { liking: 1, points: central.map((p) => ({ x: p.y, y: p.x })) },
    { liking: 0.9, points: central.map((p) => onCircle((p.x + 0.5) / leaves, p.y)) },
  ].map(({ liking, points }) => ({ points: fit(points), score: liking * roominess(doc, fit(points)) }));
  return candidates.reduce((best, other) => (other.score > best.score ? other : best)).points;
}

/** @param {number} turn Clockwise from the top. @param {number} radius */
function onCircle(turn, radius) {
  return { x: radius * Math.sin(2 * Math.PI * turn), y: -radius * Math.cos(2 * Math.PI * turn) };
}

/** Spaces points evenly along an ellipse, clockwise from the top. @param {number} count @param {number} aspect */
function aroundEllipse(count, aspect) {
  const samples = Array.from({ length: 721 }, (_, i) => onCircle(i / 720, 1)).map((p) => ({ x: p.x * aspect, y: p.y }));
  let length = 0;
  const along = samples.map((p, i) => (length += distance(p, samples[Math.max(0, i - 1)])));
  if (count === 2) return [{ x: 0, y: 0 }, { x: 1, y: 0 }];
  const shift = count % 2 ? 0 : count - 0.5; // an even number has two nodes side by side at the top
  return Array.from({ length: count }, (_, node) => samples[along.findIndex((at) => at >= (((node + shift) % count) / count) * length)]);
}

/** @param {number[]} values @param {number} length */
function stretch(values, length) {
  const least = Math.min(...values);
  const span = Math.max(...values) - least;
  return values.map((value) => (span < 1e-6 ? length / 2 : ((value - least) / span) * length));
}

/** Gives each leaf a column and each level a row, and centres a parent over its children. @param {Doc} doc @param {number} top */
function hang(doc, top) {
  /** @type {Point[]} */
  const points = [];
  let leaves = 0;
  /** @param {number} node @param {number} parent @param {number} y @returns {number} */
  const visit = (node, parent, y) => {
    const children = doc.edges.flatMap(([a, b]) => (a === node ? [b] : b === node ? [a] : [])).filter((child) => child !== parent);
    const columns = children.map((child) => visit(child, node, y + 1));
    points[node] = { x: columns.length ? (columns[0] + columns[columns.length - 1]) / 2 : leaves++, y };
    return points[node].x;
  };
  visit(top, -1, 0);
  return points;
}

/** @param {Point[]} points */
export function closest(points) {
  return Math.min(...points.flatMap((a, i) => points.slice(0, i).map((b) => distance(a, b))));
}

/** An edge needs more room than a gap does, because messages ride on it. @param {Doc} doc @param {Point[]} points */
function roominess(doc, points) {
  return Math.min(closest(points), ...doc.edges.map(([a, b]) => 0.7 * distance(points[a], points[b])));
}
