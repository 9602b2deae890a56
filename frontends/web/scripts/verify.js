// Prints what `truestep verify --json` would, from the WebAssembly module: verify.js MODULE LANES [REPLAY]

import { readFileSync } from "node:fs";

import { Engine } from "../page/engine.js";

const [module, lanes, file] = process.argv.slice(2);
const engine = await Engine.start(readFileSync(module));
const isScalar = lanes === "scalar";
const checks = file
  ? [{ ...engine.verify(readFileSync(file), isScalar), replay: file }]
  : engine.levels().map((_, index) => engine.verify(index, isScalar));
console.log(JSON.stringify(checks));
