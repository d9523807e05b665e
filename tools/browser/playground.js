// Tests the playground. internal/ui/playground's TestInABrowser gives the folder that was built, and one for downloads.
import { LAPTOP, PHONE, Tab, launch, saved } from "./launch.js";
import { after, test } from "node:test";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import assert from "node:assert/strict";
import { createServer } from "node:http";
import { deflateSync } from "node:zlib";
import { join } from "node:path";
import { once } from "node:events";

const [folder, downloads] = process.argv.slice(2);
const files = readdirSync(folder);

/** @type {string[]} */
const requests = [];

/** The plainest of hosts: it compresses nothing, knows three types of file, and has the playground in a subfolder. */
const host = createServer((request, response) => {
  requests.push(`${request.method} ${request.url}`);
  const name = request.url?.replace(/^\/class\/|\?.*/g, "") || "index.html";
  if (!files.includes(name)) return response.writeHead(404).end();
  const type = { html: "text/html", js: "text/javascript", css: "text/css" }[name.split(".")[1]];
  response.writeHead(200, { "Content-Type": type ?? "application/octet-stream" }).end(readFileSync(join(folder, name)));
});
await once(host.listen(0, "127.0.0.1"), "listening");
const address = `http://127.0.0.1:${Object(host.address()).port}/class/`;

const browser = await launch(downloads);
const tab = await Tab.open(browser);
const { page } = tab;
after(async () => {
  await browser.close();
  host.close();
});

const READY = "#check:enabled";
await tab.visit(address, "", READY);

/**
 * The tests share one page, because loading the checker is most of their time.
 * @param {string} title
 * @param {() => Promise<void>} body
 */
function playing(title, body) {
  test(title, async () => {
    await body();
    assert.deepEqual(tab.problems.splice(0), []);
  });
}

/** @param {string} fragment */
function follow(fragment) {
  return page.evaluate((fragment) => (location.hash = fragment), fragment);
}

/** @param {{text: string, options?: object}} work */
function fragmentOf(work) {
  return `#v1=${deflateSync(JSON.stringify(work)).toString("base64url")}`;
}

/** @param {string} words */
async function typeAtEnd(words) {
  await page.focus(".cm-content");
  await page.keyboard.down("Control");
  await tab.press("End");
  await page.keyboard.up("Control");
  await page.keyboard.type(words);
}

async function traceFrame() {
  const frame = await (await page.waitForSelector("#trace iframe"))?.contentFrame();
  assert.ok(frame);
  await frame.waitForSelector("#stage .node");
  return frame;
}

test("the whole download is under 5 MB", () => {
  assert.ok(files.reduce((sum, name) => sum + statSync(join(folder, name)).size, 0) < 5e6);
});

playing("Check shows the first example's bug in the trace page, which can be saved", async () => {
  await tab.click("#check");
  await tab.sees("#verdict", "violated");
  const frame = await traceFrame();
  assert.match(await frame.$eval("#verdict h2", (title) => title.textContent), /is violated/);
  const trace = await saved(join(downloads, "trace.json"), () => tab.click("#save-trace"));
  assert.equal(JSON.parse(readFileSync(trace, "utf8")).kind, "counterexample");
});

playing("errors appear in place, a result is greyed by an edit, and a reload loses nothing", async () => {
  await typeAtEnd('invariant odd "😀": ∀ v ∈ nodes: v.fre');
  await tab.sees("#problems", "free");
  assert.deepEqual(await tab.texts(".cm-lintRange-error"), ["fre"]);
  await tab.sees("#outdated", "changed");
  await tab.click("#check");
  await tab.sees("#verdict", "Nothing was checked");
  await tab.type("[name=nodes]", "2..3");
  await typeAtEnd("e");
  await page.reload();
  await page.waitForSelector(READY);
  await typeAtEnd(" ");
  await tab.sees(".cm-content", "∀ v ∈ nodes: v.free");
  assert.equal(await tab.value("[name=nodes]"), "2..3");
});

playing("a bundled spec is checked and proved, and the draft that it replaced is kept", async () => {
  await page.select("#library", "arrow");
  await tab.sees(".cm-content", "protocol arrow");
  await tab.type("[name=nodes]", "2");
  for (const button of ["#check", "#prove"]) {
    await tab.click(button);
    await tab.sees("#verdict", "holds");
  }
  await page.select("#library", await tab.value('[label="your drafts"] option'));
  await typeAtEnd(" ");
  await tab.sees(".cm-content", "v.free");
});

playing("a long run shows progress, leaves the editor alive, and ends at Stop or at the memory budget", async () => {
  await follow(fragmentOf({ text: 'extends "arrow"\n', options: { nodes: "12", tree: "path" } }));
  await tab.sees(".cm-content", 'extends "arrow"');
  await tab.click("#check");
  await tab.sees("#progress", "states");
  await typeAtEnd("x");
  await tab.sees("#problems", "Line 2");
  await tab.click("#stop");
  await tab.sees("#verdict", "unknown: you stopped the run");

  await follow(fragmentOf({ text: 'extends "arrow"', options: { nodes: "40", tree: "path", memory: "16" } }));
  await page.waitForSelector("#result[hidden]");
  await tab.click("#check");
  await tab.sees("#verdict", "memory");
});

playing("a spec that is too deep for a browser's stack gets an error, and the checker goes on", async () => {
  await follow(fragmentOf({ text: `invariant deep: ${"(".repeat(1000)}` }));
  await tab.sees("#problems", "Line 1");
  await follow(fragmentOf({ text: "invariant shallow: truth" }));
  await tab.sees("#problems", "truth");
});

const MARKUP = "</script><img src=x onerror=alert(1)>";

playing("a link carries the spec and its options, and its text stays text", async () => {
  const text = `protocol café "${MARKUP}"\ninvariant never "${MARKUP}": false # ${MARKUP}`;
  writeFileSync(join(downloads, "mine.ioa"), text);
  await (await page.$("input#file"))?.uploadFile(join(downloads, "mine.ioa"));
  await tab.sees(".cm-content", MARKUP);
  await tab.type("[name=nodes]", "1");
  await tab.click("#share");
  await tab.sees("#notice", "It carries the spec");
  const link = new URL(await tab.value("#link"));

  await follow("#spec=token-ring");
  await tab.sees(".cm-content", "protocol token_ring");
  await follow(link.hash);
  await tab.sees(".cm-content", MARKUP);
  assert.equal((await tab.texts(".cm-line")).join("\n"), text);
  assert.equal(await tab.value("[name=nodes]"), "1");
  await tab.click("#check");
  await tab.sees("#report", MARKUP);
  const frame = await traceFrame();
  assert.equal(await frame.$eval(".says", (says) => says.textContent), MARKUP);
  assert.deepEqual([...(await page.$$("img:not(.cm-widgetBuffer)")), ...(await frame.$$("img"))], []);

  const damaged = {
    [link.hash.slice(0, -9)]: "cut short",
    "#v2=abc": "newer playground",
    [fragmentOf({ text: " ".repeat(5e6) })]: "too large",
    "#spec=nothing": "no bundled spec",
  };
  for (const [fragment, cause] of Object.entries(damaged)) {
    await follow(fragment);
    await tab.sees("#notice", cause);
    await tab.sees(".cm-content", MARKUP);
  }
});

playing("it fits a phone", async () => {
  await page.setViewport(PHONE);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  assert.ok(await page.$eval("#editor", (editor) => editor.clientWidth > 350 && editor.clientHeight > 300));
  await page.setViewport(LAPTOP);
});

test("nothing left the browser", () => {
  const ownFile = /^GET \/class\/(\w+\.\w+\?[0-9a-f]{12})?$/;
  assert.deepEqual(
    requests.filter((request) => !ownFile.test(request)),
    [],
  );
});
