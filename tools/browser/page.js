// Tests the offline page. internal/ui/page's TestInABrowser writes the pages into the folder that is the argument.
import { after, test } from "node:test";
import { launch, open } from "./launch.js";
import assert from "node:assert/strict";
import { join } from "node:path";
import { readFileSync } from "node:fs";

/** @import { Page } from "playwright-core" */

const folder = process.argv[2];
const browser = await launch();
after(() => browser.close());

/** @param {string} title @param {string} name @param {(page: Page) => Promise<void>} body @param {Parameters<typeof open>[2]} [options] */
function onPage(title, name, body, options) {
  test(title, async () => {
    const { page, problems } = await open(browser, join(folder, `${name}.html`), options);
    await body(page);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

/** @param {Page} page @param {string} selector */
const texts = (page, selector) => page.locator(selector).allTextContents();

/** @param {Page} page @param {string} selector */
const text = async (page, selector) => (await texts(page, selector)).join("\n");

/** @param {Page} page */
const position = async (page) => Number(await page.inputValue("#position"));

/** @param {Page} page @param {number} step */
async function typeStep(page, step) {
  await page.fill("#position", String(step));
  await page.keyboard.press("Tab");
}

onPage("keys, buttons, the slider and the diagram move through the steps", "example", async (page) => {
  const places = () => page.locator(".node .name").evaluateAll((names) => names.map((name) => name.outerHTML));
  const first = await places();
  for (const [key, step] of Object.entries({ ArrowLeft: 0, ArrowRight: 1, PageDown: 2, ArrowUp: 1, End: 19, ArrowDown: 19, Home: 0 })) {
    await page.keyboard.press(key);
    assert.equal(await position(page), step, key);
  }
  for (const [id, step] of Object.entries({ last: 19, back: 18, first: 0, forward: 1 })) {
    await page.click(`#${id}`);
    assert.equal(await position(page), step, id);
  }
  await page.locator('.event[data-step="5"] .number').click();
  assert.equal(await position(page), 5);
  await page.click("#slider");
  assert.ok([9, 10].includes(await position(page)));
  assert.deepEqual(await places(), first, "no step moves a node");
  await typeStep(page, 500);
  assert.equal(await position(page), 19);
  await page.goto(`${page.url()}#7`);
  await page.locator("#caption .count", { hasText: "7" }).waitFor();
});

onPage("Play runs to the end and stops", "safety", async (page) => {
  await page.clock.install();
  await page.click("#play");
  assert.equal(await text(page, "#play"), "Pause");
  await page.clock.runFor(5000);
  assert.deepEqual([await position(page), await text(page, "#play")], [2, "Play"]);
});

onPage("a step shows its rule and what it changed", "example", async (page) => {
  await typeStep(page, 12);
  assert.equal(await text(page, "#caption .what"), "Node u2: forward on find(v, 3) from u1");
  assert.match(await text(page, "#source pre"), /^receive forward: find\(w, hops\) from u when link != self \{/);
  assert.deepEqual(await texts(page, "td.changed"), ["u1"]);
  assert.deepEqual(await texts(page, "#stage .pointer.changed title"), ["link: u2 → u1"]);
  assert.deepEqual(await texts(page, "#stage .pointer.former title"), ["link: u2 → z before this step"]);
  assert.deepEqual(await texts(page, "#stage .pointer.style1 title"), ["queue: u → z", "queue: v → w"]);
  assert.deepEqual(await texts(page, ".message.changed title"), ["find(v, 4) from u2 to z"]);
});

onPage("a graph can be laid over the nodes, and a def watched", "example", async (page) => {
  await typeStep(page, 12);
  await page.getByRole("button", { name: "L", exact: true }).click();
  assert.deepEqual(await texts(page, "#stage .overlay title"), ["L: u → u2", "L: u1 → w", "L: u2 → u1", "L: v → u1"]);
  await page.getByRole("button", { name: "target(v)" }).click();
  assert.deepEqual(await texts(page, "tr.def td"), ["w", "w", "w", "w", "w", "z"]);
  await page.getByRole("button", { name: "queue", exact: false }).first().click();
  assert.deepEqual(await texts(page, "#stage .pointer.style1"), []);
});

onPage("the end of a safety trace lights up the culprits", "safety", async (page) => {
  assert.deepEqual(await texts(page, ".lit, .claim.false"), []);
  await page.getByRole("button", { name: "Go to step 2" }).click();
  assert.equal(await text(page, "#verdict h2"), "✗ lemma1 is violated");
  assert.deepEqual(await texts(page, ".node.lit .name, .node.lit .alert"), ["2", "!"]);
  assert.deepEqual(await texts(page, ".message.lit title"), ["find(2, 2) from 2 to 1"]);
  assert.deepEqual(await texts(page, ".claim.false"), ["✗ lemma1", "✗ one_per_edge", "✗ queue_end"]);
  await page.getByRole("button", { name: "✗ queue_end" }).click();
  assert.equal(await text(page, "#verdict h2"), "✗ queue_end is false");
  assert.match(await text(page, "#source pre"), /^invariant queue_end/);
});

onPage("a lasso marks its loop and goes round it", "lasso", async (page) => {
  await page.keyboard.press("End");
  assert.equal(await text(page, ".loop-note"), "↻ Back to step 3, for ever");
  assert.ok(await page.isVisible("#loop-mark"));
  assert.deepEqual(await texts(page, "#timeline .fails"), [], "no one step is to blame");
  await page.keyboard.press("ArrowRight");
  assert.equal(await text(page, "#caption .count"), "↻ 3");
});

/** @type {[string, string, RegExp][]} */
const endings = [
  ["induction", "#verdict h2", /^✗ lemma1 is not inductive$/],
  ["stop", ".loop-note", /The execution stops here/],
  ["witness", "#verdict h2", /^✓ delivered is reached$/],
  ["fault", "#caption .fails", /^faults: /],
  ["step", ".claim.false", /✗ unread/],
  ["serial", "#verdict", /Sent here, but not in the serial execution: busy/],
  ["alone", "#verdict h2", /^✗ never is violated$/],
  ["ring", "#title", /^Random walk/],
];
for (const [name, selector, expected] of endings) {
  onPage(`every step of the sample ${name} is drawn`, name, async (page) => {
    for (let left = Number(await text(page, "#length")); left > 0; left--) await page.keyboard.press("ArrowRight");
    assert.match(await text(page, selector), expected);
  });
}

onPage("text from a spec stays text", "hostile", async (page) => {
  const expected = JSON.parse(readFileSync(join(folder, "hostile.json"), "utf8"));
  await page.keyboard.press("ArrowRight");
  assert.ok((await text(page, "#source pre")).includes(expected.text));
  await page.keyboard.press("ArrowRight");
  assert.equal(await text(page, "#verdict .says"), expected.text);
  assert.ok((await text(page, "#verdict")).includes(expected.nodes[0]));
  assert.deepEqual(await texts(page, ".node > title"), expected.nodes);
  assert.equal(await page.locator("img").count(), 0);
  assert.equal(await page.locator("script").count(), 2);
});

/** The contrast of the page's text, as WCAG defines it. @param {Page} page */
function contrast(page) {
  return page.evaluate(() => {
    const { color, backgroundColor } = getComputedStyle(document.body);
    const [ink, paper] = [color, backgroundColor].map((colour) => {
      const [r, g, b] = (colour.match(/\d+/g) ?? []).map((n) => (Number(n) / 255) ** 2.2);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    });
    return paper / ink;
  });
}

for (const name of ["tree12", "complete12"]) {
  onPage(`${name} is legible on a small projector, in light and dark`, name, async (page) => {
    for (const step of [0, 20, 40, 60]) {
      await typeStep(page, step);
      const flaws = await page.evaluate(() => {
        const stage = document.querySelector("#stage")?.getBoundingClientRect() ?? new DOMRect();
        const nodes = [...document.querySelectorAll(".node .name")];
        return [...document.querySelectorAll("#stage text")].flatMap((label) => {
          const box = label.getBoundingClientRect();
          const covers = (/** @type {DOMRect} */ other) => box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
          return [
            parseFloat(getComputedStyle(label).fontSize) < 12 && "is small",
            (box.left < stage.left || box.right > stage.right || box.top < stage.top || box.bottom > stage.bottom) && "is cut off",
            nodes.some((node) => node !== label && covers(node.getBoundingClientRect())) && "covers a node",
          ].filter(Boolean).map((flaw) => `${label.textContent} ${flaw}`);
        });
      });
      assert.deepEqual(flaws, [], `step ${step}`);
    }
    assert.ok((await contrast(page)) > 7);
    await page.keyboard.press("t");
    assert.ok((await contrast(page)) < 1 / 7);
  }, { width: 1024, height: 768 });
}

// What keeps a long trace quick is that the page draws no more of it than of a short one.
onPage("a trace of 10,000 steps draws only what is in sight", "long", async (page) => {
  for (const step of [5000, 9999]) {
    await typeStep(page, step);
    await page.keyboard.press("ArrowRight");
    assert.equal(await text(page, "#caption .count"), String(step + 1));
    assert.ok(await page.isVisible(`.event[data-step="${step + 1}"]`));
    assert.ok((await page.locator("body *").count()) < 1000);
  }
  await page.hover("#scroller");
  await page.mouse.wheel(0, -1e6);
  await page.locator('.event[data-step="1"] .number').click();
  assert.equal(await position(page), 1);
});
