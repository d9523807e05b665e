// Tests the explorer's page against the real command. internal/ui/server's TestInABrowser gives the path of the
// command, and a folder that holds traces to open and takes those that are saved.
import { Tab, launch, saved } from "./launch.js";
import { after, test } from "node:test";
import { readFileSync, writeFileSync } from "node:fs";
import assert from "node:assert/strict";
import { join } from "node:path";
import { once } from "node:events";
import { spawn } from "node:child_process";

const [command, folder] = process.argv.slice(2);
const browser = await launch(folder);
const tab = await Tab.open(browser);
after(() => browser.close());

/**
 * Starts an explorer, which the function that comes back stops.
 * @param {string[]} args
 */
async function serve(args) {
  const server = spawn(command, ["explore", ...args], { cwd: folder });
  const closed = once(server, "close");
  const [line] = await Promise.race([once(server.stdout, "data"), closed]);
  const stop = () => {
    server.kill();
    return closed;
  };
  return { address: String(line).trim(), stop };
}

/**
 * @param {string} title
 * @param {string} args
 * @param {(server: Awaited<ReturnType<typeof serve>>) => Promise<void>} body
 */
function exploring(title, args, body) {
  test(title, async (t) => {
    const server = await serve(args.split(" "));
    t.after(server.stop);
    await tab.visit(server.address, "", IDLE);
    await body(server);
    assert.deepEqual(tab.problems.splice(0), []);
    await tab.page.goto("about:blank");
  });
}

const IDLE = '#explorer[aria-busy="false"]';
const NO_FLIP = "bugs/arrow-no-flip --nodes 3 --tree path";

const settle = () => tab.page.waitForSelector(IDLE);

/** @param {string} expected */
async function isAt(expected) {
  await settle();
  assert.equal(`${await tab.position()} of ${await tab.text("#length")}`, expected);
}

/** @param {Parameters<Tab["click"]>} target */
async function click(...target) {
  await tab.click(...target);
  await settle();
}

/** @param {string} keys */
async function press(keys) {
  await tab.press(keys);
  await settle();
}

/** @param {string} name */
async function openFile(name) {
  await (await tab.page.$("input#file"))?.uploadFile(join(folder, name));
  await settle();
}

/**
 * @param {string} button
 * @param {string} name
 */
function save(button, name) {
  return saved(join(folder, name), () => click(button));
}

/**
 * Writes the spec counter.ioa.
 * @param {string} guard
 */
function writeCounter(guard) {
  const spec = `var n: 0..9 = 0\ninput up when ${guard} { n = n + 1 }\ninvariant small: root.n < 3\n`;
  writeFileSync(join(folder, "counter.ioa"), spec);
}
writeCounter("n < 9");

exploring("clicking steps and messages leads to a violation, which can be saved", NO_FLIP, async () => {
  assert.deepEqual(await tab.texts("#moves .who"), ["1", "2"]);
  await click("#moves button", "2 request");
  assert.deepEqual(await tab.texts(".claim.false"), []);
  await click(".message");
  await isAt("2 of 2");
  assert.deepEqual(await tab.texts(".claim.false"), ["✗ lemma1", "✗ one_per_edge", "✗ queue_end"]);
  assert.equal(await tab.text("#verdict h2"), "✗ lemma1 is false");
  const trace = JSON.parse(readFileSync(await save("#save-json", "trace.json"), "utf8"));
  assert.equal(trace.steps.length, 2);
  await tab.visit(await save("#save-html", "trace.html"));
  assert.equal(await tab.text("#length"), "2");
});

exploring("the user can branch, undo, open traces, and use another tab", NO_FLIP, async ({ address }) => {
  await press("2 r r");
  await isAt("3 of 3");
  await press("Home");
  assert.deepEqual(await tab.texts("#moves .next .who"), ["2"]);
  await press("2");
  await isAt("1 of 3");
  await press("ArrowLeft 1");
  await isAt("1 of 1");
  await click("#undo");
  await isAt("0 of 3");

  await openFile("safety.json");
  await tab.sees("#title", "Counterexample to lemma1");
  await click("#forward");
  await click("#moves button", "1 request");
  await isAt("2 of 2");
  assert.equal(await tab.text("#title"), "Exploring arrow_no_flip");

  await openFile("truncated.json");
  await tab.sees("#notice", "Cannot open truncated.json: the file is truncated");
  await openFile("hostile.json");
  await tab.sees("#moves .who", "</script><b>&amp;");
  assert.deepEqual(await tab.texts("img"), []);

  await fetch(`${address}restart`, { method: "POST" });
  await tab.sees("#notice", "changed in another tab");
  await isAt("0 of 0");
});

exploring("the page follows the spec's file, and outlives the server", "counter.ioa --nodes 1", async (server) => {
  await click("#moves button", "up", 2);
  await isAt("1 of 1");
  await tab.type("#watch", "root.n * 2");
  await press("Enter");
  await tab.sees("#watches output", "2");
  await tab.reloadWith("watch=", IDLE);
  await press("1 1");
  await tab.sees("#verdict", "small is false");
  await tab.sees("#watches output.changed", "6");

  writeCounter("n <");
  await tab.sees("#problem", "counter.ioa:2:");
  assert.doesNotMatch(await tab.text("#problem"), /\\n/);
  writeCounter("n < 2");
  await tab.sees("#notice", "It allows 2 of the 3 steps");
  await isAt("2 of 2");
  assert.deepEqual(await tab.texts(".claim.false, .outdated"), []);
  writeCounter("n < 8");
  await tab.sees("#verdict", "small is false");
  await isAt("3 of 3");

  await server.stop();
  const { port } = new URL(server.address);
  await tab.sees("#problem", `--port ${port}`);
  const again = await serve(["counter.ioa", "--nodes", "1", "--port", port]);
  try {
    await tab.sees("#notice", "started again");
    await press("1");
    await isAt("4 of 4");
  } finally {
    await again.stop();
  }
});

writeFileSync(join(folder, "wide.ioa"), "var n: 0..999 in {5, 6, 7}\ninput put(x: 0..999) { n = x }\n");

exploring("any first state can be chosen, and any of a thousand steps found", "wide.ioa --nodes 1", async () => {
  await click("#start summary");
  for (const first of ["7", "5"]) {
    await tab.page.select("#start select", first);
    await click("#start-here");
    assert.deepEqual(await tab.texts("td"), [first]);
  }
  await tab.sees("#moves-title", "1 to 500 of 1000");
  await click("#later");
  await tab.sees("#moves-title", "501 to 1000 of 1000");
  await tab.type("#find", "put(987)");
  await tab.sees("#moves-title", "Matching steps: 1");
  await settle();
  await click("#moves button");
  assert.deepEqual(await tab.texts("td"), ["987"]);
});
