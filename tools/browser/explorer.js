// Tests the explorer's page. internal/ui/server's TestInABrowser serves bugs/arrow-no-flip on a path of 3 nodes, and
// gives its address and a folder that holds traces to open and takes those that are saved.
import { after, beforeEach, test } from "node:test";
import { launch, open } from "./launch.js";
import assert from "node:assert/strict";
import { join } from "node:path";

const [address, folder] = process.argv.slice(2);
const browser = await launch();
const { page, problems } = await open(browser, address);
after(() => browser.close());

const settle = (tab = page) => tab.locator('#explorer[aria-busy="false"]').waitFor();

/** @param {string} selector */
const texts = (selector) => page.locator(selector).allTextContents();

/** @param {string} selector */
const text = async (selector) => (await texts(selector)).join("\n");

const place = async () => `${await page.inputValue("#position")} of ${await text("#length")}`;

/** @param {string | RegExp} name */
async function click(name) {
  await page.getByRole("button", { name }).click();
  await settle();
}

/** @param {string} keys */
async function type(keys) {
  for (const key of keys.split(" ")) await page.keyboard.press(key);
  await settle();
}

/** @param {string} name */
async function openFile(name) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), click("Open…")]);
  await Promise.all([page.waitForResponse(/\/open\?/), chooser.setFiles(join(folder, name))]);
  await settle();
}

/** @param {string} button @param {string} name */
async function save(button, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), click(button)]);
  await download.saveAs(join(folder, name));
}

beforeEach(() => click("Restart"));

test("clicking steps and messages leads to a violation, which can be saved", async () => {
  assert.deepEqual(await texts("#moves .who"), ["1", "2"]);
  await click(/2 request waiting/);
  assert.deepEqual(await texts(".claim.false"), []);
  await page.click(".message");
  await settle();
  assert.equal(await place(), "2 of 2");
  assert.deepEqual(await texts(".claim.false"), ["✗ lemma1", "✗ one_per_edge", "✗ queue_end"]);
  assert.equal(await text("#verdict h2"), "✗ lemma1 is false");
  await save("Save trace", "saved.json");
  await save("Save page", "saved.html");
  const offline = await open(browser, join(folder, "saved.html"));
  assert.equal(await offline.page.textContent("#length"), "2");
  assert.deepEqual(offline.problems, []);
  await offline.page.close();
});

test("going back and taking another step branches, and Undo brings the old steps back", async () => {
  await type("2 r r");
  assert.equal(await place(), "3 of 3");
  await type("Home");
  assert.deepEqual(await texts("#moves .next .who"), ["2"]);
  await type("2");
  assert.equal(await place(), "1 of 3", "the step that comes next anyway drops nothing");
  await type("ArrowLeft 1");
  assert.deepEqual([await place(), await text("#caption .what")], ["1 of 1", "Node 1: request"]);
  await click("Undo");
  assert.equal(await place(), "0 of 3");
});

test("a saved trace opens with its verdict, and can be branched from", async () => {
  await openFile("safety.json");
  assert.deepEqual([await text("#title"), await place()], ["Counterexample to lemma1", "0 of 2"]);
  await click("Forward");
  await click(/1 request waiting/);
  assert.deepEqual([await text("#title"), await place()], ["Exploring arrow_no_flip", "2 of 2"]);
  await save("Save trace", "branched.json");
});

test("a damaged file is refused with its cause", async () => {
  await click("Random step");
  await openFile("truncated.json");
  assert.match(await text("#notice"), /^Cannot open truncated.json: the file is truncated/);
  assert.equal(await place(), "1 of 1");
});

test("a tab that is behind catches up and takes no step", async () => {
  const other = await open(browser, address);
  await settle(other.page);
  await other.page.click("#random");
  await settle(other.page);
  await other.page.close();
  await click("Random step");
  assert.match(await text("#notice"), /changed in another tab/);
  assert.equal(await place(), "1 of 1");
});

test("a trace of 10,000 steps opens and goes on", async () => {
  await openFile("long.json");
  await type("End r");
  assert.equal(await place(), "10001 of 10001");
});

test("text from a spec stays text", async () => {
  await openFile("hostile.json");
  assert.ok((await texts("#moves .who")).includes("</script><b>&amp;"));
  assert.equal(await page.locator("img").count(), 0);
});

test("the page met no error", () => assert.deepEqual(problems, []));
