/** @import { View } from "viewer/document.js" */
/** @import { Box, Point } from "viewer/geometry.js" */
/** @import { Plan } from "viewer/plan.js" */
import { FULL_TURN, QUARTER_TURN, arc, distance, heading, pathThrough, pointsAlong } from "viewer/geometry.js";
import { clamp, range, svg } from "viewer/dom.js";
import { Room } from "viewer/room.js";
import { neighbors } from "viewer/layout.js";

/** The bends, in units, that a curve tries in turn to get round the nodes in its way. */
const DETOURS = [0, 1.5, 3, -2, -4, 5];

/** Stage is the space in which one state is drawn. The arrows, the messages and the nodes share it. */
export class Stage {
  /**
   * @param {View} view
   * @param {Plan} plan
   */
  constructor(view, plan) {
    this.view = view;
    this.unit = plan.unit;
    this.radius = plan.radius;
    this.names = plan.names;
    /** A node that the page points at has a halo. */
    this.points = plan.places.map((place, node) => ({
      ...place,
      halo: view.marks.nodes.includes(node) ? 0.4 * plan.unit : 0,
    }));
    this.room = new Room(plan.width, plan.height);
    for (const node of this.points.keys()) this.room.take(this.boxOf(node));
    /**
     * What is left out, in words.
     * @type {string[]}
     */
    this.omitted = [];
  }

  /**
   * The room that a node takes, with its halo.
   * @param {number} node
   * @returns {Box}
   */
  boxOf(node) {
    const { x, y, reach, halo } = this.points[node];
    const height = 2.2 * this.radius + 2 * halo;
    return { x, y, width: height + 2 * reach, height };
  }

  /** Draws the tree or the ring. */
  edges() {
    return this.view.doc.edges.map(([a, b]) => {
      const ends = [this.points[a], this.points[b]];
      this.room.drawLine(pointsAlong(arc(ends[0], ends[1], 0), ends, this.radius), 0.5);
      return svg("path", { class: "edge", d: pathThrough(ends) });
    });
  }

  /**
   * The middle of the widest gap between a node's edges.
   * @param {number} node
   */
  openSide(node) {
    const { doc } = this.view;
    const others = doc.tree ? neighbors(doc, node) : range(doc.nodes.length).filter((other) => other !== node);
    if (others.length === 0) return -QUARTER_TURN;
    const angles = others.map((other) => heading(this.points[node], this.points[other])).sort((a, b) => a - b);
    const gaps = angles.map((angle, i) => (angles[i + 1] ?? angles[0] + FULL_TURN) - angle);
    const widest = gaps.indexOf(Math.max(...gaps));
    return angles[widest] + gaps[widest] / 2;
  }

  /**
   * A curve between two nodes that keeps clear of the others, and inside the stage.
   * @param {number} from
   * @param {number} to
   * @param {number} bend
   */
  route(from, to, bend) {
    const others = this.points.filter((_, node) => node !== from && node !== to);
    /** @param {Point} point */
    const isClear = (point) => {
      const inside = point.x >= 0 && point.y >= 0 && point.x <= this.room.width && point.y <= this.room.height;
      return inside && others.every((other) => distance(point, other) >= 1.6 * this.radius);
    };
    const samples = range(20).map((i) => (i + 0.5) / 20);
    const curves = DETOURS.map((detour) => arc(this.points[from], this.points[to], bend + detour * this.unit));
    return curves.find((curve) => samples.map(curve).every(isClear)) ?? curves[0];
  }

  /**
   * The places for a label round a node, best on its open side.
   * @param {number} node
   * @param {number} width
   * @param {number} height
   * @param {number} gap
   */
  placesAround(node, width, height, gap) {
    const box = this.boxOf(node);
    const across = (box.width + width) / 2 + gap;
    const down = (box.height + height) / 2 + gap;
    const open = this.openSide(node);
    const turns = [0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5, 6, -6, 7, -7, 8];
    return [0, 1.2 * this.unit].flatMap((further) =>
      turns.map((turn) => {
        const angle = open + (turn * FULL_TURN) / turns.length;
        const toSquare = 1 / Math.max(Math.abs(Math.cos(angle)), Math.abs(Math.sin(angle)));
        return {
          x: box.x + toSquare * Math.cos(angle) * (across + further),
          y: box.y + toSquare * Math.sin(angle) * (down + further),
          cost: 2 * Math.abs(turn) + further + 0.3 * this.unit * (toSquare - 1),
        };
      }),
    );
  }

  /**
   * A thin line from a label to what it belongs to, unless the two are within `near`.
   * @param {Box} box
   * @param {Point} anchor
   * @param {number} near
   */
  leader(box, anchor, near) {
    const edge = {
      x: clamp(anchor.x, box.x - box.width / 2, box.x + box.width / 2),
      y: clamp(anchor.y, box.y - box.height / 2, box.y + box.height / 2),
    };
    if (distance(edge, anchor) <= near) return undefined;
    this.room.drawLine(pointsAlong(arc(edge, anchor, 0), [], 0), 0.5);
    return svg("path", { class: "leader", d: pathThrough([edge, anchor]) });
  }
}
