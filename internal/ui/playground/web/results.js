/** @import { Checker, Result } from "./checker.js" */
/** @import { Work } from "./link.js" */
import { byId, download, fill, html } from "viewer/dom.js";

/** Results shows the outcome of the last run, and one of its traces. */
export class Results {
  /** @param {Checker} checker It makes the pages of traces. */
  constructor(checker) {
    this.checker = checker;
    /** The work that the outcome is about, in JSON. */
    this.about = "";
    /** @type {Result["traces"]} */
    this.traces = [];
    this.page = new Blob();
    this.address = "";
    this.choice = /** @type {HTMLSelectElement} */ (byId("traces"));
    this.choice.addEventListener("change", () => this.showTrace());
    byId("save-trace").addEventListener("click", () => download("trace.json", new Blob([this.chosen.file])));
    byId("save-page").addEventListener("click", () => download("trace.html", this.page));
  }

  get chosen() {
    return this.traces[this.choice.selectedIndex];
  }

  clear() {
    this.about = "";
    this.traces = [];
    for (const id of ["result", "trace", "outdated"]) byId(id).hidden = true;
    fill(byId("trace-page"), []);
    document.body.classList.remove("outdated");
  }

  /**
   * @param {Work} work
   * @param {Omit<Result, "verdict"> & {verdict: Result["verdict"] | "error"}} result
   */
  show(work, { verdict, summary, report, traces }) {
    this.about = JSON.stringify(work);
    this.traces = traces;
    byId("result").hidden = false;
    byId("result").className = `card ${verdict}`;
    byId("verdict").textContent = summary;
    byId("report").textContent = report;
    byId("trace").hidden = traces.length === 0;
    fill(
      this.choice,
      traces.map(({ title }) => html("option", {}, title)),
    );
    const counterexample = traces.findIndex(({ witness }) => !witness);
    this.choice.selectedIndex = Math.max(0, counterexample);
    if (traces.length > 0) this.showTrace();
  }

  /**
   * Greys the outcome unless it is about this very work.
   * @param {Work} work
   */
  compareWith(work) {
    const outdated = this.about !== "" && this.about !== JSON.stringify(work);
    byId("outdated").hidden = !outdated;
    document.body.classList.toggle("outdated", outdated);
  }

  /** The page runs in a sandbox, in which it can reach neither this page nor the drafts. */
  async showTrace() {
    const trace = this.chosen;
    byId("save-page").setAttribute("disabled", "");
    const answer = await this.checker.ask({ task: "page", text: trace.file }).catch((error) => error);
    if (trace !== this.chosen) return;
    if (answer instanceof Error) return fill(byId("trace-page"), [`The trace cannot be shown: ${answer.message}`]);
    URL.revokeObjectURL(this.address);
    this.page = new Blob([answer], { type: "text/html" });
    this.address = URL.createObjectURL(this.page);
    fill(byId("trace-page"), [
      html("iframe", { sandbox: "allow-scripts", title: trace.title, src: `${this.address}#end` }),
    ]);
    byId("save-page").removeAttribute("disabled");
  }
}
