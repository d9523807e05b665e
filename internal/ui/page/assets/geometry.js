import { svg } from "./dom.js";

/** @typedef {{x: number, y: number}} Point */
/** @typedef {Point & {width: number, height: number}} Box Its point is its centre. */
/** @typedef {(t: number) => Point} Curve It runs from 0 to 1. */

/** @param {Point} a @param {Point} b */
export function distance(a, b) {
  return Math.hypot(b.x - a.x, b.y - a.y);
}

/** @param {Point} a @param {Point} b */
export function heading(a, b) {
  return Math.atan2(b.y - a.y, b.x - a.x);
}

/** @param {Point} from @param {number} angle @param {number} length @returns {Point} */
export function moved(from, angle, length) {
  return { x: from.x + Math.cos(angle) * length, y: from.y + Math.sin(angle) * length };
}

/** A curve whose middle lies `bend` to the left of the straight line. @param {Point} a @param {Point} b @param {number} bend */
export function arc(a, b, bend) {
  const pull = moved({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 }, heading(a, b) - Math.PI / 2, 2 * bend);
  /** @type {Curve} */
  const curve = (t) => ({
    x: (1 - t) ** 2 * a.x + 2 * t * (1 - t) * pull.x + t ** 2 * b.x,
    y: (1 - t) ** 2 * a.y + 2 * t * (1 - t) * pull.y + t ** 2 * b.y,
  });
  return curve;
}

/** A circle through a point, which leaves it on the side of `angle`. @param {Point} at @param {number} angle @param {number} radius */
export function loop(at, angle, radius) {
  /** @type {Curve} */
  const curve = (t) => {
    const turn = angle + Math.PI + 2 * Math.PI * t;
    return moved(moved(at, angle, radius * 1.7), turn, radius);
  };
  return curve;
}

/**
 * Points along a curve, without those within `gap` of either end. An end with `reach` stretches that far to each side,
 * and one with `halo` that far all round.
 * @param {Curve} curve @param {(Point & {reach?: number, halo?: number})[]} ends @param {number} gap
 */
export function pointsAlong(curve, ends, gap) {
  /** @param {Point} p */
  const clear = (p) => ends.every(({ x, y, reach = 0, halo = 0 }) => Math.hypot(Math.max(0, Math.abs(p.x - x) - reach), p.y - y) >= gap + halo);
  const count = Math.max(48, Math.ceil(distance(curve(0), curve(1)) / 3));
  return Array.from({ length: count + 1 }, (_, i) => curve(i / count)).filter(clear);
}

/** @param {Point[]} points */
export function pathThrough(points) {
  return points.map((p, i) => `${i ? "L" : "M"}${p.x.toFixed(1)} ${p.y.toFixed(1)}`).join("");
}

/** @param {Point} tip @param {number} angle @param {number} size */
function arrowhead(tip, angle, size) {
  const corners = [tip, moved(tip, angle + Math.PI - 0.45, size), moved(tip, angle + Math.PI + 0.45, size)];
  return svg("path", { class: "head", d: pathThrough(corners) + "Z" });
}

/** A head with a deep notch, whose direction is plain without a line. @param {Point} centre @param {number} angle @param {number} size */
export function dart(centre, angle, size) {
  const tip = moved(centre, angle, size / 2);
  const corners = [tip, moved(tip, angle + Math.PI - 0.36, 1.07 * size), moved(tip, angle, -0.62 * size), moved(tip, angle + Math.PI + 0.36, 1.07 * size)];
  return svg("path", { class: "head", d: pathThrough(corners) + "Z" });
}

/** The line and the head of an arrow through the points. @param {Point[]} points @param {number} size */
export function arrowParts(points, size) {
  if (points.length < 2) return [];
  const tip = points[points.length - 1];
  const neck = Math.max(0, points.findLastIndex((p) => distance(p, tip) >= size * 0.8));
  return [svg("path", { class: "line", d: pathThrough(points.slice(0, neck + 1)) }), arrowhead(tip, heading(points[neck], tip), size)];
}

/** @param {Box} a @param {Box} b */
function overlap(a, b) {
  const across = Math.min(a.x + a.width / 2, b.x + b.width / 2) - Math.max(a.x - a.width / 2, b.x - b.width / 2);
  const down = Math.min(a.y + a.height / 2, b.y + b.height / 2) - Math.max(a.y - a.height / 2, b.y - b.height / 2);
  return Math.max(0, across) * Math.max(0, down);
}

/** Room finds places for labels, so that they cover as little as they can. */
export class Room {
  /** @param {number} width @param {number} height */
  constructor(width, height) {
    this.whole = { x: width / 2, y: height / 2, width, height };
    /** @type {{box: Box, weight: number}[]} */
    this.taken = [];
  }

  /** @param {Box} box @param {number} weight How bad it is to cover it. */
  take(box, weight = 1) {
    this.taken.push({ box, weight });
  }

  /**
   * Takes the best of the places; of equals, the earliest.
   * @param {Point[]} places @param {number} width @param {number} height
   * @param {number} [overlooked] The weight of the boxes that this one is meant to touch.
   */
  place(places, width, height, overlooked) {
    let best = { ...places[0], width, height };
    let least = Infinity;
    places.forEach((place, rank) => {
      const box = { ...place, width, height };
      let cost = rank * height * 0.25 + 20 * (width * height - overlap(box, this.whole));
      for (const other of this.taken) if (other.weight !== overlooked) cost += overlap(box, other.box) * other.weight;
      if (cost < least) [best, least] = [box, cost];
    });
    this.take(best, 6);
    return best;
  }
}
