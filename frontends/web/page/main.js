// The page: its frames, and the buttons under them.

import { Engine } from "./engine.js";
import { gamepadReader, listen } from "./input.js";

/** The canvas has no more pixels than this, whatever the screen has. */
const MOST_PIXELS = 1100 * 700;

/** @template {Element} T @param {string} selector @param {new () => T} kind @returns {T} */
function find(selector, kind) {
  const element = document.querySelector(selector);
  if (element instanceof kind) return element;
  throw new Error(`the page has no ${selector}`);
}

const canvas = find("canvas", HTMLCanvasElement);

/** @param {string} text */
function say(text, isFailure = false) {
  const output = find("output", HTMLOutputElement);
  output.textContent = text;
  output.classList.toggle("failed", isFailure);
}

/** @param {unknown} error */
function sayError(error) {
  say(error instanceof Error ? error.message : String(error), true);
}

async function start() {
  const response = await fetch("truestep.wasm");
  if (!response.ok) throw new Error(`truestep.wasm did not load: ${response.status}`);
  const module = await response.arrayBuffer();
  if (!WebAssembly.validate(module)) throw new Error("This browser lacks WebAssembly SIMD. Safari has it from 16.4.");
  return Engine.start(module);
}

/** @param {Engine} engine */
function animate(engine) {
  const [context, readGamepad] = [canvas.getContext("2d", { alpha: false }), gamepadReader(engine.calls)];
  let last = performance.now();
  /** @param {number} now */
  const frame = (now) => {
    readGamepad();
    const fault = engine.text(engine.calls.advance((now - last) / 1000));
    if (fault) say(fault, true);
    last = now;
    const { width, height } = canvas.getBoundingClientRect();
    const scale = Math.min(devicePixelRatio, Math.sqrt(MOST_PIXELS / Math.max(width * height, 1)));
    const image = engine.draw(Math.round(width * scale), Math.round(height * scale));
    if (canvas.width !== image.width || canvas.height !== image.height) {
      [canvas.width, canvas.height] = [image.width, image.height];
    }
    context?.putImageData(image, 0, 0);
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}

/** @param {Engine} engine */
function save(engine) {
  const { level, steps, hash } = engine.status();
  const replay = engine.saveReplay();
  if (!replay.length) return say("A replay starts with its level, and this drive went on from a saved game.", true);
  const href = URL.createObjectURL(new Blob([replay], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: `${level || "drive"}.replay` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Saved ${steps} steps, with the hash ${hash}.`);
}

/** @param {Engine} engine @param {HTMLInputElement} picker */
async function load(engine, picker) {
  const file = picker.files?.[0];
  if (!file) return;
  const bytes = new Uint8Array(await file.arrayBuffer());
  // So that the same file can be chosen again.
  picker.value = "";
  const fault = engine.loadReplay(bytes);
  say(fault ? `${file.name}: ${fault}` : `Playing ${file.name}.`, fault !== "");
}

/** @param {Engine} engine */
async function verify(engine) {
  const checks = [];
  for (const [index, name] of engine.goldens().entries()) {
    say(`Checking ${name}…`);
    await new Promise((resolve) => setTimeout(resolve, 20));
    checks.push(engine.verify(index));
  }
  const faults = checks.filter((check) => check.error).map((check) => `${check.replay}: ${check.error}`);
  const steps = checks.reduce((sum, check) => sum + (check.steps ?? 0), 0);
  const success = `All ${checks.length} golden replays agree here, at each of ${steps} steps, on ${checks[0].lanes} lanes.`;
  say(faults.join("; ") || success, faults.length > 0);
}

/** @param {string} selector @param {() => unknown} work */
function enable(selector, work) {
  const button = find(selector, HTMLButtonElement);
  button.disabled = false;
  button.addEventListener("click", async () => {
    // Or Space would press it again.
    button.blur();
    button.disabled = true;
    await Promise.resolve().then(work).catch(sayError);
    button.disabled = false;
  });
}

async function main() {
  const [engine, picker] = [await start(), find("input", HTMLInputElement)];
  const wanted = new URLSearchParams(location.search).get("level");
  const index = engine.goldens().indexOf(wanted ?? "");
  const isFound = index >= 0 && engine.calls.choose_level(index) !== 0;
  say(wanted && !isFound ? `There is no level ${wanted}.` : "", true);
  listen(engine.calls, canvas);
  enable("#save", () => save(engine));
  enable("#load", () => picker.click());
  enable("#verify", () => verify(engine));
  picker.addEventListener("change", () => load(engine, picker).catch(sayError));
  animate(engine);
  return engine;
}

addEventListener("error", (event) => say(`The game has stopped: ${event.message}`, true));

/** For a script that looks on, such as a test. */
export const running = main().catch(sayError);
