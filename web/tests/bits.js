// Prints the report of `tests/bits` as WebAssembly makes it: `node bits.js FOLDER [--whole] <SCENES`.

import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [folder, ...flags] = process.argv.slice(2);
const { initSync, report } = await import(pathToFileURL(`${folder}/bits.js`));
initSync({ module: readFileSync(`${folder}/bits_bg.wasm`) });
process.stdout.write(report(readFileSync(0, "utf8"), flags.includes("--whole")));
