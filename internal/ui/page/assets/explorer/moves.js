/** @import { Step } from "viewer/document.js" */
/** @import { Explorer } from "explorer/explorer.js" */
import { byId, classes, fill, html, inputById } from "viewer/dom.js";
import { notify, requestJSON } from "explorer/connection.js";

/**
 * @typedef {Step & {index: number, next?: boolean, obstacle?: string}} Move
 * An enabled step. It is the `next` one if the execution already goes on with it, and an `obstacle` forbids it.
 */

/**
 * @typedef {object} Listing One page of the moves that match a search.
 * @property {Move[]} moves
 * @property {number} from How many matches come before this page.
 * @property {number} matches
 * @property {number} pageSize
 * @property {string[]} [refused] The steps that only a full channel disables, in words.
 * @property {boolean} all The server looked at every enabled step.
 */

const KEYED_MOVES = 9;

/** MoveList is the list of the steps that are enabled in the state on show. */
export class MoveList {
  /** @param {Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    /** @type {Listing} */
    this.listing = { moves: [], from: 0, matches: 0, pageSize: 0, all: true };
    /** The explorer's place that the listing belongs to. */
    this.place = "";
    /** The query that gave the listing. */
    this.query = "";
    this.from = 0;
    this.listen();
  }

  listen() {
    const { explorer } = this;
    /** @param {number} from */
    const turnTo = (from) => {
      this.from = from;
      explorer.refresh();
    };
    byId("find").addEventListener("input", () => turnTo(0));
    byId("earlier").addEventListener("click", () => turnTo(Math.max(0, this.listing.from - this.listing.pageSize)));
    byId("later").addEventListener("click", () => turnTo(this.listing.from + this.listing.pageSize));
    for (let key = 1; key <= KEYED_MOVES; key++) {
      explorer.viewer.keys[key] = () => explorer.enqueue(() => this.take(this.listing.moves[key - 1], this.place));
    }
    byId("stage").addEventListener("click", (event) => {
      const message = event.target instanceof Element && event.target.closest(".message:not(.gone)");
      if (!message || isRepeat(event)) return;
      const seen = explorer.place;
      explorer.enqueue(() => this.deliver(Number(message.getAttribute("data-flight")), seen));
    });
  }

  /**
   * Takes a move, unless the state is no longer the one in which the user saw it.
   * @param {Move | undefined} move
   * @param {string} seen
   */
  async take(move, seen) {
    if (move && seen === this.explorer.place) await this.explorer.change("step", { move: String(move.index) });
  }

  /**
   * @param {number} flight
   * @param {string} seen
   */
  async deliver(flight, seen) {
    if (seen !== this.explorer.place) return;
    /** @type {Listing} */
    const { moves } = await requestJSON(`moves?${seen}&flight=${flight}`);
    if (moves.length === 1) return this.take(moves[0], seen);
    if (moves.length === 0) return notify("That message cannot be received now.");
    notify("It can be received in several ways: pick one below.");
    inputById("find").value = moves[0].in ?? "";
  }

  async update() {
    const { place } = this.explorer;
    if (place !== this.place) this.from = 0;
    const query = `${place}&${new URLSearchParams({ find: inputById("find").value, from: String(this.from) })}`;
    if (query === this.query) return;
    const listing = await requestJSON(`moves?${query}`);
    if (place !== this.explorer.place) return;
    this.listing = listing;
    this.place = place;
    this.query = query;
    this.draw();
  }

  draw() {
    const { moves, from, matches, refused = [] } = this.listing;
    byId("moves-title").textContent = this.title();
    byId("pages").hidden = moves.length === matches;
    byId("earlier").toggleAttribute("disabled", from === 0);
    byId("later").toggleAttribute("disabled", from + moves.length >= matches);
    const list = byId("moves");
    const hadFocus = list.contains(document.activeElement);
    fill(list, [
      ...moves.map((move, position) => html("li", {}, this.drawMove(move, position))),
      ...refused.map((words) => html("li", { class: "refused" }, words)),
    ]);
    list.scrollTop = 0;
    if (hadFocus) list.querySelector("button")?.focus({ preventScroll: true });
  }

  title() {
    const { moves, from, matches, all } = this.listing;
    const { doc, at } = this.explorer.viewer.view;
    const searching = inputById("find").value.trim() !== "";
    if (doc.states[at].step?.faults) return "No step follows a fault";
    if (matches === 0 && all) return searching ? "No enabled step has those words" : "No step is enabled";
    const part = moves.length < matches ? `${from + 1} to ${from + moves.length} of ` : "";
    const rest = all ? "" : ", and more that are too many to look through";
    return `${searching ? "Matching" : "Enabled"} steps: ${part}${matches}${rest}`;
  }

  /**
   * @param {Move} move
   * @param {number} position
   */
  drawMove(move, position) {
    const seen = this.place;
    const attributes = {
      class: classes(move.next && "next"),
      title: move.next ? "The execution goes on with this step" : undefined,
      disabled: move.obstacle && "",
    };
    const element = html(
      "button",
      attributes,
      position < KEYED_MOVES && html("kbd", {}, String(position + 1)),
      html("span", { class: "who" }, this.explorer.viewer.view.doc.nodes[move.node]),
      " ",
      html("b", {}, move.name),
      " ",
      move.in && html("span", { class: "takes" }, move.in),
      html("small", { class: classes(move.faults && "fails") }, move.obstacle ?? move.effects?.join("; ")),
    );
    element.addEventListener("click", (event) => {
      if (!isRepeat(event)) this.explorer.enqueue(() => this.take(move, seen));
    });
    return element;
  }
}

/**
 * The second half of a double click lands on whatever the first half put there, which the user has not seen.
 * @param {MouseEvent} event
 */
function isRepeat(event) {
  return event.detail > 1;
}
