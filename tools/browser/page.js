// Tests the offline page. internal/ui/page's TestInABrowser writes the pages into the folder that is the argument.
import { LAPTOP, PHONE, Tab, launch } from "./launch.js";
import { after, test } from "node:test";
import { readFileSync, readdirSync } from "node:fs";
import assert from "node:assert/strict";
import { flawsAtEveryStep } from "./flaws.js";
import { join } from "node:path";

const folder = process.argv[2];
const browser = await launch();
const tab = await Tab.open(browser);
const { page } = tab;
after(() => browser.close());

/**
 * @param {string} title
 * @param {string} name Of a page, and after it any fragment of its address.
 * @param {() => Promise<void>} body
 */
function onPage(title, name, body) {
  const [file, hash = ""] = name.split(/(?=#)/);
  test(title, async () => {
    await tab.visit(join(folder, `${file}.html`), hash);
    await body();
    assert.deepEqual(tab.problems.splice(0), []);
  });
}

/**
 * @param {string} selector
 * @param {string[]} expected
 */
async function shows(selector, ...expected) {
  assert.deepEqual(await tab.texts(selector), expected, selector);
}

/**
 * Whether an element is within the part of a box that is in sight.
 * @param {string} selector
 * @param {string} box
 */
function isInSight(selector, box) {
  /**
   * @param {Element} element
   * @param {string} box
   */
  const inSight = (element, box) => {
    const inner = element.getBoundingClientRect();
    const outer = element.closest(box)?.getBoundingClientRect() ?? new DOMRect();
    return (
      inner.left > outer.left - 1 &&
      inner.right < outer.right + 1 &&
      inner.top > outer.top - 1 &&
      inner.bottom < outer.bottom + 1
    );
  };
  return page.$eval(selector, inSight, box);
}

onPage("keys, buttons, the slider and the diagram move through the steps", "example", async () => {
  const places = () => page.$$eval(".node .name", (names) => names.map((name) => name.outerHTML));
  const first = await places();
  const keys = { ArrowLeft: 0, ArrowRight: 1, PageDown: 2, ArrowUp: 1, End: 19, ArrowDown: 19, Home: 0 };
  for (const [key, step] of Object.entries(keys)) {
    await tab.press(key);
    assert.equal(await tab.position(), step, key);
  }
  for (const [id, step] of Object.entries({ last: 19, back: 18, first: 0, forward: 1 })) {
    await tab.click(`#${id}`);
    assert.equal(await tab.position(), step, id);
  }
  await tab.click('.event[data-step="5"] .number');
  assert.equal(await tab.position(), 5);
  await tab.click("#slider");
  assert.ok([9, 10].includes(await tab.position()));
  assert.deepEqual(await places(), first, "no step moves a node");
  await tab.typeStep(500);
  assert.equal(await tab.position(), 19);
  await page.evaluate(() => (location.hash = "#7"));
  await tab.sees("#caption .count", "7");
});

onPage("an address that the reader enters wins over one that the page was about to write", "example", async () => {
  // A browser announces a new address a moment after it takes it. Here the page's delayed write falls in that moment.
  await page.evaluate(() => {
    const { setTimeout } = window;
    /** @type {Function[]} */
    const delayed = [];
    Object.assign(window, { setTimeout: (/** @type {Function} */ work) => delayed.push(work) });
    document.getElementById("last")?.click();
    Object.assign(window, { setTimeout });
    location.hash = "#7";
    for (const work of delayed) work();
  });
  await tab.sees("#caption .count", "7");
  await tab.press("ArrowRight");
  await tab.reloadWith("#8");
  assert.equal(await tab.position(), 8);
});

onPage("after a step's number is typed, the arrow keys move through the steps", "example", async () => {
  await tab.typeStep(4);
  await tab.press("ArrowRight");
  assert.equal(await tab.position(), 5);
  await tab.type("#position", "12");
  await tab.press("ArrowLeft ArrowLeft");
  assert.equal(await tab.position(), 10);
});

onPage("Play runs to the end and stops", "safety#1", async () => {
  await tab.click("#play");
  await tab.sees("#caption .count", "2");
  await tab.sees("#play", "Play");
});

onPage("a step shows its rule and what it changed", "example#12", async () => {
  assert.match(await tab.text("#about"), /^arrow: \w/);
  await shows("#legend .kind", "find(w, hops)", "move");
  await shows("#caption .what", "Node u2: forward on find(v, 3) from u1");
  assert.match(await tab.text("#source pre"), /^receive forward: find\(w, hops\) from u when link != self \{/);
  await shows("td.changed", "u1");
  await shows("#stage .pointer.changed title", "link: u2 → u1");
  await shows("#stage .pointer.former title", "link: u2 → z before this step");
  await shows("#stage .pointer.style1 title", "queue: u → z", "queue: v → w");
  await shows(".message.changed title", "find(v, 4) from u2 to z");
});

onPage("a graph can be laid over the nodes and a def watched, and a reload keeps them", "example", async () => {
  await tab.typeStep(12);
  await tab.click(".chip", "L");
  await tab.click(".chip", "queue");
  await tab.click(".chip", "target(v)");
  await tab.reloadWith("target(v)");
  await shows("#stage .overlay title", "L: u → u2", "L: u1 → w", "L: u2 → u1", "L: v → u1");
  await shows("tr.def td", "w", "w", "w", "w", "w", "z");
  await shows("#stage .pointer.style1");
});

onPage("a graph keeps its colour when another is hidden", "walk#end&show=LR&show=Pr", async () => {
  const style = () => page.$$eval(".chip .overlay", (samples) => samples.at(-1)?.getAttribute("class"));
  const withBoth = await style();
  await tab.click(".chip", "LR");
  assert.equal((await tab.texts(".chip .overlay")).length, 1);
  assert.equal(await style(), withBoth);
});

onPage("the end of a safety trace lights up the culprits", "safety", async () => {
  await shows(".lit, .claim.false");
  await tab.click("#verdict button", "Go to step 2");
  await shows("#verdict h2", "✗ lemma1 is violated");
  await shows(".node.lit .name, .node.lit .alert", "2", "!");
  await shows(".message.lit title", "find(2, 2) from 2 to 1");
  await shows(".claim.false", "✗ lemma1", "✗ one_per_edge", "✗ queue_end");
  await tab.click(".claim", "✗ queue_end");
  await shows("#verdict h2", "✗ queue_end is false");
  assert.match(await tab.text("#source pre"), /^invariant queue_end/);
});

onPage("a lasso marks its loop and the node that starves in it, and goes round", "lasso", async () => {
  await shows(".badge.starves");
  await tab.press("End");
  await shows(".loop-note", "↻ Back to step 3, for ever");
  await tab.sees("#loop-mark", "loop");
  await shows("#timeline .fails");
  await tab.press("ArrowRight");
  await shows("#caption .count", "↻ 3");
  await shows(".badge.starves", "starves");
  const [, starving] = (await tab.text("#verdict")).match(/for v = (\d)/) ?? [];
  assert.ok((await tab.texts(".node.lit .name")).includes(starving));
});

onPage("a message that is never delivered is marked all round the loop", "stuck#end", async () => {
  await shows(".message.lit text", "stuck: hello");
  await tab.press("ArrowLeft");
  await shows(".message.lit text", "stuck: hello");
});

onPage(
  "the serial run stands beside the concurrent one, with the first difference marked",
  "jump-queue#end",
  async () => {
    assert.match(await tab.text("#difference"), /also sends req\(1\) to node 2/);
    await tab.click("#serial button.differs");
    await shows(".event.differs .number", String(await tab.position()));
    assert.match(await tab.text("#caption .effects"), /req\(1\) to 2/);
    assert.doesNotMatch(await tab.text("#serial button.differs"), /req\(1\) to 2/);
  },
);

onPage("a counterexample to induction names the broken lemma, and marks the hypotheses", "induction", async () => {
  assert.match(await tab.text("#verdict h2"), /^✗ lemma1 is not inductive: \w+ breaks lemma1/);
  await shows(".claim.hypothesis", "✓ mutex", "✓ lemma1");
  await tab.press("End");
  await shows(".claim.hypothesis.false", "✗ lemma1");
});

onPage("full channels, lost and discarded messages, a crash, roles and globals can all be seen", "shop#2", async () => {
  await tab.sees("#setting", "ITEMS = {2, 3} · may crash 1");
  await shows(".node .name", "till", "buyer1", "buyer2");
  await shows("#notes .full", "buyer1 → till");
  await shows(".message.gone text", "turned away: order(2)");
  await tab.typeStep(4);
  await shows(".message.gone text", "lost: order(2)");
  await tab.typeStep(6);
  await shows("tr.global td.changed", "2", "1");
  await tab.press("ArrowRight");
  await shows(".node.down .name, th.down", "till", "till");
  await tab.press("ArrowRight");
  await shows(".node.down");
  await shows(".message.gone text", "discarded: order(2)", "discarded: order(2)");
});

onPage("a temporal lasso marks the action that it never takes, and names a remedy", "fussy#end", async () => {
  await shows(".badge.skipped", "never put(2)");
  await tab.sees("#verdict", "fairness put: weak for each x");
});

onPage("a history has a lane for each node, and ends at the event that the service refuses", "history", async () => {
  await shows("#history .lane", "0", "1");
  await shows(".happening", "requested", "acquired", "requested", "✗ acquired");
  const [first, second] = await page.$$eval(".bar", (bars) => bars.map((bar) => bar.getBoundingClientRect().toJSON()));
  assert.ok(first.left < second.left && second.left < first.right && first.bottom <= second.top, "the calls overlap");
  await shows(".claim.true", "✓ is_lock");
  await tab.click(".happening.refused");
  await shows(".claim.false", "✗ is_lock");
  await tab.sees(".allowed", "nothing from this node");
});

/** @type {[string, string, RegExp][]} */
const endings = [
  ["stop", ".loop-note", /The execution stops here/],
  ["witness", "#verdict h2", /^✓ delivered is reached$/],
  ["fault", "#caption .fails", /^faults: /],
  ["step", ".claim.false", /✗ unread/],
  ["alone", "#verdict h2", /^✗ never is violated$/],
];
for (const [name, selector, expected] of endings) {
  onPage(`the sample ${name} ends as it should`, `${name}#end`, async () =>
    assert.match(await tab.text(selector), expected),
  );
}

onPage("text from a spec stays text", "hostile#1", async () => {
  const expected = JSON.parse(readFileSync(join(folder, "hostile.json"), "utf8"));
  assert.ok((await tab.text("#source pre")).includes(expected.text));
  await tab.press("ArrowRight");
  await shows("#verdict .says", expected.text);
  assert.ok((await tab.text("#verdict")).includes(expected.nodes[0]));
  await shows(".node > title", ...expected.nodes);
  await shows("img");
  assert.equal((await tab.texts("script")).length, 3);
});

/** How many times lighter the page is than its text. WCAG asks for 7, one way or the other. */
function contrast() {
  return page.evaluate(() => {
    /** @param {string} colour */
    const luminance = (colour) => {
      const [r, g, b] = (colour.match(/\d+/g) ?? []).map((n) => (Number(n) / 255) ** 2.2);
      return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
    };
    const { color, backgroundColor } = getComputedStyle(document.body);
    return luminance(backgroundColor) / luminance(color);
  });
}

onPage("a crowd is drawn large enough to read, and the drawing and the table follow the step", "crowd", async () => {
  for (const step of [7, 14, 20]) {
    await tab.typeStep(step);
    assert.ok(await isInSight(".node.acts", "#stage-box"), `the node of step ${step}`);
    assert.ok(await isInSight("th.acts", "#table-box"), `the column of step ${step}`);
  }
  assert.ok(!(await isInSight("#stage", "#stage-box")));
  await tab.click("#zoom-fit");
  assert.ok(await isInSight("#stage", "#stage-box"));
  await tab.click("#zoom-in");
  assert.ok(!(await isInSight("#stage", "#stage-box")));
  assert.ok((await contrast()) > 7);
  await tab.press("t");
  assert.ok((await contrast()) < 1 / 7);
});

// What keeps a long trace quick is that the page draws no more of it than of a short one.
onPage("a trace of 10,000 steps draws only what is in sight", "long#5000", async () => {
  await tab.press("ArrowRight");
  await shows("#caption .count", "5001");
  assert.ok(await isInSight('.event[data-step="5001"] .number', "#scroller"));
  assert.ok((await page.$$eval("body *", (all) => all.length)) < 1000);
  await page.$eval("#scroller", (scroller) => scroller.scrollTo(0, 0));
  await tab.sees('.event[data-step="1"]', "1");
  await tab.click('.event[data-step="1"] .number');
  assert.equal(await tab.position(), 1);
});

test("no label overlaps another, and no text is cut off, at any step and at either width", async () => {
  // Both browsers run the same code for placing labels, so Firefox, which is slower, takes only the crowded pages.
  const isWanted = (/** @type {string} */ file) => process.env.TEST_BROWSER !== "firefox" || !file.startsWith("bug-");
  const files = readdirSync(join(folder, "legible")).filter(isWanted);
  assert.ok(files.length > 0);
  const flaws = [];
  await tab.visit(join(folder, "example.html"));
  for (const size of [LAPTOP, PHONE]) {
    await page.setViewport(size);
    for (const file of files) {
      const [, json] = readFileSync(join(folder, "legible", file), "utf8").split(
        /type="application\/json">|<\/script>/,
      );
      flaws.push(
        ...(await page.evaluate(flawsAtEveryStep, json)).map((flaw) => `${file} at ${size.width} px, ${flaw}`),
      );
    }
  }
  assert.deepEqual([...flaws, ...tab.problems], []);
});
