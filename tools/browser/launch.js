import { chromium } from "playwright-core";
import { pathToFileURL } from "node:url";

/** @import { Browser } from "playwright-core" */

/** Starts the headless Chromium that $CHROMIUM names, or Debian's. */
export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
}

/**
 * Opens a file or an explorer's address. `problems` gathers what no page may do: fail, raise a dialog, or ask for
 * anything but its own address. Such a request is stopped.
 * @param {Browser} browser @param {string} target
 * @param {{dark?: boolean, width?: number, height?: number}} options
 */
export async function open(browser, target, { dark = false, width = 1440, height = 810 } = {}) {
  const live = target.startsWith("http://");
  const address = live ? target : pathToFileURL(target).href;
  const page = await browser.newPage({ viewport: { width, height }, colorScheme: dark ? "dark" : "light", reducedMotion: "reduce" });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(String(error)));
  page.on("console", (message) => {
    const refusedByServer = live && message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !refusedByServer) problems.push(message.text());
  });
  page.on("dialog", (dialog) => {
    problems.push(`a dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  await page.route((url) => !url.href.startsWith(address), (route) => {
    problems.push(`a request for ${route.request().url()}`);
    return route.abort();
  });
  await page.goto(address);
  await page.locator("#stage .node").first().waitFor();
  return { page, problems };
}
