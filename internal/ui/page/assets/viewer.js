/** @import { Doc, View } from "./document.js" */
import { byId, inputById } from "./dom.js";
import { drawCaption, drawClaims, drawSource, drawVerdict, reasonInView } from "./panels.js";
import { drawSwitches, firstLayers } from "./layers.js";
import { Stage } from "./stage.js";
import { Timeline } from "./timeline.js";
import { drawMessages } from "./messages.js";
import { drawTable } from "./table.js";

const PLAY_MILLISECONDS = 1100;

/** Viewer holds the reader's place in a document, and keeps the whole page in step with it. */
export class Viewer {
  /** @param {Doc} doc @param {number} at */
  constructor(doc, at) {
    /** @type {View} */
    this.view = { doc, at: 0, shown: firstLayers(doc) };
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
    };
    this.listen();
    this.load(doc, at);
  }

  get last() {
    return this.view.doc.states.length - 1;
  }

  get loops() {
    return (this.view.doc.loop ?? this.last) < this.last;
  }

  listen() {
    const clicks = { first: "Home", back: "ArrowLeft", forward: "ArrowRight", last: "End", play: "p", theme: "t" };
    for (const [id, key] of Object.entries(clicks)) byId(id).addEventListener("click", this.keys[key]);
    byId("slider").addEventListener("input", () => this.go(inputById("slider").valueAsNumber));
    byId("position").addEventListener("change", () => this.go(inputById("position").valueAsNumber));
    byId("scroller").addEventListener("scroll", () => this.timeline.draw(this.view));
    byId("extent").addEventListener("click", (event) => this.go(this.timeline.stateAt(event)));
    document.addEventListener("keydown", (event) => {
      const act = this.keys[event.key.length === 1 ? event.key.toLowerCase() : event.key];
      if (!act || event.ctrlKey || event.metaKey || event.altKey || event.target === byId("position")) return;
      event.preventDefault();
      act();
    });
    const sizes = new ResizeObserver(() => this.drawDiagrams(false));
    for (const id of ["stage-box", "scroller"]) sizes.observe(byId(id));
  }

  /** Shows another document. The switches stay as they are if it has the same layers. @param {Doc} doc @param {number} at */
  load(doc, at) {
    const names = (/** @type {Doc} */ { layers }) => layers.map((layer) => layer.name).join();
    if (names(doc) !== names(this.view.doc)) this.view.shown = firstLayers(doc);
    this.view.doc = doc;
    document.title = byId("title").textContent = doc.title;
    byId("setting").textContent = doc.setting;
    byId("length").textContent = inputById("slider").max = inputById("position").max = String(this.last);
    byId("loop-mark").hidden = !this.loops;
    byId("loop-mark").style.left = `${(100 * (doc.loop ?? 0)) / this.last}%`;
    const sources = [...doc.rules, ...(doc.ending ? [doc.ending.property] : [])];
    byId("source").style.setProperty("--lines", String(1 + sources.reduce((most, { text }) => Math.max(most, text.split("\n").length), 3)));
    drawSwitches(this.view, () => this.draw(false));
    this.go(at);
  }

  /** @param {number} at */
  go(at) {
    const before = this.view.at;
    this.view.at = Number.isNaN(at) ? before : Math.max(0, Math.min(this.last, Math.round(at)));
    this.view.claim = undefined;
    inputById("slider").value = inputById("position").value = String(this.view.at);
    this.draw(this.view.at === before + 1 && !matchMedia("(prefers-reduced-motion: reduce)").matches);
    this.onMove();
  }

  /** After a lasso's last step comes the first of its loop. */
  forward() {
    this.go((this.loops && this.view.at === this.last ? (this.view.doc.loop ?? 0) : this.view.at) + 1);
  }

  /** @param {boolean} on */
  play(on) {
    const atEnd = () => this.view.at === this.last && !this.loops;
    clearInterval(this.player);
    if (on && atEnd()) this.go(0);
    this.player = on ? setInterval(() => (atEnd() ? this.play(false) : this.forward()), PLAY_MILLISECONDS) : undefined;
    byId("play").textContent = on ? "Pause" : "Play";
  }

  /** @param {boolean} animate */
  draw(animate) {
    const { view } = this;
    view.reason = reasonInView(view);
    drawCaption(view);
    drawVerdict(view, (at) => this.go(at));
    drawSource(view);
    drawTable(view);
    drawClaims(view, (claim) => {
      view.claim = view.claim === claim ? undefined : claim;
      this.draw(false);
    });
    this.drawDiagrams(animate);
  }

  /** The diagrams take the room that the text leaves. @param {boolean} animate */
  drawDiagrams(animate) {
    new Stage(this.view).draw((stage) => drawMessages(stage, animate));
    this.timeline = new Timeline(this.view.doc);
    this.timeline.reveal(this.view.at);
    this.timeline.draw(this.view);
  }
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
}
