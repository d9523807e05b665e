// The page's side of the conversation with internal/ui/playground, which runs in workers.

/** @typedef {Record<string, string>} Options The fields of the form, by their names. */

/** @typedef {{name: string, subject: string, text: string}} BundledSpec */

/**
 * @typedef {object} Diagnosis
 * @property {{from: number, to: number, message: string}[]} problems
 * @property {string[]} properties There are none while there are problems.
 */

/**
 * @typedef {object} Result
 * @property {"holds" | "violated" | "unknown"} verdict
 * @property {string} summary
 * @property {string} report As the command line prints it.
 * @property {{title: string, witness: boolean, file: string}[]} traces
 */

/** @typedef {{specs: BundledSpec[], diagnose: Diagnosis, check: Result, prove: Result, page: string}} Answers By task. */

/** @typedef {{id: number, program: WebAssembly.Module, request: string}} Order What a worker is sent. */

/** @typedef {{id?: number, progress?: string, answer?: string, error?: string, crash?: string}} Reply */

/** The build fills this in, so that a browser never mixes the cached files of two builds. */
const VERSION = /** @type {{version?: string}} */ (import.meta).version;

/** The run was ended before it had an answer. */
export class Stopped extends Error {}

/** Fetches and compiles the checker. Its file is compressed already, since not every host would do that. */
export async function loadProgram() {
  const response = await fetch(`checker.bin?${VERSION}`);
  if (!response.ok || !response.body) throw new Error(`the host answers ${response.status} for checker.bin`);
  const program = response.body.pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(program).arrayBuffer());
}

/** Checker is one worker, which starts at the first question, and again after it was stopped or has crashed. */
export class Checker {
  /** @param {Promise<WebAssembly.Module>} program */
  constructor(program) {
    this.program = program;
    /** @type {Worker | undefined} */
    this.worker = undefined;
    /** @type {Map<number, {resolve: (answer: any) => void, reject: (error: Error) => void, onProgress?: (status: string) => void}>} */
    this.waiting = new Map();
    this.asked = 0;
  }

  /**
   * @template {keyof Answers} Task
   * @param {{task: Task, text?: string, options?: Options}} request
   * @param {(status: string) => void} [onProgress]
   * @returns {Promise<Answers[Task]>}
   */
  async ask(request, onProgress) {
    const program = await this.program;
    this.asked++;
    const id = this.asked;
    this.worker ??= this.start();
    this.worker.postMessage({ id, program, request: JSON.stringify(request) });
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject, onProgress }));
  }

  start() {
    const worker = new Worker(`worker.js?${VERSION}`);
    worker.onmessage = ({ data }) => worker === this.worker && this.receive(data);
    worker.onerror = (event) => {
      event.preventDefault();
      if (worker === this.worker) this.receive({ crash: event.message ?? "its script cannot be loaded" });
    };
    return worker;
  }

  /** @param {Reply} reply */
  receive({ id = 0, progress, answer, error, crash }) {
    const asker = this.waiting.get(id);
    if (crash !== undefined) return this.stop(new Stopped(`the checker has failed: ${crash}`));
    if (progress !== undefined) return asker?.onProgress?.(progress);
    this.waiting.delete(id);
    if (answer === undefined) asker?.reject(new Error(error));
    else asker?.resolve(JSON.parse(answer));
  }

  /** Ends the worker at once, whatever it is doing. That is also the only way to get its memory back. */
  stop(reason = new Stopped("you stopped the run")) {
    this.worker?.terminate();
    this.worker = undefined;
    for (const { reject } of this.waiting.values()) reject(reason);
    this.waiting.clear();
  }
}
