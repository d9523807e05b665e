/** @import { Curve, Point } from "./geometry.js" */
/** @import { Stage } from "./stage.js" */
import { arc, arrowParts, dart, distance, heading, moved, pointsAlong } from "./geometry.js";
import { classes, shorten, svg, textWidth } from "./dom.js";

const MAX_DRAWN = 48;
const MAX_IN_CHANNEL = 4;

/**
 * Draws each message in transit as a label on a dotted route. In one channel the oldest is nearest to the receiver.
 * @param {Stage} stage @param {boolean} animate
 */
export function drawMessages(stage, animate) {
  const { doc, at, reason } = stage.view;
  const { step, flights } = doc.states[at];
  const inTransit = step?.kind === "lose" && step.took !== undefined ? [step.took, ...flights] : flights;
  const striking = (/** @type {number} */ id) => doc.flights[id].sent === at || reason?.flights.includes(id);
  /** @type {Map<string, number[]>} */
  const channels = new Map();
  let drawn = 0;
  inTransit.forEach((id) => {
    const key = `${doc.flights[id].from} ${doc.flights[id].to}`;
    const queue = channels.get(key) ?? [];
    const allowance = striking(id) ? 2 : 1;
    if (queue.length >= allowance * MAX_IN_CHANNEL || drawn >= allowance * MAX_DRAWN) return;
    channels.set(key, [...queue, id]);
    drawn++;
  });
  if (drawn < inTransit.length) stage.omitted.push(`${inTransit.length - drawn} of ${flights.length} messages`);
  const parts = [...channels.values()].map((queue) => drawChannel(stage, queue, animate));
  return { routes: parts.flatMap((part) => part.routes), labels: parts.flatMap((part) => part.labels).map((label) => label.element) };
}

/** @param {Stage} stage @param {number[]} queue @param {boolean} animate */
function drawChannel(stage, queue, animate) {
  const { from, to } = stage.view.doc.flights[queue[0]];
  const [start, end] = [stage.points[from], stage.points[to]];
  const { unit, radius } = stage;
  if (from === to) {
    /** @param {number} width */
    const around = (width) => [2.1, 3.4, 4.7].flatMap((away) => [0, 1, -1, 2, -2, 3, -3, 4].map((turn) => {
      const side = moved({ x: 0, y: 0 }, stage.openSide(from) + (turn * Math.PI) / 4, 1);
      return { x: start.x + side.x * (radius + away * unit + width / 2 - 0.6 * unit), y: start.y + side.y * (radius + away * unit) };
    }));
    const labels = queue.map((id) => drawLabel(stage, id, around, (place) => heading(place, start), animate));
    return { routes: labels.map(({ box }) => drawRoute(stage, arc(box, start, 0), [start])), labels };
  }
  const curve = stage.route(from, to, -Math.max(0.9 * unit, 0.09 * distance(start, end)));
  const labels = queue.map((id, i) => {
    const ideal = 1 - (i + 1) / (queue.length + 1);
    const places = [0, 1, -1, 2, -2].flatMap((aside) => [0, 0.2, -0.2, 0.4, -0.4].map((shift) =>
      moved(curve(ideal + shift / (queue.length + 1)), heading(start, end) + Math.PI / 2, aside * 0.9 * unit)));
    return drawLabel(stage, id, () => places, () => heading(start, end), animate);
  });
  return { routes: [drawRoute(stage, curve, [start, end])], labels };
}

/** @param {Stage} stage @param {Curve} curve @param {Point[]} ends */
function drawRoute(stage, curve, ends) {
  const points = pointsAlong(curve, ends, stage.radius * 1.25);
  stage.reserve(points, 0.6);
  return svg("g", { class: "route" }, ...arrowParts(points, 0.6 * stage.unit));
}

/**
 * @param {Stage} stage @param {number} id
 * @param {(width: number) => Point[]} places
 * @param {(place: Point) => number} direction
 * @param {boolean} animate
 */
function drawLabel(stage, id, places, direction, animate) {
  const { doc, at, reason } = stage.view;
  const { unit } = stage;
  const { label, from, to, sent } = doc.flights[id];
  const lit = reason?.flights.includes(id);
  const lost = !doc.states[at].flights.includes(id);
  const fresh = at > 0 && sent === at;
  const text = (lost ? "lost: " : "") + shorten(label, 24);
  const [width, height] = [textWidth(text, 0.85 * unit) + 1.85 * unit, 1.4 * unit];
  const box = stage.room.place(places(width), width, height);
  const angle = direction(box);
  const side = Math.cos(angle) < -0.01 ? -1 : 1;
  const element = svg("g", { class: classes("message", fresh && "changed", lit && "lit", lost && "lost"), "data-flight": id },
    svg("title", {}, `${label} from ${doc.nodes[from]} to ${doc.nodes[to]}`),
    svg("rect", { x: box.x - width / 2, y: box.y - height / 2, width, height, rx: height / 2 }),
    svg("text", { x: box.x - side * 0.42 * unit, y: box.y }, text),
    dart({ x: box.x + side * (width / 2 - 0.7 * unit), y: box.y }, angle, 0.85 * unit));
  if (animate && fresh) {
    const { x, y } = stage.points[from];
    element.animate([{ transform: `translate(${x - box.x}px, ${y - box.y}px)`, opacity: 0.2 }, {}], { duration: 300, easing: "ease-out" });
  }
  return { element, box };
}
