/** @import { Doc, Step } from "./document.js" */
import { button, byId, classes, fill, html, inputById } from "./dom.js";
import { Viewer } from "./viewer.js";

/** @typedef {{doc: Doc, revision: number, at: number, canUndo: boolean, notice: string}} Snapshot */
/** @typedef {Step & {next?: boolean, obstacle?: string}} Move */

const CONFLICT = 409;

/** Explorer adds to a viewer the steps that the server offers. */
class Explorer {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.viewer = new Viewer(snapshot.doc, snapshot.at);
    this.revision = snapshot.revision;
    /** @type {Move[]} */
    this.moves = [];
    /** The revision and the state that the moves belong to. */
    this.listed = "";
    /** Requests go one at a time, so that each acts on the result of the last. */
    this.queue = Promise.resolve();
    this.waiting = 0;
    this.viewer.onMove = () => this.enqueue(() => {});
    this.listen();
    this.show(snapshot);
  }

  /** The query that says what the user is looking at. */
  get place() {
    return `revision=${this.revision}&at=${this.viewer.view.at}`;
  }

  listen() {
    const { keys } = this.viewer;
    keys.r = () => this.enqueue(() => this.change(`random?${this.place}`));
    keys.u = () => this.enqueue(() => this.change(`undo?${this.place}`));
    for (let key = 1; key <= 9; key++) keys[key] = () => this.enqueue(() => this.take(key - 1));
    const clicks = {
      random: keys.r,
      undo: keys.u,
      restart: () => this.enqueue(() => this.change(`restart?${this.place}`)),
      open: () => byId("file").click(),
      "save-json": () => this.enqueue(() => this.save("trace.json")),
      "save-html": () => this.enqueue(() => this.save("trace.html")),
    };
    for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
    byId("file").addEventListener("change", () => {
      const file = inputById("file").files?.[0];
      inputById("file").value = ""; // so that the same file can be opened again
      if (file) this.enqueue(() => this.change(`open?${this.place}`, file));
    });
    byId("stage").addEventListener("click", (event) => {
      const flight = event.target instanceof Element && event.target.closest(".message")?.getAttribute("data-flight");
      if (flight) this.deliver(Number(flight));
    });
  }

  /** @param {() => Promise<void> | void} task */
  enqueue(task) {
    this.waiting++;
    byId("explorer").setAttribute("aria-busy", "true");
    this.queue = this.queue.then(task).then(() => this.listMoves()).catch(complain).finally(() => {
      byId("explorer").setAttribute("aria-busy", String(--this.waiting > 0));
    });
  }

  /** @param {string} path @param {RequestInit} [options] */
  async ask(path, options) {
    const response = await request(path, options);
    if (response.status === CONFLICT) this.show(await (await request("execution")).json());
    if (!response.ok) throw new Error(await response.text());
    return response;
  }

  /** @param {string} path @param {File} [file] */
  async change(path, file) {
    const response = await this.ask(path, { method: "POST", body: file }).catch((error) => {
      throw file ? new Error(`cannot open ${file.name}: ${error.message}`) : error;
    });
    this.show(await response.json());
  }

  /** @param {Snapshot} snapshot */
  show({ doc, revision, at, canUndo, notice }) {
    this.revision = revision;
    byId("notice").textContent = notice;
    byId("undo").toggleAttribute("disabled", !canUndo);
    this.viewer.load(doc, at);
  }

  /** Takes a listed move, unless the list is no longer the one that the user saw. @param {number} index @param {string} seen */
  async take(index, seen = this.listed) {
    if (seen === this.place && index < this.moves.length) await this.change(`step?${seen}&move=${index}`);
  }

  /** @param {number} flight */
  deliver(flight) {
    const { flights } = this.viewer.view.doc;
    const alike = (/** @type {number} */ id) => ["label", "from", "to"].every((key) => Reflect.get(flights[id], key) === Reflect.get(flights[flight], key));
    const ways = this.moves.flatMap((move, index) => (move.kind === "receive" && move.took !== undefined && alike(move.took) ? [index] : []));
    const seen = this.listed;
    if (ways.length === 1) this.enqueue(() => this.take(ways[0], seen));
    else byId("notice").textContent = ways.length ? "It can be received in several ways: pick one below." : "That message cannot be received now.";
  }

  async listMoves() {
    const place = this.place;
    if (place === this.listed) return;
    /** @type {{moves: Move[], all: boolean}} */
    const { moves, all } = await (await this.ask(`moves?${place}`)).json();
    if (place !== this.place) return;
    [this.moves, this.listed] = [moves, place];
    const { doc, at } = this.viewer.view;
    const none = doc.states[at].step?.faults ? "No step follows a fault" : "No step is enabled";
    byId("moves-title").textContent = !all ? `The first ${moves.length} enabled steps` : moves.length ? `Enabled steps: ${moves.length}` : none;
    const hadFocus = byId("moves").contains(document.activeElement);
    fill(byId("moves"), moves.map((move, index) => html("li", {}, this.moveButton(move, index))));
    if (hadFocus) byId("moves").querySelector("button")?.focus({ preventScroll: true });
  }

  /** @param {Move} move @param {number} index */
  moveButton(move, index) {
    const seen = this.listed;
    const attributes = {
      class: classes(move.next && "next"),
      title: move.next ? "The execution goes on with this step" : undefined,
      disabled: move.obstacle && "",
    };
    return button(attributes, () => this.enqueue(() => this.take(index, seen)),
      index < 9 && html("kbd", {}, String(index + 1)),
      html("span", { class: "who" }, this.viewer.view.doc.nodes[move.node]), " ", html("b", {}, move.name), " ",
      move.in && html("span", { class: "takes" }, move.in),
      html("small", { class: classes(move.faults && "fails") }, move.obstacle ?? move.effects?.join("; ")));
  }

  /** @param {string} name */
  async save(name) {
    const address = URL.createObjectURL(await (await this.ask(`${name}?${this.place}`)).blob());
    html("a", { href: address, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(address), 60_000);
  }
}

/** @param {string} path @param {RequestInit} [options] */
function request(path, options) {
  return fetch(path, options).catch(() => {
    throw new Error("the explorer does not answer. Is arrowcheck explore still running?");
  });
}

/** @param {Error} error */
function complain({ message }) {
  byId("notice").textContent = message.charAt(0).toUpperCase() + message.slice(1).trimEnd();
}

request("execution").then((response) => response.json()).then((snapshot) => new Explorer(snapshot)).catch(complain);
