// Saves a picture of a trace's page at its last step: node tools/browser/screenshot.js PAGE.html OUT.png [dark]
import { launch, open } from "./launch.js";

const [target, path, theme] = process.argv.slice(2);
const browser = await launch();
const { page } = await open(browser, target, { dark: theme === "dark" });
await page.keyboard.press("End");
await page.screenshot({ path });
await browser.close();
