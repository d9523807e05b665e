// The worker that runs the checker. The build puts Go's own wasm_exec.js before this script, which defines `Go`.
/** @import { Order, Reply } from "./checker.js" */

/** @param {Reply} reply */
function send(reply) {
  self.postMessage(reply);
}

/** @param {WebAssembly.Module} program */
async function start(program) {
  const go = new (Reflect.get(self, "Go"))();
  go.exit = () => send({ crash: "it has run out of memory, or has met a fault of its own" });
  go.run(await WebAssembly.instantiate(program, go.importObject)).catch(crash);
}

/** @param {unknown} cause */
function crash(cause) {
  send({ crash: String(cause) });
}

/** @type {Promise<void> | undefined} */
let started;

self.onmessage = async (/** @type {MessageEvent<Order>} */ { data: { id, program, request } }) => {
  try {
    started ??= start(program);
    await started;
    Reflect.get(self, "arrowcheck")(
      request,
      (/** @type {string} */ progress) => send({ id, progress }),
      (/** @type {string} */ answer) => send({ id, answer }),
      (/** @type {string} */ error) => send({ id, error }),
    );
  } catch (cause) {
    crash(cause);
  }
};
