// Reads each file with Quint's ITF reader, and prints as JSON each state's variables in Quint's own notation.
import { createRequire } from "node:module";
import { readFileSync } from "node:fs";

const require = createRequire(import.meta.url);
const { ofItf } = require("@informalsystems/quint/dist/src/itf.js");
const { expressionToString } = require("@informalsystems/quint/dist/src/ir/IRprinting.js");

/** A record's arguments are its names and values in turn. @param {ReturnType<typeof ofItf>[0]} state */
function fields(state) {
  if (state.kind !== "app" || state.opcode !== "Rec") throw new Error("a state is not a record");
  const { args } = state;
  return Object.fromEntries(args.flatMap((name, i) => (i % 2 === 0 && name.kind === "str" ? [[name.value, expressionToString(args[i + 1])]] : [])));
}

console.log(JSON.stringify(process.argv.slice(2).map((path) => ofItf(JSON.parse(readFileSync(path, "utf8"))).map(fields))));
