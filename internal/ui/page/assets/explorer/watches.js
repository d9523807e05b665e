/** @import { Explorer } from "explorer/explorer.js" */
import { button, byId, classes, fill, html, inputById } from "viewer/dom.js";
import { readAddress, writeAddress } from "viewer/address.js";
import { requestJSON } from "explorer/connection.js";

/**
 * @typedef {object} Watched
 * @property {string} text The value or, if it `failed`, why there is none.
 * @property {boolean} [failed]
 * @property {boolean} [changed] It was another before the step.
 * @property {string[]} [why] The facts that make a condition false.
 */

/** Watches is the list of expressions whose values are shown in each state. The address keeps it. */
export class Watches {
  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.expressions = readAddress().watch ?? [];
    /** The query whose answer is on show. */
    this.query = "";
    byId("watch-form").addEventListener("submit", (event) => {
      event.preventDefault();
      const expression = inputById("watch").value.trim();
      inputById("watch").value = "";
      if (expression) this.set([...new Set([...this.expressions, expression])]);
    });
  }

  /** @param {string[]} expressions */
  set(expressions) {
    this.expressions = expressions;
    writeAddress({ watch: expressions });
    this.explorer.refresh();
  }

  async update() {
    const { expressions } = this;
    const query = `${this.explorer.place}&${new URLSearchParams(expressions.map((expression) => ["watch", expression]))}`;
    if (query === this.query) return;
    /** @type {Watched[]} */
    const values = expressions.length > 0 ? await requestJSON(`watches?${query}`) : [];
    this.query = query;
    fill(
      byId("watches"),
      values.map((value, i) => this.draw(expressions[i], value)),
    );
  }

  /**
   * @param {string} expression
   * @param {Watched} value
   */
  draw(expression, { text, failed, changed, why = [] }) {
    const remove = () => this.set(this.expressions.filter((other) => other !== expression));
    return html(
      "li",
      {},
      button({ "aria-label": `Stop watching ${expression}` }, remove, "×"),
      html("code", {}, expression),
      html("output", { class: classes(failed && "fails", changed && "changed") }, text),
      ...why.map((fact) => html("small", {}, fact.replaceAll("`", ""))),
    );
  }
}
