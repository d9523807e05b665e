// Parses and draws each file with Mermaid itself, as GitHub does, and prints what it understood as JSON.
import { fileURLToPath } from "node:url";
import { launch } from "./launch.js";
import { readFileSync } from "node:fs";

const browser = await launch();
try {
  const page = await browser.newPage();
  await page.setOfflineMode(true);
  await page.addScriptTag({
    path: fileURLToPath(new URL("../node_modules/mermaid/dist/mermaid.min.js", import.meta.url)),
  });
  const sources = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
  console.log(
    JSON.stringify(
      await page.evaluate(async (sources) => {
        const mermaid = Reflect.get(window, "mermaid");
        mermaid.initialize({ startOnLoad: false, securityLevel: "strict" });
        /** @param {string} selector */
        const texts = (selector) => [...document.querySelectorAll(selector)].map((element) => element.textContent);
        const read = [];
        for (const source of sources) {
          const { diagramType } = await mermaid.parse(source);
          document.body.innerHTML = (await mermaid.render(`diagram${read.length}`, source)).svg;
          read.push({
            type: diagramType,
            actors: texts("text.actor"),
            arrows: texts(".messageText"),
            notes: texts(".noteText"),
            loops: texts(".loopText"),
          });
        }
        return read;
      }, sources),
    ),
  );
} finally {
  await browser.close();
}
