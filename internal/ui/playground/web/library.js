// The list from which a spec is opened.
/** @import { BundledSpec } from "./checker.js" */
/** @import { Work } from "./link.js" */
import { byId, fill, html, shorten } from "viewer/dom.js";
import { drafts } from "./drafts.js";
import welcome from "./welcome.ioa";

/** @type {Work} */
export const WELCOME = { text: welcome, options: {} };

/** Library offers the first example, the user's drafts and the bundled specs. */
export class Library {
  /** @param {(work: Work) => void} open */
  constructor(open) {
    /** @type {BundledSpec[]} */
    this.bundled = [];
    /** @type {Map<string, Work>} By the value of its option. */
    this.offers = new Map();
    this.list = /** @type {HTMLSelectElement} */ (byId("library"));
    this.list.addEventListener("change", () => {
      const work = this.offers.get(this.list.value);
      if (work) open(work);
      this.draw();
    });
    // Drafts change with each keystroke, here and in other tabs, so the list is drawn when it is about to be used.
    this.list.addEventListener("focus", () => this.draw());
    this.draw();
  }

  draw() {
    this.offers.clear();
    /**
     * @param {string} value
     * @param {string} label
     * @param {Work} work
     */
    const offer = (value, label, work) => {
      this.offers.set(value, work);
      return html("option", { value }, label);
    };
    const own = drafts().map((draft) => {
      const when = new Date(draft.time).toLocaleString(undefined, { dateStyle: "short", timeStyle: "short" });
      return offer(draft.key, `${shorten(nameOf(draft.text), 30)}, ${when}`, draft);
    });
    const subjects = [...new Set(this.bundled.map(({ subject }) => subject))].map((subject) => {
      const specs = this.bundled.filter((spec) => spec.subject === subject);
      const options = specs.map(({ name, text }) => offer(name, name, { text, options: {} }));
      return html("optgroup", { label: subject || "others" }, ...options);
    });
    fill(this.list, [
      html("option", { value: "" }, "Open a spec…"),
      offer("(welcome)", "A first example", WELCOME),
      own.length > 0 && html("optgroup", { label: "your drafts" }, ...own),
      ...subjects,
    ]);
  }
}

/**
 * The name on a spec's protocol line.
 * @param {string} text
 */
export function nameOf(text) {
  return text.match(/^[ \t]*protocol[ \t]+([\p{L}\p{N}_]+)/mu)?.[1] ?? "spec";
}
