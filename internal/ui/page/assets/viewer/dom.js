// Text reaches the page only as text nodes and attribute values, so nothing from a spec can become markup.
/** @import { Doc } from "viewer/document.js" */

/** @typedef {Record<string, string | number | boolean | undefined>} Attributes */
/** @typedef {Node | string | false | undefined} Child */

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  fill(element, children);
  return element;
}

/**
 * Replaces an element's children.
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(attributes, act, ...children) {
  const element = html("button", attributes, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * Puts a title before the chips, on the line of the first.
 * @param {string} title
 * @param {HTMLElement[]} chips
 */
export function titled(title, chips) {
  if (chips.length === 0) return [];
  const [first, ...rest] = chips;
  return [html("div", { class: "titled" }, html("h2", {}, title), first), ...rest];
}

/**
 * Replaces an element's children, and gives the focus back to the one with the id that had it.
 * @param {Element} element
 * @param {Child[]} children
 */
export function refill(element, children) {
  const focused = element.contains(document.activeElement) ? document.activeElement?.id : undefined;
  fill(element, children);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
}

/**
 * Scrolls a box just far enough to show something in it. Unlike scrollIntoView, it never moves the page.
 * @param {Element} box
 * @param {Element} target
 * @param {{left?: number, top?: number, margin?: number}} options What sticky heads cover, and the room to leave all round.
 */
export function reveal(box, target, { left = 0, top = 0, margin = 0 } = {}) {
  const outer = box.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  /**
   * @param {number} before How far the target's start is inside the box.
   * @param {number} after How far its end is.
   */
  const shift = (before, after) => Math.min(before - margin, Math.max(0, margin - after));
  box.scrollLeft += shift(inner.left - outer.left - left, outer.left + box.clientWidth - inner.right);
  box.scrollTop += shift(inner.top - outer.top - top, outer.top + box.clientHeight - inner.bottom);
}

/**
 * Saves a file through the browser.
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const address = URL.createObjectURL(content);
  html("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000); // by then the browser has read it
}

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(most, value));
}

/**
 * The whole numbers from 0 up to, but without, `count`.
 * @param {number} count
 */
export function range(count) {
  return Array.from({ length: count }, (_, i) => i);
}

/**
 * Makes a function of a document remember its result.
 * @template T
 * @param {(doc: Doc) => T} compute
 * @returns {(doc: Doc) => T}
 */
export function oncePerDocument(compute) {
  const results = new WeakMap();
  return (doc) => {
    if (!results.has(doc)) results.set(doc, compute(doc));
    return results.get(doc);
  };
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {string} id */
export function inputById(id) {
  return /** @type {HTMLInputElement} */ (byId(id));
}

/** @param {(string | false | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/** The size of the page's text in pixels, which grows with the window. The diagrams measure by it. */
export function rem() {
  return parseFloat(getComputedStyle(document.documentElement).fontSize);
}

/**
 * @param {string} text
 * @param {number} most
 */
export function shorten(text, most) {
  const letters = [...text];
  return letters.length > most ? letters.slice(0, most - 1).join("") + "…" : text;
}

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
const RULER_SIZE = 100;
ruler.font = `700 ${RULER_SIZE}px system-ui, sans-serif`;

/**
 * The width of bold text, in units of its size.
 * @param {string} text
 */
export function textWidth(text) {
  return ruler.measureText(text).width / RULER_SIZE;
}
