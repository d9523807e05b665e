// The history: a lane for each node, in which a bar runs from a call to its answer. Time runs to the right, with a
// column for each event, so two bars overlap just when their operations do.
/** @import { Happening, Operation, View } from "viewer/document.js" */
import { button, byId, classes, html, refill, reveal, shorten } from "viewer/dom.js";

/** A long history shows this many events on each side of the step on show. */
const REACH = 60;

/** Grid lines count from 1, and the first column has the names. */
const FIRST_COLUMN = 2;

/**
 * @param {View} view
 * @param {(at: number) => void} go
 */
export function drawHistory(view, go) {
  const { history = [], nodes } = view.doc;
  byId("history").hidden = history.length === 0;
  if (history.length === 0) return;

  const events = history.flatMap(({ start, end }) => (end ? [start, end] : [start]));
  const past = events.filter(({ step }) => step <= view.at).length;
  const first = Math.max(0, past - REACH);
  const last = Math.min(events.length - 1, past + REACH);
  /** @param {Operation} operation */
  const endOf = ({ start, end, pending }) => (pending ? last : (end ?? start).order);
  const inSight = history.filter((operation) => operation.start.order <= last && endOf(operation) >= first);
  const lanes = [...new Set(history.map(({ node }) => node))].sort((a, b) => a - b);

  /**
   * @param {HTMLElement} element
   * @param {number} node
   * @param {number} from
   * @param {number} to
   */
  const put = (element, node, from, to) => {
    element.style.gridRow = String(lanes.indexOf(node) + 1);
    element.style.gridColumn = `${FIRST_COLUMN + from - first} / span ${to - from + 1}`;
    return element;
  };
  /** @param {Operation} operation */
  const drawOperation = (operation) => {
    const { node, start, end, pending } = operation;
    const refused = start.refused || end?.refused;
    const bar = html("div", { class: classes("bar", pending && "pending", refused && "refused") });
    const ends = (end ? [start, end] : [start]).filter(({ order }) => first <= order && order <= last);
    return [
      put(bar, node, Math.max(first, start.order), Math.min(last, endOf(operation))),
      ...ends.map((event) => put(drawEvent(view, event, go), node, event.order, event.order)),
    ];
  };
  const names = lanes.map((node) => put(html("b", { class: "lane" }, nodes[node]), node, first - 1, first - 1));
  const box = byId("history-lanes");
  refill(box, [...inSight.flatMap(drawOperation), ...names]);
  const refuser = history.find(({ start, end }) => start.refused || end?.refused)?.node;
  if (refuser !== undefined && last === events.length - 1)
    box.append(put(drawAllowed(view), refuser, last + 1, last + 1));

  const latest = (past === events.length && box.querySelector(".allowed")) || box.querySelector(`#event${past - 1}`);
  if (latest) reveal(box, latest, { left: names[0].offsetWidth, margin: 8 });
}

/**
 * What the service would have taken in place of the refused event.
 * @param {View} view
 */
function drawAllowed({ doc: { allowed = [] } }) {
  const labels = allowed.map(({ label }) => label).join(" or ");
  return html(
    "span",
    { class: "allowed", title: labels },
    `allowed: ${shorten(labels, 60) || "nothing from this node"}`,
  );
}

/**
 * @param {View} view
 * @param {Happening} event
 * @param {(at: number) => void} go
 */
function drawEvent({ at }, { label, step, order, refused }, go) {
  const attributes = {
    id: `event${order}`,
    class: classes("happening", step === at && "current", step > at && "future", refused && "refused"),
    title: refused ? `Step ${step}: the service does not allow this` : `Step ${step}`,
  };
  return button(attributes, () => go(step), refused && "✗ ", label);
}
