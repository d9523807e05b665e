/**
 * Shows a document in a trace's page, goes through every step, and lists what makes it hard to read. It runs inside the
 * browser, and measures what the browser has drawn. Loading a page for each document would take most of the time.
 * @param {string} json
 */
export async function flawsAtEveryStep(json) {
  const SMALLEST_TEXT = 11;
  const SLACK = 0.5;
  /** @param {string} selector */
  const all = (selector) => [...document.querySelectorAll(selector)];
  /**
   * @param {DOMRect} a
   * @param {DOMRect} b
   */
  const overlap = (a, b) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
  /**
   * @param {DOMRect} inner
   * @param {DOMRect} outer
   */
  const isBetweenSides = (inner, outer) => inner.left > outer.left - SLACK && inner.right < outer.right + SLACK;

  const flawsOfStage = () => {
    const flaws = [];
    const stage = all("#stage")[0].getBoundingClientRect();
    const labels = all("#stage :is(.node, .badge, .message)").map((label) => {
      const text = /** @type {SVGTextElement} */ (label.querySelector("text"));
      const shape = /** @type {Element} */ (label.querySelector("rect"));
      return { text, name: text.textContent, box: shape.getBoundingClientRect() };
    });
    for (const [i, { text, name, box }] of labels.entries()) {
      const size = parseFloat(getComputedStyle(text).fontSize) * (text.getScreenCTM()?.a ?? 0);
      if (size < SMALLEST_TEXT) flaws.push(`${name} is small`);
      if (!isBetweenSides(text.getBoundingClientRect(), box)) flaws.push(`${name} is wider than its box`);
      if (!isBetweenSides(box, stage) || box.top < stage.top || box.bottom > stage.bottom)
        flaws.push(`${name} is cut off`);
      for (const other of labels.slice(0, i)) if (overlap(box, other.box)) flaws.push(`${name} overlaps ${other.name}`);
    }
    // Messages may be left out by their number, but no label for want of room.
    const omitted = all(".omitted").map((note) => note.textContent);
    return [...flaws, ...omitted.filter((note) => !/^Not drawn:( \d+ [\w ]+,?)+$/.test(note))];
  };
  const flawsOfText = () => {
    const boxes = all("#caption-box, #verdict, #title, #about, #setting");
    const cut = boxes.filter((box) => box.scrollHeight > box.clientHeight + 2 || box.scrollWidth > box.clientWidth + 2);
    const tooWide = document.documentElement.scrollWidth > innerWidth ? ["the page is wider than the window"] : [];
    return [...cut.map((box) => `#${box.id} is cut off`), ...tooWide];
  };

  const { viewer } = await import("viewer/offline.js");
  viewer.load(JSON.parse(json), 0);
  const flaws = [];
  for (let step = 0; step <= viewer.last; step++) {
    if (step > 0) viewer.go(step);
    flaws.push(...[...flawsOfStage(), ...flawsOfText()].map((flaw) => `step ${step}: ${flaw}`));
  }
  return flaws;
}
