// Each message in transit is a label on a dotted route. Of those on one route, the oldest is nearest to the receiver.
/** @import { View } from "viewer/document.js" */
/** @import { Box, Curve, Point } from "viewer/geometry.js" */
/** @import { Stage } from "viewer/stage.js" */
import {
  QUARTER_TURN,
  arc,
  arrowParts,
  corners,
  dart,
  distance,
  heading,
  moved,
  pointsAlong,
} from "viewer/geometry.js";
import { classes, shorten, svg } from "viewer/dom.js";
import { LONGEST_LABEL, chooseMessages, labelWidth } from "viewer/traffic.js";

const ROUTE_WEIGHT = 0.7;

/**
 * @typedef {object} Route The messages from one node to another.
 * @property {number} from
 * @property {number} to
 * @property {number[]} flights
 * @property {Curve} curve
 * @property {Point[]} points There are none from a node to itself.
 */

/**
 * Lays the routes of the messages to draw. Labels come later, so that they can avoid every route.
 * @param {Stage} stage
 * @returns {Route[]}
 */
export function layRoutes(stage) {
  const { doc } = stage.view;
  const { queues, omitted } = chooseMessages(stage.view);
  stage.omitted.push(...omitted);
  return queues.map((queue) => {
    const { from, to } = doc.flights[queue[0]];
    const ends = [stage.points[from], stage.points[to]];
    const curve = stage.route(from, to, -Math.max(0.9 * stage.unit, 0.09 * distance(ends[0], ends[1])));
    const points = from === to ? [] : pointsAlong(curve, ends, 1.25 * stage.radius);
    stage.room.drawLine(points, ROUTE_WEIGHT);
    return { from, to, flights: queue, curve, points };
  });
}

/**
 * Draws a route and its labels.
 * @param {Stage} stage
 * @param {Route} route
 * @param {boolean} animate
 */
export function drawRoute(stage, route, animate) {
  const { doc, at } = stage.view;
  const receiver = stage.points[route.to];
  const full = doc.states[at].full?.some(({ from, to }) => from === route.from && to === route.to);
  /** @param {Point[]} points */
  const line = (points) =>
    svg("g", { class: classes("route", full && "full") }, ...arrowParts(points, 0.6 * stage.unit));
  /** @type {(Element | undefined)[]} */
  const lines = [line(route.points)];
  /** @type {Element[]} */
  const labels = [];

  stage.room.drawLine(route.points, -ROUTE_WEIGHT); // a label is meant to lie on its own route
  route.flights.forEach((id, position) => {
    const text = labelOf(stage.view, id);
    const width = labelWidth(text) * stage.unit;
    const height = 1.4 * stage.unit;
    const own = route.from === route.to;
    const places = own
      ? stage.placesAround(route.to, width, height, 1.4 * stage.unit)
      : placesAlong(stage, route, position);
    const box = stage.room.place(places, width, height);
    if (!box) {
      stage.omitted.push(text);
      return;
    }
    if (own) {
      const points = pointsAlong(arc(box, receiver, 0), [receiver], 1.25 * stage.radius);
      stage.room.drawLine(points, 3 * ROUTE_WEIGHT);
      lines.push(line(points));
    } else {
      const nearest = route.points.reduce((a, b) => (distance(b, box) < distance(a, box) ? b : a), route.curve(0.5));
      lines.push(stage.leader(box, nearest, 0));
    }
    const direction = heading(own ? box : stage.points[route.from], receiver);
    labels.push(drawLabel(stage, id, box, direction, animate));
  });
  stage.room.drawLine(route.points, ROUTE_WEIGHT);
  return { lines, labels };
}

/**
 * The places for a label on its route or beside it, the ideal one first.
 * @param {Stage} stage
 * @param {Route} route
 * @param {number} position In the queue.
 */
function placesAlong(stage, { from, to, flights, curve }, position) {
  const share = 1 / (flights.length + 1);
  const ideal = 1 - (position + 1) * share;
  const sideways = heading(stage.points[from], stage.points[to]) + QUARTER_TURN;
  return [0, 0.6, -0.6, 1.3, -1.3, 2.2].flatMap((aside) =>
    [0, 0.15, -0.15, 0.3, -0.3, 0.45, -0.45].map((along) => ({
      ...moved(curve(ideal + along * share), sideways, aside * stage.unit),
      cost: (1.5 * Math.abs(aside) + 2 * Math.abs(along)) * stage.unit,
    })),
  );
}

/**
 * What the step did away with a message by, if it did.
 * @param {View} view
 * @param {number} id
 */
function fateOf({ doc, at }, id) {
  return doc.states[at].gone?.find(({ flight }) => flight === id)?.fate;
}

/**
 * @param {View} view
 * @param {number} id
 */
function labelOf(view, id) {
  const label = shorten(view.doc.flights[id].label, LONGEST_LABEL);
  const note = view.marks.undelivered.includes(id) ? "stuck" : fateOf(view, id);
  return note ? `${note}: ${label}` : label;
}

/**
 * @param {Stage} stage
 * @param {number} id
 * @param {Box} box
 * @param {number} direction
 * @param {boolean} animate
 */
function drawLabel(stage, id, box, direction, animate) {
  const { view, unit } = stage;
  const { label, from, to, sent } = view.doc.flights[id];
  const fresh = view.at > 0 && sent === view.at;
  const dartSide = Math.cos(direction) < -0.01 ? -1 : 1;
  const style = classes(
    "message",
    fresh && "changed",
    view.marks.flights.includes(id) && "lit",
    fateOf(view, id) && "gone",
  );
  const element = svg(
    "g",
    { class: style, "data-flight": id },
    svg("title", {}, `${label} from ${view.doc.nodes[from]} to ${view.doc.nodes[to]}`),
    svg("rect", { ...corners(box), rx: box.height / 2 }),
    svg("text", { x: box.x - dartSide * 0.42 * unit, y: box.y }, labelOf(view, id)),
    dart({ x: box.x + dartSide * (box.width / 2 - 0.7 * unit), y: box.y }, direction, 0.85 * unit),
  );
  if (animate && fresh) {
    const sender = stage.points[from];
    const atSender = { transform: `translate(${sender.x - box.x}px, ${sender.y - box.y}px)`, opacity: 0.2 };
    element.animate([atSender, {}], { duration: 300, easing: "ease-out" });
  }
  return element;
}
