// The tab keeps a copy of the steps, to give to a server that has been started again.

/** @typedef {{server: string, revision: number, script: string}} Backup Only the server reads the script. */

const KEY = "backup";

/** @type {Backup | null} */
let backup = JSON.parse(sessionStorage.getItem(KEY) ?? "null");

export function lastBackup() {
  return backup;
}

/** @param {Backup} next */
export function keepBackup(next) {
  backup = next;
  try {
    sessionStorage.setItem(KEY, JSON.stringify(next));
  } catch {
    sessionStorage.removeItem(KEY); // it is too large to store, and lasts until the page is reloaded
  }
}
