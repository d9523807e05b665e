/** @import { Box, Point } from "viewer/geometry.js" */
import { FULL_TURN, distance, moved, overlaps } from "viewer/geometry.js";
import { clamp, range } from "viewer/dom.js";

/** Ink is counted in squares of this many pixels a side. */
const SQUARE = 4;

/** The least gap between two labels, in pixels. */
const GAP = 2;

/** Hiding one pixel of a plain line is as bad as moving a label this many pixels from where it belongs. */
const HIDING_COST = 1.6;

/** @typedef {Point & {cost: number}} Place The cost says how far it is from ideal, in pixels. */

/**
 * Room finds places for labels. A label never leaves the room, and never touches a node or another label.
 * Within that rule it hides as little of the lines as it can, and stays near to what it belongs to.
 */
export class Room {
  /**
   * @param {number} width
   * @param {number} height
   */
  constructor(width, height) {
    this.width = width;
    this.height = height;
    /** @type {Box[]} */
    this.taken = [];
    this.columns = Math.ceil(width / SQUARE);
    this.rows = Math.ceil(height / SQUARE);
    /** For each square, the weighted length of the lines that cross it. */
    this.ink = new Float32Array(this.columns * this.rows);
  }

  /**
   * Keeps every later label out of a box.
   * @param {Box} box
   */
  take(box) {
    this.taken.push({ ...box, width: box.width + 2 * GAP, height: box.height + 2 * GAP });
  }

  /**
   * Asks labels to keep off a line. A negative weight takes the request back.
   * @param {Point[]} points
   * @param {number} weight
   */
  drawLine(points, weight) {
    for (let i = 1; i < points.length; i++) {
      const square = this.row(points[i].y) * this.columns + this.column(points[i].x);
      this.ink[square] += weight * distance(points[i - 1], points[i]);
    }
  }

  /** @param {number} x */
  column(x) {
    return clamp(Math.floor(x / SQUARE), 0, this.columns - 1);
  }

  /** @param {number} y */
  row(y) {
    return clamp(Math.floor(y / SQUARE), 0, this.rows - 1);
  }

  /** @param {Box} box */
  inkUnder({ x, y, width, height }) {
    const left = this.column(x - width / 2);
    const right = this.column(x + width / 2);
    let ink = 0;
    for (let row = this.row(y - height / 2); row <= this.row(y + height / 2); row++) {
      for (let column = left; column <= right; column++) ink += this.ink[row * this.columns + column];
    }
    return ink;
  }

  /**
   * Takes the best of the places or, if they are all bad, a better one further out from the first.
   * @param {Place[]} places
   * @param {number} width
   * @param {number} height
   * @returns {Box | undefined} Nothing if the room is full.
   */
  place(places, width, height) {
    if (width + 2 * GAP > this.width || height + 2 * GAP > this.height) return undefined;
    /** @type {Box | undefined} */
    let best;
    let least = Infinity;
    /** @param {Place} place */
    const consider = (place) => {
      const x = clamp(place.x, width / 2 + GAP, this.width - width / 2 - GAP);
      const y = clamp(place.y, height / 2 + GAP, this.height - height / 2 - GAP);
      const box = { x, y, width, height };
      if (this.taken.some((other) => overlaps(box, other))) return;
      const cost = place.cost + distance(place, box) + HIDING_COST * this.inkUnder(box);
      if (cost >= least) return;
      best = box;
      least = cost;
    };
    places.forEach(consider);

    const stride = 4 * SQUARE;
    const dearest = Math.max(...places.map((place) => place.cost));
    const furthest = Math.hypot(this.width, this.height);
    for (let away = stride; dearest + away < least && away < furthest; away += stride) {
      const count = Math.ceil((FULL_TURN * away) / stride);
      for (const i of range(count))
        consider({ ...moved(places[0], (FULL_TURN * i) / count, away), cost: dearest + away });
    }
    if (best) this.take(best);
    return best;
  }
}
