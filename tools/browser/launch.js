// Starts a real browser, and gives the tests a few words for what a user does in it.
/** @import { Browser, KeyInput, Page } from "puppeteer-core" */
import { existsSync, readFileSync, rmSync } from "node:fs";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { setTimeout } from "node:timers/promises";

/** How long a test waits for something. It is generous, since a busy machine must not fail a test. */
const PATIENCE_MILLISECONDS = Number(process.env.TEST_PATIENCE ?? 90_000);

/**
 * Starts the browser that $TEST_BROWSER names, by default Chromium.
 * @param {string} [downloads] The folder for them.
 */
export function launch(downloads) {
  if (process.env.TEST_BROWSER === "firefox") {
    const toFolder = downloads ? { "browser.download.folderList": 2, "browser.download.dir": downloads } : {};
    return puppeteer.launch({
      browser: "firefox",
      executablePath: process.env.FIREFOX ?? "/usr/bin/firefox-esr",
      timeout: PATIENCE_MILLISECONDS,
      extraPrefsFirefox: { "ui.prefersReducedMotion": 1, "browser.download.alwaysOpenPanel": false, ...toFolder },
    });
  }
  const asRoot = process.getuid?.() === 0 ? ["--no-sandbox"] : [];
  return puppeteer.launch({
    executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
    timeout: PATIENCE_MILLISECONDS,
    args: ["--force-prefers-reduced-motion", "--disable-gpu", "--disable-component-update", ...asRoot],
    downloadBehavior: downloads ? { policy: "allow", downloadPath: downloads } : undefined,
  });
}

/**
 * Does what downloads a file, and waits for the file.
 * @param {string} path
 * @param {() => Promise<void>} save
 */
export async function saved(path, save) {
  rmSync(path, { force: true });
  await save();
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  while (!existsSync(path) || readFileSync(path).length === 0) {
    if (Date.now() > deadline) throw new Error(`${path} is not saved`);
    await setTimeout(50);
  }
  return path;
}

export const LAPTOP = { width: 1280, height: 720 };
export const PHONE = { width: 390, height: 844 };

/** Tab is one page of a browser. */
export class Tab {
  /**
   * @param {Browser} browser
   * @param {{width: number, height: number}} size
   */
  static async open(browser, size = LAPTOP) {
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    await page.setViewport(size);
    return new Tab(page);
  }

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
    /**
     * What no page may do: fail, raise a dialog, or ask for anything from another place.
     * @type {string[]}
     */
    this.problems = [];
    /** The origins that were visited. A page that is being left may still send a request. */
    this.homes = new Set();
    page.on("pageerror", (error) => this.problems.push(String(error)));
    page.on("console", (message) => {
      const refused = message.text().startsWith("Failed to load resource");
      if (message.type() === "error" && !refused) this.problems.push(message.text());
    });
    page.on("dialog", (dialog) => {
      this.problems.push(`a dialog: ${dialog.message()}`);
      return dialog.dismiss();
    });
    page.on("request", (request) => {
      const address = request.url();
      if (/^https?:/.test(address) && !this.homes.has(new URL(address).origin))
        this.problems.push(`a request for ${address}`);
    });
  }

  /**
   * Loads a page afresh.
   * @param {string} target A path or an address.
   * @param {string} hash
   * @param {string} ready A selector that shows it is drawn.
   */
  async visit(target, hash = "", ready = "#stage .node") {
    const address = target.startsWith("http://") ? new URL(target) : pathToFileURL(target);
    this.homes.add(address.origin);
    if (this.page.url().split("#")[0] === address.href) await this.page.goto("about:blank");
    await this.page.goto(address.href + hash);
    await this.page.waitForSelector(ready);
  }

  /**
   * Reloads, once the page has put something in its address.
   * @param {string} part
   * @param {string} ready
   */
  async reloadWith(part, ready = "#stage .node") {
    await this.page.waitForFunction((part) => decodeURIComponent(location.hash).includes(part), { polling: 50 }, part);
    await this.page.reload();
    await this.page.waitForSelector(ready);
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.evaluate(
      (selector) => [...document.querySelectorAll(selector)].map((found) => found.textContent),
      selector,
    );
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /**
   * Waits until something shows some words.
   * @param {string} selector
   * @param {string} words
   */
  async sees(selector, words) {
    /**
     * @param {string} selector
     * @param {string} words
     */
    const shows = (selector, words) =>
      [...document.querySelectorAll(selector)].some(
        (found) => found.checkVisibility() && found.textContent.includes(words),
      );
    await this.page.waitForFunction(shows, { polling: 50 }, selector, words).catch(async (cause) => {
      throw new Error(`${selector} shows "${await this.text(selector)}", and not "${words}"`, { cause });
    });
  }

  /**
   * Clicks the first element that matches, and has some words.
   * @param {string} selector
   * @param {string} words
   * @param {number} count
   */
  async click(selector, words = "", count = 1) {
    const index = (await this.texts(selector)).findIndex((text) => text.includes(words));
    if (index < 0) throw new Error(`no ${selector} has "${words}"`);
    const element = (await this.page.$$(selector))[index];
    await element.click({ count, delay: count > 1 ? 120 : 0 });
  }

  /** @param {string} keys With spaces between them. */
  async press(keys) {
    for (const key of keys.split(" ")) await this.page.keyboard.press(/** @type {KeyInput} */ (key));
  }

  /**
   * Types over what a box holds.
   * @param {string} selector
   * @param {string} text
   */
  async type(selector, text) {
    await this.page.focus(selector);
    await this.page.$eval(selector, (box) => /** @type {HTMLInputElement} */ (box).select());
    await this.page.keyboard.type(text);
  }

  /** @param {number} step */
  async typeStep(step) {
    await this.type("#position", String(step));
    await this.press("Enter");
  }

  /** @param {string} selector Of a box or an option. */
  value(selector) {
    return this.page.$eval(selector, (box) => /** @type {HTMLInputElement} */ (box).value);
  }

  /** The step on show. */
  async position() {
    return Number(await this.value("#position"));
  }
}
