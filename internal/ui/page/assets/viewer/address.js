// The reader's place is kept in the address, so that a reload or a link comes back to it: #7 is step 7, #end is the
// last, and #7&show=link&show=LR also says which layers are on.

/** Browsers limit how often a page may change its address, and a key that is held down would pass that limit. */
const DELAY_MILLISECONDS = 100;

/**
 * @typedef {object} Place
 * @property {number} [at]
 * @property {string[]} [show] The names of the layers that are on, unless they are the usual ones.
 * @property {string[]} [watch] The explorer's watch expressions.
 */

/** @returns {Place} */
export function readAddress() {
  const [step, ...rest] = location.hash.slice(1).split("&");
  const options = new URLSearchParams(rest.join("&"));
  const at = step === "end" ? Infinity : parseInt(step);
  return {
    at: Number.isNaN(at) ? undefined : at,
    show: options.has("show") ? options.getAll("show") : undefined,
    watch: options.getAll("watch"),
  };
}

let place = readAddress();
let timer = 0;

/**
 * Changes some parts of the address, and keeps the others.
 * @param {Place} change
 */
export function writeAddress(change) {
  place = { ...place, ...change };
  const options = new URLSearchParams();
  if (place.show?.length === 0) options.append("show", "");
  for (const name of place.show ?? []) options.append("show", name);
  for (const expression of place.watch ?? []) options.append("watch", expression);
  const hash = [`#${place.at ?? 0}`, String(options)].filter(Boolean).join("&");
  const replaced = location.hash;
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    // The reader may have entered another address since, which the page has yet to hear of.
    if (location.hash === replaced) history.replaceState(null, "", location.href.split("#")[0] + hash);
  }, DELAY_MILLISECONDS);
}
