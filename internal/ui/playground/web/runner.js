/** @import { Results } from "./results.js" */
/** @import { Work } from "./link.js" */
import { Checker, Stopped } from "./checker.js";
import { byId } from "viewer/dom.js";

const TICK_MILLISECONDS = 200;

/** Runner takes one Check or Prove at a time, each in a new worker. */
export class Runner {
  /**
   * @param {Promise<WebAssembly.Module>} program
   * @param {Results} results
   */
  constructor(program, results) {
    this.checker = new Checker(program);
    this.results = results;
    /** It is also true until the checker has loaded. */
    this.busy = true;
    byId("stop").addEventListener("click", () => this.checker.stop());
  }

  /** @param {boolean} busy */
  setBusy(busy) {
    this.busy = busy;
    byId("check").toggleAttribute("disabled", busy);
    byId("prove").toggleAttribute("disabled", busy);
    byId("stop").toggleAttribute("disabled", !busy);
    byId("progress").textContent = "";
  }

  /**
   * @param {"check" | "prove"} task
   * @param {Work} work
   */
  async run(task, work) {
    if (this.busy) return;
    this.setBusy(true);
    this.results.clear();
    const began = performance.now();
    const elapsed = () => `${((performance.now() - began) / 1000).toFixed(1)} s`;
    let status = "starting";
    const clock = setInterval(() => (byId("progress").textContent = `${elapsed()}, ${status}`), TICK_MILLISECONDS);
    const result = await this.checker
      .ask({ task, ...work }, (latest) => (status = latest))
      .catch((error) => withoutVerdict(error, status));
    clearInterval(clock);
    this.checker.stop();
    this.setBusy(false);
    byId("progress").textContent = elapsed();
    this.results.show(work, result);
  }
}

/**
 * @param {Error} error
 * @param {string} status How far the run had come.
 * @returns {Parameters<Results["show"]>[1]}
 */
function withoutVerdict(error, status) {
  if (error instanceof Stopped)
    return { verdict: "unknown", summary: `unknown: ${error.message}`, report: `Last seen: ${status}`, traces: [] };
  return { verdict: "error", summary: "Nothing was checked", report: error.message, traces: [] };
}
