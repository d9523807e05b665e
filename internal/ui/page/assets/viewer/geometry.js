// Points, curves and arrows. Angles are in radians, clockwise from the right.
import { range, svg } from "viewer/dom.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box Its point is its centre. */
/** @typedef {(t: number) => Point} Curve It runs from 0 to 1. */

/**
 * @typedef {Point & {reach?: number, halo?: number}} End
 * What a curve stops short of. It stretches by `reach` to each side, and by `halo` all round.
 */

export const QUARTER_TURN = Math.PI / 2;
export const FULL_TURN = 2 * Math.PI;

/**
 * @param {Point} a
 * @param {Point} b
 */
export function distance(a, b) {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function heading(a, b) {
  return Math.atan2(b.y - a.y, b.x - a.x);
}

/**
 * @param {Point} from
 * @param {number} angle
 * @param {number} length
 * @returns {Point}
 */
export function moved(from, angle, length) {
  return { x: from.x + Math.cos(angle) * length, y: from.y + Math.sin(angle) * length };
}

/**
 * A curve whose middle lies `bend` to the left of the straight line.
 * @param {Point} a
 * @param {Point} b
 * @param {number} bend
 * @returns {Curve}
 */
export function arc(a, b, bend) {
  const middle = { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
  const pull = moved(middle, heading(a, b) - QUARTER_TURN, 2 * bend);
  return (t) => ({
    x: (1 - t) ** 2 * a.x + 2 * t * (1 - t) * pull.x + t ** 2 * b.x,
    y: (1 - t) ** 2 * a.y + 2 * t * (1 - t) * pull.y + t ** 2 * b.y,
  });
}

/**
 * A circle beside a point, on the side of `angle`. It starts and ends nearest to the point.
 * @param {Point} at
 * @param {number} angle
 * @param {number} radius
 * @returns {Curve}
 */
export function loop(at, angle, radius) {
  const centre = moved(at, angle, 1.7 * radius);
  return (t) => moved(centre, angle + Math.PI + FULL_TURN * t, radius);
}

const PIXELS_BETWEEN_POINTS = 3;
const FEWEST_POINTS = 48;

/**
 * Points along a curve, without those within `gap` of an end.
 * @param {Curve} curve
 * @param {End[]} ends
 * @param {number} gap
 */
export function pointsAlong(curve, ends, gap) {
  /**
   * @param {Point} point
   * @param {End} end
   */
  const clears = (point, { x, y, reach = 0, halo = 0 }) => {
    const across = Math.max(0, Math.abs(point.x - x) - reach);
    return Math.hypot(across, point.y - y) >= gap + halo;
  };
  const count = Math.max(FEWEST_POINTS, Math.ceil(distance(curve(0), curve(1)) / PIXELS_BETWEEN_POINTS));
  const points = range(count + 1).map((i) => curve(i / count));
  return points.filter((point) => ends.every((end) => clears(point, end)));
}

/** @param {Point[]} points */
export function pathThrough(points) {
  return points.map(({ x, y }, i) => `${i === 0 ? "M" : "L"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}

/**
 * The attributes of an SVG rectangle.
 * @param {Box} box
 */
export function corners({ x, y, width, height }) {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

/**
 * @param {Box} a
 * @param {Box} b
 */
export function overlaps(a, b) {
  return 2 * Math.abs(a.x - b.x) < a.width + b.width && 2 * Math.abs(a.y - b.y) < a.height + b.height;
}

/** @param {Point[]} outline */
function head(outline) {
  return svg("path", { class: "head", d: pathThrough(outline) + "Z" });
}

/**
 * A head with a deep notch, whose direction is plain without a line.
 * @param {Point} centre
 * @param {number} angle
 * @param {number} size
 */
export function dart(centre, angle, size) {
  const tip = moved(centre, angle, size / 2);
  const notch = moved(tip, angle, -0.62 * size);
  const wing = (/** @type {number} */ spread) => moved(tip, angle + spread, -1.07 * size);
  return head([tip, wing(-0.36), notch, wing(0.36)]);
}

/**
 * The line and the head of an arrow through the points.
 * @param {Point[]} points
 * @param {number} size Of the head.
 */
export function arrowParts(points, size) {
  if (points.length < 2) return [];
  const tip = points[points.length - 1];
  const lastBeforeHead = points.findLastIndex((point) => distance(point, tip) >= 0.8 * size);
  const neck = Math.max(0, lastBeforeHead);
  const wing = (/** @type {number} */ spread) => moved(tip, heading(points[neck], tip) + spread, -size);
  return [
    svg("path", { class: "line", d: pathThrough(points.slice(0, neck + 1)) }),
    head([tip, wing(-0.45), wing(0.45)]),
  ];
}
