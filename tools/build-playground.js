// Builds the playground, a folder that any static host can serve. It needs Go, and the packages of this folder.
//
//   node tools/build-playground.js FOLDER
import { join, resolve } from "node:path";
import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { createHash } from "node:crypto";
import { execFileSync } from "node:child_process";
import { gzipSync } from "node:zlib";
import { tmpdir } from "node:os";

const repository = resolve(import.meta.dirname, "..");
const web = join(repository, "internal/ui/playground/web");

/**
 * @param {string[]} args
 * @param {Record<string, string>} [variables]
 */
function go(args, variables = {}) {
  const env = { ...process.env, ...variables };
  return execFileSync("go", args, { cwd: repository, env, encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
}

function compileChecker() {
  const scratch = mkdtempSync(join(tmpdir(), "playground-"));
  try {
    const output = join(scratch, "checker.wasm");
    const flags = ["-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", output];
    go(["build", ...flags, "./internal/ui/playground/wasm"], { GOOS: "js", GOARCH: "wasm" });
    return readFileSync(output);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

/**
 * Bundles the scripts and the styles.
 * @param {string} version
 * @returns {Promise<Record<string, string>>} The text of each file, by its name.
 */
async function bundle(version) {
  const { outputFiles } = await build({
    entryPoints: ["main.js", "worker.js", "style.css"].map((name) => join(web, name)),
    bundle: true,
    minify: true,
    format: "esm",
    alias: { viewer: join(repository, "internal/ui/page/assets/viewer") },
    nodePaths: [join(repository, "tools/node_modules")],
    loader: { ".ioa": "text" },
    define: { "import.meta.version": JSON.stringify(version) },
    outdir: web,
    write: false,
  });
  return Object.fromEntries(outputFiles.map(({ path, text }) => [path.slice(web.length + 1), text]));
}

/** The licences ask that their notices go with the code. */
function notices() {
  const goRoot = go(["env", "GOROOT"]).trim();
  const template = "{{with .Module}}{{.Path}}\t{{.Dir}}{{end}}";
  const modules = go(["list", "-deps", "-f", template, "./internal/ui/playground/wasm"], {
    GOOS: "js",
    GOARCH: "wasm",
  });
  const folders = new Map([
    ["Go", goRoot],
    ...modules.split("\n").flatMap((line) => (line ? [/** @type {[string, string]} */ (line.split("\t"))] : [])),
    ["CodeMirror and Lezer", join(repository, "tools/node_modules/@codemirror/view")],
  ]);
  const texts = [...folders].flatMap(([name, folder]) =>
    readdirSync(folder)
      .filter((file) => /^licen[cs]e/i.test(file))
      .map((file) => `== ${name}\n\n${readFileSync(join(folder, file), "utf8")}`),
  );
  return texts.join("\n");
}

const [folder, ...extra] = process.argv.slice(2);
if (!folder || folder.startsWith("-") || extra.length > 0) {
  console.error("usage: node tools/build-playground.js FOLDER");
  process.exit(2);
}

const checker = compileChecker();
const glue = readFileSync(join(go(["env", "GOROOT"]).trim(), "lib/wasm/wasm_exec.js"), "utf8");
const digest = createHash("sha256")
  .update(checker)
  .update(JSON.stringify(await bundle("")));
const version = digest.digest("hex").slice(0, 12);
const bundled = await bundle(version);
const files = {
  ...bundled,
  "worker.js": glue + bundled["worker.js"],
  "index.html": readFileSync(join(web, "index.html"), "utf8").replaceAll("VERSION", version),
  "checker.bin": gzipSync(checker, { level: 9 }),
  "licenses.txt": notices(),
};
mkdirSync(folder, { recursive: true });
for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
const bytes = Object.values(files).reduce((sum, content) => sum + Buffer.byteLength(content), 0);
console.log(`The playground is in ${folder} (${(bytes / 1e6).toFixed(1)} MB).`);
