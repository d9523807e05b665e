// Saves a picture of a trace's page at its last step: node tools/browser/screenshot.js PAGE.html OUT.png
import { Tab, launch } from "./launch.js";

const [target, path] = process.argv.slice(2);
const browser = await launch();
const tab = await Tab.open(browser, { width: 1440, height: 810 });
await tab.visit(target, "#end");
await tab.page.screenshot({ path });
await browser.close();
