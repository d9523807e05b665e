// The start of the playground, and what ties its parts together.
/** @import { Work } from "./link.js" */
import { Checker, loadProgram } from "./checker.js";
import { Keeper, lastWork } from "./drafts.js";
import { Library, WELCOME, nameOf } from "./library.js";
import { byId, download, inputById } from "viewer/dom.js";
import { fragmentOf, workOf } from "./link.js";
import { readOptions, showOptions, suggestProperties } from "./options.js";
import { Editor } from "./editor.js";
import { Results } from "./results.js";
import { Runner } from "./runner.js";

const MAX_FILE_BYTES = 1 << 20;

const program = loadProgram();
/** It answers the quick questions, so that errors still appear while a long run is going on. */
const assistant = new Checker(program);
const bundled = assistant.ask({ task: "specs" });
const results = new Results(assistant);
const runner = new Runner(program, results);
const library = new Library(open);
const editor = new Editor({ diagnose, onEdit, onSubmit: () => run("check") });
let keeper = new Keeper(WELCOME);

/** @returns {Work} */
function currentWork() {
  return { text: editor.text, options: readOptions() };
}

/** @param {string} message */
function notify(message) {
  byId("notice").textContent = message;
}

/** @param {Work} work */
function load(work) {
  editor.load(work.text);
  showOptions(work.options);
  results.clear();
  keeper = new Keeper(currentWork());
  notify("");
}

/** @param {Work} work */
function open(work) {
  load(work);
  onEdit();
}

/** A link in the address is no longer this work's, and would replace it at a reload. */
function onEdit() {
  if (location.hash) history.replaceState(null, "", location.href.split("#")[0]);
  byId("link").hidden = true;
  notify("");
  results.compareWith(currentWork());
  try {
    keeper.keep(currentWork());
  } catch {
    notify("This browser cannot keep your text, because its storage is full or turned off. Use Save or Share.");
  }
}

/** @param {string} text */
async function diagnose(text) {
  try {
    const { problems, properties } = await assistant.ask({ task: "diagnose", text });
    if (problems.length === 0) suggestProperties(properties);
    return problems;
  } catch (error) {
    return [{ from: 0, to: 0, message: `the text cannot be read: ${/** @type {Error} */ (error).message}` }];
  }
}

/** @param {"check" | "prove"} task */
async function run(task) {
  await runner.run(task, currentWork());
  results.compareWith(currentWork());
}

/** @param {string} name */
async function textOfBundled(name) {
  const spec = (await bundled).find((spec) => spec.name === name);
  if (!spec) throw new Error(`no bundled spec is called ${name}`);
  return spec.text;
}

async function followLink() {
  const fragment = location.hash;
  if (!fragment) return;
  try {
    const work = await workOf(fragment, textOfBundled);
    if (location.hash === fragment) load(work);
  } catch (error) {
    notify(`The link cannot be opened: ${/** @type {Error} */ (error).message}. Below is what you had before.`);
  }
}

async function share() {
  const link = inputById("link");
  link.value = location.href.split("#")[0] + (await fragmentOf(currentWork()));
  link.hidden = false;
  link.select();
  try {
    await navigator.clipboard.writeText(link.value);
    notify("This link is copied. It carries the spec and the options.");
  } catch {
    notify("Copy this link. It carries the spec and the options.");
  }
}

async function openFile() {
  const file = inputById("file").files?.[0];
  inputById("file").value = ""; // so that the same file can be opened again
  if (!file) return;
  if (file.size > MAX_FILE_BYTES) return notify(`${file.name} cannot be opened: a spec has at most 1 MiB.`);
  try {
    open({ text: new TextDecoder("utf-8", { fatal: true }).decode(await file.arrayBuffer()), options: {} });
  } catch {
    notify(`${file.name} cannot be opened: it is not UTF-8 text.`);
  }
}

byId("check").addEventListener("click", () => run("check"));
byId("prove").addEventListener("click", () => run("prove"));
byId("share").addEventListener("click", share);
byId("save").addEventListener("click", () => download(`${nameOf(editor.text)}.ioa`, new Blob([editor.text])));
byId("open").addEventListener("click", () => byId("file").click());
byId("file").addEventListener("change", openFile);
byId("options").addEventListener("input", onEdit);
addEventListener("hashchange", followLink);

load(lastWork() ?? WELCOME);
followLink();
try {
  library.bundled = await bundled;
  library.draw();
  runner.setBusy(false);
} catch (error) {
  byId("progress").textContent = `The checker cannot be loaded: ${/** @type {Error} */ (error).message}`;
}
