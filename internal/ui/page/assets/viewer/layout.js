// Where the nodes stand. Only the topology counts, so no step ever moves a node.
/** @import { Doc } from "viewer/document.js" */
/** @import { Point } from "viewer/geometry.js" */
import { FULL_TURN, distance } from "viewer/geometry.js";
import { range } from "viewer/dom.js";

/**
 * Places the nodes in a rectangle.
 * @param {Doc} doc
 * @param {number} width
 * @param {number} height
 * @returns {Point[]}
 */
export function placeNodes(doc, width, height) {
  if (!doc.tree) return fit(aroundEllipse(doc.nodes.length, width / height), width, height);
  const scored = drawingsOfTree(doc).map(({ liking, points }) => {
    const fitted = fit(points, width, height);
    return { points: fitted, score: liking * roominess(doc, fitted) };
  });
  return scored.reduce((best, other) => (other.score > best.score ? other : best)).points;
}

/**
 * The least distance between two of the points.
 * @param {Point[]} points
 */
export function closest(points) {
  return Math.min(...points.flatMap((a, i) => points.slice(0, i).map((b) => distance(a, b))));
}

/**
 * @param {Doc} doc
 * @param {number} node
 */
export function neighbors(doc, node) {
  return doc.edges.filter((edge) => edge.includes(node)).map(([a, b]) => (a === node ? b : a));
}

/**
 * A tree hangs from its root, unless a drawing that is liked less leaves that much more room.
 * @param {Doc} doc
 */
function drawingsOfTree(doc) {
  const depth = (/** @type {Point[]} */ points) => Math.max(...points.map((point) => point.y));
  const sideways = (/** @type {Point[]} */ points) => points.map(({ x, y }) => ({ x: y, y: x }));
  const fromRoot = hang(doc, doc.root);
  const fromEach = doc.nodes.map((_, top) => hang(doc, top));
  const fromCentre = fromEach.reduce((best, other) => (depth(other) < depth(best) ? other : best), fromRoot);
  const leaves = Math.max(...fromCentre.map((point) => point.x)) + 1;
  return [
    { liking: 1.9, points: fromRoot },
    { liking: 1.4, points: fromCentre },
    { liking: 1.1, points: sideways(fromRoot) },
    { liking: 1, points: sideways(fromCentre) },
    { liking: 0.9, points: fromCentre.map(({ x, y }) => onCircle((x + 0.5) / leaves, y)) },
  ];
}

/**
 * Gives each leaf a column and each level a row, and centres a parent over its children.
 * @param {Doc} doc
 * @param {number} top
 */
function hang(doc, top) {
  /** @type {Point[]} */
  const points = [];
  let leaves = 0;
  /**
   * @param {number} node
   * @param {number | undefined} parent
   * @param {number} level
   * @returns {number} The node's column.
   */
  const visit = (node, parent, level) => {
    const children = neighbors(doc, node).filter((other) => other !== parent);
    const columns = children.map((child) => visit(child, node, level + 1));
    if (columns.length === 0) {
      columns.push(leaves);
      leaves++;
    }
    points[node] = { x: (columns[0] + columns[columns.length - 1]) / 2, y: level };
    return points[node].x;
  };
  visit(top, undefined, 0);
  return points;
}

/**
 * An edge needs more room than a gap does, because messages ride on it.
 * @param {Doc} doc
 * @param {Point[]} points
 */
function roominess(doc, points) {
  return Math.min(closest(points), ...doc.edges.map(([a, b]) => 0.7 * distance(points[a], points[b])));
}

/**
 * @param {number} turn From 0 to 1, clockwise from the top.
 * @param {number} radius
 */
function onCircle(turn, radius) {
  return { x: radius * Math.sin(FULL_TURN * turn), y: -radius * Math.cos(FULL_TURN * turn) };
}

const ELLIPSE_SAMPLES = 1440;

/**
 * Spaces points evenly along an ellipse, clockwise from the top.
 * @param {number} count
 * @param {number} aspect
 */
function aroundEllipse(count, aspect) {
  if (count === 2) return range(2).map((x) => ({ x, y: 0 }));
  const circle = range(ELLIPSE_SAMPLES + 1).map((i) => onCircle(i / ELLIPSE_SAMPLES, 1));
  const samples = circle.map(({ x, y }) => ({ x: x * aspect, y }));
  const lengths = [0];
  for (const i of range(ELLIPSE_SAMPLES)) lengths.push(lengths[i] + distance(samples[i], samples[i + 1]));
  const shift = count % 2 === 1 ? 0 : count - 0.5; // an even number has two nodes side by side at the top
  return range(count).map((node) => {
    const wanted = (((node + shift) % count) / count) * lengths[ELLIPSE_SAMPLES];
    return samples[lengths.findIndex((length) => length >= wanted)];
  });
}

/**
 * Stretches points until they fill a rectangle.
 * @param {Point[]} points
 * @param {number} width
 * @param {number} height
 */
function fit(points, width, height) {
  /**
   * @param {"x" | "y"} axis
   * @param {number} length
   */
  const stretch = (axis, length) => {
    const values = points.map((point) => point[axis]);
    const least = Math.min(...values);
    const span = Math.max(...values) - least;
    return values.map((value) => (span < 1e-6 ? length / 2 : ((value - least) / span) * length));
  };
  const xs = stretch("x", width);
  const ys = stretch("y", height);
  return points.map((_, node) => ({ x: xs[node], y: ys[node] }));
}
