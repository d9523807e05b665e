/** @import { Doc, View } from "./document.js" */
import { arc, arrowParts, pathThrough, pointsAlong } from "./geometry.js";
import { byId, classes, fill, rem, shorten, svg, textWidth } from "./dom.js";

const MAX_LINES = 400;

/** Timeline is the space-time diagram. It draws only the rows in sight, so a long trace costs no more than a short one. */
export class Timeline {
  /** @param {Doc} doc */
  constructor(doc) {
    this.doc = doc;
    /** For each flight, the step that received or lost it, or else the row after the last. */
    this.ends = doc.flights.map(() => doc.states.length);
    doc.states.forEach(({ step }, k) => {
      if (step?.took !== undefined && step.kind !== "duplicate") this.ends[step.took] = k;
    });

    const { clientWidth, clientHeight } = byId("scroller");
    const { nodes, states } = doc;
    this.unit = rem();
    this.width = clientWidth;
    this.row = Math.max(1.75 * this.unit, Math.min(2.6 * this.unit, clientHeight / (states.length + 1)));
    this.left = (1.2 + 0.6 * String(states.length).length) * this.unit;
    this.lane = Math.min(6 * this.unit, Math.max(0.3 * clientWidth, clientWidth - this.left - 11 * this.unit) / nodes.length);
    byId("extent").style.height = `${Math.max(clientHeight, (states.length + 1) * this.row)}px`;
  }

  /** @param {number} node */
  x(node) {
    return this.left + (node + 0.5) * this.lane;
  }

  /** @param {number} k */
  y(k) {
    return (k + 0.5) * this.row - byId("scroller").scrollTop;
  }

  /** The state whose row was clicked. @param {MouseEvent} event */
  stateAt(event) {
    return Math.floor((event.clientY - byId("extent").getBoundingClientRect().top) / this.row);
  }

  /** Scrolls until a row and its neighbours are in sight. @param {number} k */
  reveal(k) {
    const scroller = byId("scroller");
    const margin = Math.min(2.5 * this.row, scroller.clientHeight / 3);
    const [least, most] = [(k + 1) * this.row + margin - scroller.clientHeight, k * this.row - margin];
    scroller.scrollTop = Math.max(least, Math.min(scroller.scrollTop, most));
  }

  /** @param {View} view */
  draw(view) {
    const { doc, row } = this;
    const { scrollTop, clientHeight } = byId("scroller");
    const first = Math.max(0, Math.floor(scrollTop / row) - 1);
    const last = Math.min(doc.states.length - 1, Math.ceil((scrollTop + clientHeight) / row));
    const rows = Array.from({ length: last - first + 1 }, (_, i) => first + i);
    const inSight = new Set(rows.flatMap((k) => doc.states[k].flights.slice(0, MAX_LINES)));
    const bottom = Math.min(clientHeight, this.y(doc.states.length - 0.5));
    byId("timeline").style.height = `${clientHeight}px`;
    fill(byId("timeline"), [
      svg("rect", { class: "now", x: 0, y: this.y(view.at - 0.5), width: this.width, height: row }),
      ...this.loopMarks(clientHeight),
      ...doc.nodes.map((_, node) => svg("path", { class: "lifeline", d: `M${this.x(node)} 0V${bottom}` })),
      ...[...inSight].slice(0, MAX_LINES).map((id) => this.flight(view, id, clientHeight)),
      ...rows.map((k) => this.step(view, k)),
    ]);
    const every = Math.ceil((1.15 * this.unit) / this.lane);
    const letters = Math.max(2, Math.floor((every * this.lane) / (0.66 * this.unit)));
    const names = doc.nodes.map((name, node) => node % every === 0 &&
      svg("text", { x: this.x(node), y: this.unit }, svg("title", {}, name), shorten(name, letters)));
    byId("lanes").style.fontSize = `${Math.min(0.88 * this.unit, 0.6 * every * this.lane)}px`;
    fill(byId("lanes"), [...names, ...this.key()]);
  }

  /** Says what the marks of the three kinds of rule mean. */
  key() {
    let x = this.x(this.doc.nodes.length - 0.5) + 0.9 * this.unit;
    return ["input", "action", "receive"].map((kind) => {
      const entry = svg("g", { class: "key" }, this.mark(kind, x, this.unit), svg("text", { x: x + 0.62 * this.unit, y: this.unit }, kind));
      x += 1.02 * this.unit + textWidth(kind, 0.72 * this.unit);
      return entry;
    });
  }

  /** @param {number} height */
  loopMarks(height) {
    const { loop, states } = this.doc;
    if (loop === undefined) return [];
    const end = states.length - 1;
    /** @param {string} words */
    const note = (words) => svg("text", { class: "loop-note", x: this.left, y: this.y(end + 1) }, words);
    if (loop === end) return [note("■ The execution stops here")];
    const [top, bottom] = [Math.max(-height, this.y(loop + 0.5)), Math.min(2 * height, this.y(end + 0.5))];
    const [x, right] = [0.3 * this.unit, 0.9 * this.unit];
    const bracket = [{ x: right, y: bottom }, { x, y: bottom }, { x, y: top }, { x: x + 1, y: top }, { x: right + 0.3 * this.unit, y: top }];
    return [
      svg("rect", { class: "loop-band", x, y: top, width: this.width - x, height: Math.max(0, bottom - top) }),
      svg("g", { class: "loop-bracket" }, ...arrowParts(bracket, 0.7 * this.unit)),
      note(`↻ Back to step ${loop + 1}, for ever`),
    ];
  }

  /** @param {View} view @param {number} id @param {number} height */
  flight({ at, reason }, id, height) {
    const { label, from, to, sent } = this.doc.flights[id];
    const end = this.ends[id];
    const arrives = this.doc.states[end]?.step?.kind === "receive";
    const start = { x: this.x(from), y: this.y(sent) };
    const goal = { x: this.x(to), y: this.y(Math.min(end, this.doc.states.length - 0.5)) };
    if (!arrives) goal.x = this.shortOf(from, to);
    const curve = arc(start, goal, from === to ? Math.min(0.45 * this.lane, 0.8 * this.unit) : 0);
    // Only the part near the window is drawn, since a message can be in transit for thousands of rows.
    const share = (/** @type {number} */ y) => Math.max(0, Math.min(1, (y - start.y) / (goal.y - start.y)));
    const [lo, hi] = [share(-2 * this.row), share(height + 2 * this.row)];
    const points = pointsAlong((t) => curve(lo + t * (hi - lo)), [start, goal], 0.35 * this.unit);
    const kind = classes("flight", !arrives && "unfinished", sent > at && "future", (sent === at || end === at) && "current",
      reason?.flights.includes(id) && "lit");
    return svg("g", { class: kind }, svg("title", {}, label), ...arrowParts(points, 0.55 * this.unit));
  }

  /** Where a message ends that does not arrive. @param {number} from @param {number} to */
  shortOf(from, to) {
    return this.x(to) + (from < to ? -0.4 : 0.4) * this.lane;
  }

  /** @param {View} view @param {number} k */
  step({ at }, k) {
    const { step, broken } = this.doc.states[k];
    const y = this.y(k);
    const taken = step?.took === undefined ? undefined : this.doc.flights[step.took];
    let x = this.x(step?.node ?? 0);
    if (taken && step?.kind !== "receive") x = step?.kind === "lose" ? this.shortOf(taken.from, taken.to) : this.x(taken.from);
    const sent = this.doc.states[k].flights.map((id) => this.doc.flights[id]).find((flight) => flight.sent === k);
    const detail = taken?.label ?? (sent && `→ ${sent.label}`) ?? step?.effects?.join("; ") ?? "";
    const { ending, loop } = this.doc;
    const blamed = ending?.kind !== "witness" && loop === undefined; // no one step violates a liveness property
    const fails = step?.faults ||
      (ending ? blamed && ending.reason.state === k : broken?.some(({ since, unknown }) => since === k && !unknown));
    const words = svg("text", { class: "words", x: this.x(this.doc.nodes.length - 0.5) + 0.6 * this.unit, y },
      fails && svg("tspan", { class: "fails" }, "✗ "),
      svg("tspan", { class: "rule" }, step?.name ?? "start"), step && ` ${detail}`);
    return svg("g", { class: classes("event", k > at && "future"), "data-step": k },
      svg("text", { class: "number", x: this.left - 0.2 * this.unit, y }, String(k)),
      step && this.mark(step.kind, x, y),
      words);
  }

  /** Each kind of step has a shape of its own. @param {string} kind @param {number} x @param {number} y */
  mark(kind, x, y) {
    const r = 0.33 * this.unit;
    /** @param {number[][]} corners */
    const through = (...corners) => pathThrough(corners.map(([dx, dy]) => ({ x: x + dx * r, y: y + dy * r })));
    const shape = {
      input: through([0, -1.3], [1.3, 0], [0, 1.3], [-1.3, 0]) + "Z",
      action: through([-1, -1], [1, -1], [1, 1], [-1, 1]) + "Z",
      lose: through([-1, -1], [1, 1]) + through([1, -1], [-1, 1]),
      duplicate: through([-1.3, 0], [1.3, 0]) + through([0, -1.3], [0, 1.3]),
    }[kind];
    return shape ? svg("path", { class: `mark ${kind}`, d: shape }) : svg("circle", { class: "mark", cx: x, cy: y, r });
  }
}
