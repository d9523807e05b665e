// A link carries a spec in its fragment, which a browser sends to no server.
//
//   #spec=NAME   a bundled spec
//   #v1=DATA     {"text": ..., "options": {...}} in UTF-8, compressed with zlib, in base64url
//
// Links are handed out and kept, so these two forms must always open. Another form takes another key.
/** @import { Options } from "./checker.js" */

/** @typedef {{text: string, options: Options}} Work All that a result depends on. */

/** This is room for the largest spec, of 1 MiB, with the escapes of JSON. */
const MAX_BYTES = 4 << 20;

/** @param {Work} work */
export async function fragmentOf(work) {
  const packed = new Blob([JSON.stringify(work)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(packed).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return `#v1=${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * @param {string} fragment
 * @param {(name: string) => Promise<string>} bundled It gives a spec's text.
 * @returns {Promise<Work>}
 */
export async function workOf(fragment, bundled) {
  const parts = new URLSearchParams(fragment.slice(1));
  const name = parts.get("spec");
  const data = parts.get("v1");
  if (name !== null) return { text: await bundled(name), options: {} };
  if (data === null) throw new Error("it carries no spec, or comes from a newer playground");
  const work = await unpack(data).catch(() => undefined);
  if (typeof work?.text !== "string") throw new Error("it is cut short, damaged or too large");
  return { text: work.text, options: Object(work.options) };
}

/** @param {string} data */
async function unpack(data) {
  const bytes = Uint8Array.from(atob(data.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
  const reader = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MAX_BYTES) throw new RangeError("too large"); // a short link can unpack to gigabytes
    chunks.push(next.value);
  }
  return JSON.parse(await new Blob(chunks).text());
}
