// What the user has written is kept in the browser, at every keystroke.
//
// A tab keeps its own work for a reload. Each text that was edited is also a draft, which outlives the tab. A draft is
// written by one tab only, so neither a second tab nor an opened link can overwrite it.
/** @import { Work } from "./link.js" */

/** @typedef {Work & {key: string, time: number}} Draft */

const MAX_DRAFTS = 20;
const DRAFT_PREFIX = "arrowcheck.draft.";
const TAB_KEY = "arrowcheck.work";

/**
 * Storage throws if the user has turned it off, and then holds nothing.
 * @template T
 * @param {() => T} read
 */
function ifStored(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** @returns {Draft[]} The newest first. */
export function drafts() {
  const keys = ifStored(() => Object.keys(localStorage).filter((key) => key.startsWith(DRAFT_PREFIX))) ?? [];
  const stored = keys.map((key) => ({ ...ifStored(() => JSON.parse(localStorage[key])), key }));
  return stored.filter((draft) => typeof draft.text === "string").sort((a, b) => b.time - a.time);
}

/** @returns {Work | undefined} What this tab had, or else what was edited last. */
export function lastWork() {
  return ifStored(() => JSON.parse(sessionStorage[TAB_KEY])) ?? drafts()[0];
}

/** Keeper saves one text, from its opening on. */
export class Keeper {
  /** @param {Work} opened */
  constructor(opened) {
    this.opened = opened;
    /** @type {string | undefined} The draft, which starts at the first edit of the text. */
    this.key = undefined;
  }

  /**
   * It throws if the storage is full or turned off.
   * @param {Work} work
   */
  keep(work) {
    sessionStorage.setItem(TAB_KEY, JSON.stringify(work));
    if (this.key === undefined && work.text === this.opened.text) return;
    if (this.key === undefined) {
      this.key = `${DRAFT_PREFIX}${Date.now()}${Math.random()}`;
      for (const { key } of drafts().slice(MAX_DRAFTS - 1)) localStorage.removeItem(key);
    }
    localStorage.setItem(this.key, JSON.stringify({ ...work, time: Date.now() }));
  }
}
