// The space-time diagram: a lane for each node, and a row for each step.
/** @import { Doc, Step, View } from "viewer/document.js" */
import { arc, arrowParts, pathThrough, pointsAlong } from "viewer/geometry.js";
import { byId, clamp, classes, fill, html, range, rem, shorten, svg, textWidth } from "viewer/dom.js";

const MAX_LINES = 400;

/** The mean width of a letter beside the lanes, in units. */
const LETTER_WIDTH = 0.48;

/**
 * Each kind of step has a shape of its own: a path round the origin, about 2 wide.
 * @type {Record<Step["kind"] | "gone", string>}
 */
const SHAPES = {
  input: "M0 -1.3L1.3 0L0 1.3L-1.3 0Z",
  action: "M-1 -1H1V1H-1Z",
  receive: "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0 -1 0Z",
  lose: "M-1 -1L1 1M1 -1L-1 1",
  duplicate: "M-1.3 0H1.3M0 -1.3V1.3",
  crash: "M0.7 -1.9L-1.2 0.4H-0.1L-0.7 1.9L1.2 -0.4H0.1Z",
  gone: "M-1 0A1 1 0 0 0 1 0A1 1 0 0 0 -1 0M-0.7 0.7L0.7 -0.7",
};

/**
 * @param {keyof typeof SHAPES} kind
 * @param {number} x
 * @param {number} y
 * @param {number} size
 */
function drawMark(kind, x, y, size) {
  return svg("path", { class: `mark ${kind}`, d: SHAPES[kind], transform: `translate(${x} ${y}) scale(${size})` });
}

/**
 * @typedef {object} Line A message's way from the step that sent it to a row. One that stays has a line to each receipt.
 * @property {number} flight
 * @property {number} end A step, or the row after the last for a message that is still in transit.
 * @property {boolean} arrives
 */

/**
 * @param {Doc} doc
 * @returns {Line[]}
 */
function linesOf({ states }) {
  /** @type {Line[]} */
  const lines = [];
  states.forEach(({ step, gone = [] }, end) => {
    if (step?.kind === "receive" && step.took !== undefined) lines.push({ flight: step.took, end, arrives: true });
    for (const { flight } of gone) lines.push({ flight, end, arrives: false });
  });
  const received = new Set(lines.map((line) => line.flight));
  for (const flight of states[states.length - 1].flights) {
    if (!received.has(flight)) lines.push({ flight, end: states.length, arrives: false });
  }
  return lines;
}

/**
 * Says what the marks mean that occur in a document.
 * @param {Doc} doc
 */
function drawKey({ states }) {
  /** @type {Set<keyof typeof SHAPES>} */
  const kinds = new Set(["input", "action", "receive"]);
  for (const { step, gone } of states) {
    if (step) kinds.add(step.kind);
    if (gone?.some(({ fate }) => fate !== "lost")) kinds.add("gone");
  }
  const entries = [...kinds].map((kind) => {
    const sample = svg("svg", { viewBox: "-2 -2 4 4" }, drawMark(kind, 0, 0, 1));
    return html("span", {}, sample, kind === "gone" ? "discarded or turned away" : kind);
  });
  fill(byId("key"), entries);
}

/** Timeline draws only the rows in sight, so a long trace costs no more than a short one. */
export class Timeline {
  /** @param {Doc} doc */
  constructor(doc) {
    this.doc = doc;
    this.lines = linesOf(doc);
    drawKey(doc);
    // These lengths are in pixels, and measure sets them.
    this.unit = 0;
    this.width = 0;
    this.row = 0;
    this.left = 0;
    this.lane = 0;
  }

  /** Fits the rows and the lanes to the box. */
  measure() {
    const { clientWidth, clientHeight } = byId("scroller");
    const { nodes, states } = this.doc;
    this.unit = rem();
    this.width = clientWidth;
    this.row = clamp(clientHeight / (states.length + 1), 1.6 * this.unit, 2.6 * this.unit);
    this.left = (1.2 + 0.6 * String(states.length).length) * this.unit;
    const forWords = 15 * this.unit;
    const forLanes = Math.max(0.3 * clientWidth, clientWidth - this.left - forWords);
    this.lane = Math.min(5 * this.unit, forLanes / nodes.length);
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

  /**
   * The state whose row was clicked.
   * @param {MouseEvent} event
   */
  stateAt(event) {
    return Math.floor((event.clientY - byId("extent").getBoundingClientRect().top) / this.row);
  }

  /**
   * Scrolls until a row and its neighbours are in sight.
   * @param {number} k
   */
  reveal(k) {
    const scroller = byId("scroller");
    const margin = Math.min(2.5 * this.row, scroller.clientHeight / 3);
    const least = (k + 1) * this.row + margin - scroller.clientHeight;
    const most = k * this.row - margin;
    scroller.scrollTop = clamp(scroller.scrollTop, least, most);
  }

  /** @param {View} view */
  draw(view) {
    const { doc, row } = this;
    const { scrollTop, clientHeight } = byId("scroller");
    if (clientHeight === 0 || this.width < this.unit) return;
    const first = clamp(Math.floor(scrollTop / row) - 1, 0, doc.states.length - 1);
    const last = Math.min(doc.states.length - 1, Math.ceil((scrollTop + clientHeight) / row));
    const rows = range(last - first + 1).map((i) => first + i);
    const lines = this.lines.filter(({ flight, end }) => doc.flights[flight].sent <= last && end >= first);
    const bottom = Math.min(clientHeight, this.y(doc.states.length - 0.5));
    byId("timeline").style.height = `${clientHeight}px`;
    fill(byId("timeline"), [
      svg("rect", { class: "now", x: 0, y: this.y(view.at - 0.5), width: this.width, height: row }),
      ...this.drawLoop(clientHeight),
      ...doc.nodes.map((_, node) => {
        const style = classes("lifeline", doc.ending?.starvation?.nodes.includes(node) && "starves");
        return svg("path", { class: style, d: `M${this.x(node)} 0V${bottom}` });
      }),
      ...rows.flatMap((k) => this.drawDowntime(k)),
      ...lines.slice(0, MAX_LINES).map((line) => this.drawLine(view, line, clientHeight)),
      ...rows.map((k) => this.drawStep(view, k)),
    ]);
    this.drawNames();
  }

  /** Where the lanes are narrow, only some get a name. A long name keeps its end, which tells a role's nodes apart. */
  drawNames() {
    const size = 0.85 * this.unit;
    const every = Math.ceil((1.7 * size) / this.lane);
    /** @param {string} name */
    const fitted = (name) => {
      const letters = [...shorten(name, 24)];
      while (letters.length > 2 && textWidth(letters.join("")) * size > every * this.lane - 3) letters.splice(-2, 1);
      return letters.join("");
    };
    const names = this.doc.nodes.map(
      (name, node) =>
        node % every === 0 && svg("text", { x: this.x(node), y: this.unit }, svg("title", {}, name), fitted(name)),
    );
    fill(byId("lanes"), names);
  }

  /**
   * Marks the lanes of the nodes that are down in a state.
   * @param {number} k
   */
  drawDowntime(k) {
    const { down = [] } = this.doc.states[k];
    const until = Math.min(k + 1, this.doc.states.length - 0.5);
    return down.map((node) => svg("path", { class: "downtime", d: `M${this.x(node)} ${this.y(k)}V${this.y(until)}` }));
  }

  /** @param {number} height */
  drawLoop(height) {
    const { loop, states } = this.doc;
    if (loop === undefined) return [];
    const end = states.length - 1;
    /** @param {string} words */
    const note = (words) => svg("text", { class: "loop-note", x: this.left, y: this.y(end + 1) }, words);
    if (loop === end) return [note("■ The execution stops here")];
    const top = Math.max(-height, this.y(loop + 0.5));
    const bottom = Math.min(2 * height, this.y(end + 0.5));
    const x = 0.3 * this.unit;
    const bracket = [
      { x: 3 * x, y: bottom },
      { x, y: bottom },
      { x, y: top },
      { x: x + 1, y: top },
      { x: 4 * x, y: top },
    ];
    return [
      svg("rect", { class: "loop-band", x, y: top, width: this.width - x, height: Math.max(0, bottom - top) }),
      svg("g", { class: "loop-bracket" }, ...arrowParts(bracket, 0.7 * this.unit)),
      note(`↻ Back to step ${loop + 1}, for ever`),
    ];
  }

  /**
   * @param {View} view
   * @param {Line} line
   * @param {number} height
   */
  drawLine({ at, marks }, { flight, end, arrives }, height) {
    const { label, from, to, sent } = this.doc.flights[flight];
    const start = { x: this.x(from), y: this.y(sent) };
    const goal = {
      x: arrives ? this.x(to) : this.shortOf(flight),
      y: this.y(Math.min(end, this.doc.states.length - 0.5)),
    };
    const style = classes(
      "flight",
      !arrives && "unfinished",
      sent > at && "future",
      (sent === at || end === at) && "current",
      marks.flights.includes(flight) && "lit",
    );
    const title = svg("title", {}, label);
    if (sent === end)
      return svg("g", { class: style }, title, svg("path", { class: "line", d: pathThrough([start, goal]) }));

    const curve = arc(start, goal, from === to ? Math.min(0.45 * this.lane, 0.8 * this.unit) : 0);
    // Only the part near the window is drawn, since a message can be in transit for thousands of rows.
    const shareAt = (/** @type {number} */ y) => clamp((y - start.y) / (goal.y - start.y), 0, 1);
    const enters = shareAt(-2 * this.row);
    const leaves = shareAt(height + 2 * this.row);
    const points = pointsAlong((t) => curve(enters + t * (leaves - enters)), [start, goal], 0.35 * this.unit);
    return svg("g", { class: style }, title, ...arrowParts(points, 0.55 * this.unit));
  }

  /**
   * Where a message ends that does not arrive.
   * @param {number} flight
   */
  shortOf(flight) {
    const { from, to } = this.doc.flights[flight];
    return this.x(to) + (from < to ? -0.4 : 0.4) * this.lane;
  }

  /** @param {Step} step */
  markX({ kind, node, took }) {
    if (took === undefined || kind === "receive") return this.x(node);
    return kind === "lose" ? this.shortOf(took) : this.x(this.doc.flights[took].from);
  }

  /**
   * Whether a step is the one at which something goes wrong. No one step is to blame for a loop.
   * @param {number} k
   */
  isBlamed(k) {
    const { ending, loop, states } = this.doc;
    if (states[k].step?.faults) return true;
    if (!ending) return states[k].broken?.some(({ since, unknown }) => since === k && !unknown);
    return ending.kind !== "witness" && loop === undefined && ending.reason.state === k;
  }

  /**
   * The few words after a step's name: its events, or else what it took, sent or changed.
   * @param {number} k
   */
  detail(k) {
    const { step, flights } = this.doc.states[k];
    if (step?.events) return `⚑ ${step.events.join(", ")}`;
    if (step?.took !== undefined) return this.doc.flights[step.took].label;
    const sent = flights.map((id) => this.doc.flights[id]).find((flight) => flight.sent === k);
    return sent ? `→ ${sent.label}` : (step?.effects?.join("; ") ?? "");
  }

  /**
   * @param {View} view
   * @param {number} k
   */
  drawStep({ at }, k) {
    const { step, gone = [] } = this.doc.states[k];
    const y = this.y(k);
    const size = 0.33 * this.unit;
    const differs = this.doc.ending?.serial?.step === k;
    const x = this.x(this.doc.nodes.length - 0.5) + 0.6 * this.unit;
    const letters = Math.floor((this.width - x) / (LETTER_WIDTH * this.unit)) - (step?.name.length ?? 0);
    const words = svg(
      "text",
      { class: "words", x, y },
      differs && svg("tspan", { class: "fails" }, "≠ "),
      this.isBlamed(k) && svg("tspan", { class: "fails" }, "✗ "),
      svg("tspan", { class: "rule" }, step?.name ?? "start"),
      step && ` ${shorten(this.detail(k), Math.max(2, letters - 2))}`,
    );
    const dropped = gone.filter(({ fate }) => fate !== "lost");
    return svg(
      "g",
      { class: classes("event", k > at && "future", differs && "differs"), "data-step": k },
      differs && svg("rect", { x: 1, y: y - this.row / 2, width: this.width - 2, height: this.row }),
      svg("text", { class: "number", x: this.left - 0.2 * this.unit, y }, String(k)),
      ...dropped.map(({ flight }) => drawMark("gone", this.shortOf(flight), y, size)),
      step && drawMark(step.kind, this.markX(step), y, size),
      words,
    );
  }
}
