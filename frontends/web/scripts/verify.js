// Prints what `truestep verify --json` would, from the WebAssembly module: verify.js MODULE LANES STEPS [REPLAY]

import { readFileSync } from "node:fs";

import { Engine } from "../page/engine.js";

const [module, lanes, steps, file] = process.argv.slice(2);
const engine = await Engine.start(readFileSync(module));
const isScalar = lanes === "scalar";
const checks = file
  ? [{ ...engine.verify(readFileSync(file), isScalar, Number(steps)), replay: file }]
  : engine.goldens().map((_, index) => engine.verify(index, isScalar, Number(steps)));
console.log(JSON.stringify(checks));
