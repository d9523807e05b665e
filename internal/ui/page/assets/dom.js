// Text reaches the page only as text nodes and attribute values, so nothing from a spec can become markup.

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

/** Replaces an element's children. @param {Element} element @param {Child[]} children */
export function fill(element, children) {
  element.replaceChildren();
  for (const child of children) if (child) element.append(child);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

/** @param {string} tag @param {Attributes} attributes @param {Child[]} children */
export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {Attributes} attributes @param {() => void} act @param {Child[]} children */
export function button(attributes, act, ...children) {
  const element = html("button", attributes, ...children);
  element.addEventListener("click", act);
  return element;
}

/** Puts a title before the chips, on the line of the first. @param {string} title @param {HTMLElement[]} chips */
export function titled(title, chips) {
  return chips.map((chip, i) => (i ? chip : html("div", { class: "titled" }, html("h2", {}, title), chip)));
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

/** @param {string} text @param {number} most */
export function shorten(text, most) {
  const letters = [...text];
  return letters.length > most ? letters.slice(0, most - 1).join("") + "…" : text;
}

const ruler = document.createElement("canvas").getContext("2d");

/** The width of bold text. @param {string} text @param {number} size */
export function textWidth(text, size) {
  if (!ruler) return text.length * size * 0.6;
  ruler.font = `600 ${size}px system-ui, sans-serif`;
  return ruler.measureText(text).width;
}
