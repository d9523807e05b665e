// Which of the messages in transit the stage draws.
/** @import { Doc, View } from "viewer/document.js" */
import { oncePerDocument, shorten, textWidth } from "viewer/dom.js";

/** The most that are drawn on one route, and in all. Those that are news may double each number. */
const MAX_ON_ROUTE = 4;
const MAX_MESSAGES = 48;

export const LONGEST_LABEL = 24;

/** For each flight in a set that is ever received, the first step that does so. */
const firstReceipts = oncePerDocument((doc) => {
  /** @type {Map<number, number>} */
  const receipts = new Map();
  doc.states.forEach(({ step }, k) => {
    if (step?.took !== undefined && doc.flights[step.took].inSet && !receipts.has(step.took))
      receipts.set(step.took, k);
  });
  return receipts;
});

/**
 * A set keeps every message, and those that have been received would bury the others.
 * @param {Doc} doc
 * @param {number} at
 * @param {number} id
 */
function isSpent(doc, at, id) {
  return (firstReceipts(doc).get(id) ?? Infinity) < at && doc.states[at].step?.took !== id;
}

/**
 * The width of a message's label, in units of the stage's text.
 * @param {string} text
 */
export function labelWidth(text) {
  return 0.85 * textWidth(text) + 1.85;
}

/** The most width, in units, that the labels of one state take together. */
export const busiestTraffic = oncePerDocument((doc) => {
  const texts = doc.flights.map(({ label }) => shorten(label, LONGEST_LABEL));
  const widths = new Map([...new Set(texts)].map((text) => [text, labelWidth(text)]));
  const totals = doc.states.map(({ flights }, at) => {
    const drawn = flights.filter((id) => !isSpent(doc, at, id)).slice(0, MAX_MESSAGES);
    return drawn.reduce((sum, id) => sum + (widths.get(texts[id]) ?? 0), 0);
  });
  return totals.reduce((a, b) => Math.max(a, b));
});

/**
 * Gives the flights to draw on each route, oldest first, and says what is left out. Routes with news come first, so
 * that their labels get the best places.
 * @param {View} view
 */
export function chooseMessages({ doc, at, marks }) {
  const { flights, gone = [] } = doc.states[at];
  /** @param {number} id */
  const isNews = (id) => doc.flights[id].sent === at || marks.flights.includes(id) || !flights.includes(id);
  const all = [...flights, ...gone.map(({ flight }) => flight)].sort((a, b) => a - b);
  const wanted = all.filter((id) => isNews(id) || !isSpent(doc, at, id));

  /** @type {Map<string, number[]>} */
  const byRoute = new Map();
  let drawn = 0;
  for (const id of wanted) {
    const key = `${doc.flights[id].from} ${doc.flights[id].to}`;
    const queue = byRoute.get(key) ?? [];
    const allowance = isNews(id) ? 2 : 1;
    if (queue.length >= allowance * MAX_ON_ROUTE || drawn >= allowance * MAX_MESSAGES) continue;
    byRoute.set(key, [...queue, id]);
    drawn++;
  }
  const omitted = [];
  if (wanted.length < all.length) omitted.push(`${all.length - wanted.length} received and still in the set`);
  if (drawn < wanted.length) omitted.push(`${wanted.length - drawn} of ${wanted.length} messages`);
  const queues = [...byRoute.values()].sort((a, b) => Number(b.some(isNews)) - Number(a.some(isNews)));
  return { queues, omitted };
}
