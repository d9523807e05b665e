/** @import { Snapshot, Status } from "explorer/connection.js" */
import { Away, Behind, notify, request, requestJSON } from "explorer/connection.js";
import { byId, download, fill, html, inputById } from "viewer/dom.js";
import { drawChoices, onStart } from "explorer/start.js";
import { keepBackup, lastBackup } from "explorer/backup.js";
import { MoveList } from "explorer/moves.js";
import { Viewer } from "viewer/viewer.js";
import { Watches } from "explorer/watches.js";

/** How often the page asks whether the spec, the server or the execution has changed. */
const POLL_MILLISECONDS = 700;

/** Explorer adds to a viewer the steps that the server offers, and keeps it up to date with the server. */
export class Explorer {
  /** @param {Snapshot} snapshot */
  constructor(snapshot) {
    this.snapshot = snapshot;
    this.viewer = new Viewer(snapshot.doc, snapshot.at);
    this.moves = new MoveList(this);
    this.watches = new Watches(this);
    /** Requests go one at a time, so that each acts on the result of the last. */
    this.queue = Promise.resolve();
    this.waiting = 0;
    this.viewer.onMove = () => this.refresh();
    this.listen();
    this.show(snapshot, this.viewer.view.at);
    this.poll();
  }

  /** The query that says what the user is looking at. */
  get place() {
    const { server, revision } = this.snapshot;
    return `server=${server}&revision=${revision}&at=${this.viewer.view.at}`;
  }

  listen() {
    const { keys } = this.viewer;
    keys.r = () => this.enqueue(() => this.change("random"));
    keys.u = () => this.enqueue(() => this.change("undo"));
    const clicks = {
      random: keys.r,
      undo: keys.u,
      restart: () => this.enqueue(() => this.change("restart")),
      open: () => byId("file").click(),
      "save-json": () => this.enqueue(() => this.save("trace.json")),
      "save-html": () => this.enqueue(() => this.save("trace.html")),
    };
    for (const [id, act] of Object.entries(clicks)) byId(id).addEventListener("click", act);
    onStart((picks) => this.enqueue(() => this.change("restart", { picks: picks.join() })));
    byId("file").addEventListener("change", () => {
      const file = inputById("file").files?.[0];
      inputById("file").value = ""; // so that the same file can be opened again
      if (file) this.enqueue(() => this.open(file));
    });
  }

  /**
   * Runs a task after those before it, and then brings the lists up to date.
   * @param {() => Promise<void>} task
   */
  enqueue(task) {
    this.waiting++;
    byId("explorer").setAttribute("aria-busy", "true");
    this.queue = this.queue.then(async () => {
      await this.attempt(task);
      await this.attempt(() => this.moves.update());
      if (this.waiting === 1) await this.attempt(() => this.watches.update());
      if (this.waiting === 1) await this.attempt(() => this.backUp());
      this.waiting--;
      byId("explorer").setAttribute("aria-busy", String(this.waiting > 0));
    });
  }

  refresh() {
    this.enqueue(async () => {});
  }

  /**
   * Runs a task, and tells the user if it fails.
   * @param {() => Promise<void>} task
   */
  async attempt(task) {
    try {
      await task();
    } catch (error) {
      if (error instanceof Behind) await this.attempt(() => this.catchUp());
      else if (error instanceof Away) showAway();
      else notify(/** @type {Error} */ (error).message);
    }
  }

  async poll() {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
      /** @type {Status | undefined} */
      const status = await requestJSON("status").catch(showAway);
      if (status && this.isCurrent(status)) showProblem(status.problem);
      else if (status) this.enqueue(() => this.catchUp());
      await this.queue;
    }
  }

  /** @param {{server: string, revision: number}} status */
  isCurrent({ server, revision }) {
    return server === this.snapshot.server && revision === this.snapshot.revision;
  }

  /** Learns of a change that this tab did not ask for. */
  async catchUp() {
    const snapshot = await currentSnapshot();
    if (this.isCurrent(snapshot)) return;
    const byAnotherTab = snapshot.server === this.snapshot.server && !snapshot.reloaded;
    const { at } = this.viewer.view;
    const wasAtEnd = at === this.viewer.last;
    this.show(snapshot, byAnotherTab ? snapshot.at : wasAtEnd ? Infinity : at);
    if (byAnotherTab)
      notify(`The execution was changed in another tab, and this one has caught up.\n${snapshot.notice}`);
  }

  /**
   * @param {string} path
   * @param {Record<string, string>} [options]
   * @param {File} [body]
   */
  async change(path, options = {}, body = undefined) {
    /** @type {Snapshot} */
    const snapshot = await requestJSON(`${path}?${this.place}&${new URLSearchParams(options)}`, {
      method: "POST",
      body,
    });
    inputById("find").value = "";
    this.show(snapshot, snapshot.at);
  }

  /** @param {File} file */
  async open(file) {
    try {
      await this.change("open", {}, file);
    } catch (error) {
      if (error instanceof Error) error.message = `cannot open ${file.name}: ${error.message}`;
      throw error;
    }
  }

  /**
   * @param {Snapshot} snapshot
   * @param {number} at
   */
  show(snapshot, at) {
    this.snapshot = snapshot;
    byId("notice").textContent = snapshot.notice;
    byId("undo").toggleAttribute("disabled", !snapshot.canUndo);
    showProblem(snapshot.problem);
    drawChoices(snapshot.choices);
    this.viewer.load(snapshot.doc, at);
  }

  async backUp() {
    const backup = lastBackup();
    if (backup && this.isCurrent(backup)) return;
    const { server, revision } = this.snapshot;
    const response = await request(`backup?${this.place}`);
    keepBackup({ server, revision, script: await response.text() });
  }

  /** @param {string} name */
  async save(name) {
    const response = await request(`${name}?${this.place}`);
    download(name, await response.blob());
  }
}

/**
 * Asks for the session. A server that is not the one that the tab knew is first given the tab's steps.
 * @returns {Promise<Snapshot>}
 */
export async function currentSnapshot() {
  /** @type {Snapshot} */
  const snapshot = await requestJSON("execution");
  const backup = lastBackup();
  if (!backup || backup.server === snapshot.server) return snapshot;
  return requestJSON("resume", { method: "POST", body: backup.script }).catch((error) => {
    if (error instanceof Away) throw error;
    return {
      ...snapshot,
      notice: `The explorer was started again, and cannot take this tab's steps: ${error.message}`,
    };
  });
}

/**
 * Greys the page, and says why, or does the opposite if there is no heading.
 * @param {string} [heading]
 * @param {string} [detail]
 */
function showBanner(heading, detail = "") {
  const banner = byId("problem");
  document.body.classList.toggle("outdated", heading !== undefined);
  banner.hidden = heading === undefined;
  if (heading && banner.textContent !== heading + detail)
    fill(banner, [html("b", {}, heading), html("pre", {}, detail)]);
}

/** @param {string} problem */
function showProblem(problem) {
  if (problem) showBanner("The spec has errors. What you see below is its last version that had none.", problem);
  else showBanner();
}

/** @returns {undefined} */
function showAway() {
  showBanner(
    `The explorer does not answer. Start it again with --port ${location.port || 80}, and this tab will go on with its steps.`,
  );
}
