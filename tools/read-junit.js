// Reads JUnit XML on standard input, and prints what junit2json makes of it.
import { text } from "node:stream/consumers";
import { parse } from "junit2json";

console.log(JSON.stringify(await parse(await text(process.stdin))));
