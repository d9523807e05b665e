/** @import { Doc, View } from "viewer/document.js" */
import { NO_MARKS, marksOf } from "viewer/marks.js";
import { Picture, drawLegend } from "viewer/picture.js";
import { byId, clamp, inputById } from "viewer/dom.js";
import { drawCaption, reserveCaption } from "viewer/caption.js";
import { drawSource, reserveSource } from "viewer/source.js";
import { drawSwitches, firstLayers } from "viewer/layers.js";
import { readAddress, writeAddress } from "viewer/address.js";
import { Timeline } from "viewer/timeline.js";
import { drawClaims } from "viewer/claims.js";
import { drawHistory } from "viewer/history.js";
import { drawSerial } from "viewer/serial.js";
import { drawTable } from "viewer/table.js";
import { drawVerdict } from "viewer/verdict.js";

const PLAY_MILLISECONDS = 1100;

/** The key that each button stands for. */
const BUTTONS = {
  first: "Home",
  back: "ArrowLeft",
  forward: "ArrowRight",
  last: "End",
  play: "p",
  theme: "t",
  "zoom-in": "+",
  "zoom-out": "-",
  "zoom-fit": "0",
};

/** Viewer holds the reader's place in a document, and keeps the whole page in step with it. */
export class Viewer {
  /**
   * @param {Doc} doc
   * @param {number} at The state to show, unless the address names one.
   */
  constructor(doc, at) {
    const address = readAddress();
    /** @type {View} */
    this.view = { doc, at: 0, shown: new Set(), marks: NO_MARKS };
    /** The names of the layers that are on, once the reader has touched a switch. */
    this.chosen = address.show;
    this.picture = new Picture();
    this.timeline = new Timeline(doc);
    /** @type {number | undefined} */
    this.player = undefined;
    /** Called after each change of state or document. */
    this.onMove = () => {};
    /** @type {Record<string, () => void>} */
    this.keys = {
      ArrowLeft: () => this.go(this.view.at - 1),
      ArrowRight: () => this.forward(),
      ArrowUp: () => this.go(this.view.at - 1),
      ArrowDown: () => this.forward(),
      PageUp: () => this.go(this.view.at - 1), // these two are what a presenter's remote sends
      PageDown: () => this.forward(),
      Home: () => this.go(0),
      End: () => this.go(this.last),
      p: () => this.play(this.player === undefined),
      t: switchTheme,
      "+": () => this.picture.zoomBy(1),
      "-": () => this.picture.zoomBy(-1),
      0: () => this.picture.setZoom(this.picture.whole),
    };
    this.listen();
    this.load(doc, address.at ?? at);
  }

  get last() {
    return this.view.doc.states.length - 1;
  }

  get loops() {
    return (this.view.doc.loop ?? this.last) < this.last;
  }

  listen() {
    for (const [id, key] of Object.entries(BUTTONS)) byId(id).addEventListener("click", this.keys[key]);
    byId("slider").addEventListener("input", () => this.go(inputById("slider").valueAsNumber));
    byId("position").addEventListener("change", () => this.go(inputById("position").valueAsNumber));
    byId("scroller").addEventListener("scroll", () => this.timeline.draw(this.view));
    byId("extent").addEventListener("click", (event) => this.go(this.timeline.stateAt(event)));
    document.addEventListener("keydown", (event) => this.press(event));
    addEventListener("hashchange", () => {
      const { at, show } = readAddress();
      this.chosen = show;
      this.load(this.view.doc, at ?? 0);
    });
    const sizes = new ResizeObserver(() => this.drawDiagrams(false));
    sizes.observe(byId("stage-frame"));
    sizes.observe(byId("scroller"));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const position = inputById("position");
    if (event.target === position) {
      // Enter or an arrow ends the typing of a step's number, and gives the keys back to the page.
      if (event.key !== "Enter" && !event.key.startsWith("Arrow")) return;
      position.blur();
      this.go(position.valueAsNumber);
    } else if (event.target instanceof Element && event.target.matches("select, input:not([type=range])")) {
      return;
    }
    const act = this.keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
    if (!act) return;
    event.preventDefault();
    act();
  }

  /**
   * Shows another document. The switches stay as the reader set them.
   * @param {Doc} doc
   * @param {number} at
   */
  load(doc, at) {
    const { chosen } = this;
    this.view.doc = doc;
    this.view.shown = chosen
      ? new Set([...doc.layers.keys()].filter((i) => chosen.includes(doc.layers[i].name)))
      : firstLayers(doc);
    this.timeline = new Timeline(doc);
    document.title = doc.title;
    byId("title").textContent = doc.title;
    byId("about").textContent = doc.about;
    byId("setting").textContent = doc.setting;
    byId("length").textContent = String(this.last);
    inputById("slider").max = String(this.last);
    inputById("position").max = String(this.last);
    byId("loop-mark").hidden = !this.loops;
    byId("loop-mark").style.left = `${(100 * (doc.loop ?? 0)) / this.last}%`;
    reserveCaption(doc);
    reserveSource(doc);
    drawLegend(this.view);
    this.go(at);
  }

  /** @param {number} at */
  go(at) {
    const { view } = this;
    const before = view.at;
    view.at = clamp(Number.isNaN(at) ? before : Math.round(at), 0, this.last);
    view.claim = undefined;
    inputById("slider").value = String(view.at);
    inputById("position").value = String(view.at);
    writeAddress({ at: view.at, show: this.chosen });
    this.draw(view.at === before + 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.onMove();
  }

  /** After a lasso's last step comes the first of its loop. */
  forward() {
    const { doc, at } = this.view;
    const from = this.loops && at === this.last ? (doc.loop ?? 0) : at;
    this.go(from + 1);
  }

  /** @param {boolean} on */
  play(on) {
    const atEnd = () => this.view.at === this.last && !this.loops;
    const tick = () => (atEnd() ? this.play(false) : this.forward());
    clearInterval(this.player);
    if (on && atEnd()) this.go(0);
    this.player = on ? window.setInterval(tick, PLAY_MILLISECONDS) : undefined;
    byId("play").textContent = on ? "Pause" : "Play";
  }

  /** @param {number} layer */
  toggleLayer(layer) {
    const { doc, shown } = this.view;
    if (shown.has(layer)) shown.delete(layer);
    else shown.add(layer);
    this.chosen = [...shown].map((index) => doc.layers[index].name);
    writeAddress({ show: this.chosen });
    this.draw(false);
  }

  /** @param {number} claim */
  toggleClaim(claim) {
    this.view.claim = this.view.claim === claim ? undefined : claim;
    this.draw(false);
  }

  /** @param {boolean} animate */
  draw(animate) {
    const { view } = this;
    const go = (/** @type {number} */ at) => this.go(at);
    view.marks = marksOf(view);
    drawCaption(view);
    drawSwitches(view, (layer) => this.toggleLayer(layer));
    drawVerdict(view, go);
    drawSource(view);
    drawClaims(view, (claim) => this.toggleClaim(claim));
    drawHistory(view, go);
    drawSerial(view, go);
    drawTable(view);
    this.drawDiagrams(animate);
  }

  /**
   * The diagrams take the room that the text leaves.
   * @param {boolean} animate
   */
  drawDiagrams(animate) {
    this.picture.draw(this.view, animate);
    this.timeline.measure();
    this.timeline.reveal(this.view.at);
    this.timeline.draw(this.view);
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}
