// Plays the page in Chromium, as a tablet and as a desktop. `cargo xtask web --test` serves it and runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

const { TRUESTEP_URL: url, TRUESTEP_OUT: folder, TRUESTEP_PROGRAM: truestep, TRUESTEP_CHROMIUM: executablePath } = process.env;
const [WIDTH, HEIGHT] = [960, 592];

const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
after(() => browser.close());

async function open(context, options, query = "") {
  const page = await browser.newPage({ viewport: { width: WIDTH, height: HEIGHT }, ...options });
  context.after(() => page.close());
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  context.after(() => assert.deepEqual(faults, []));
  await page.goto(url + query);
  await page.evaluate(async () => void (globalThis.engine = await (await import("./main.js")).running));
  const status = () => page.evaluate(() => globalThis.engine.status());
  return {
    page,
    status,
    until: (condition) => page.waitForFunction(`(({ level, steps, speed, steer }) => ${condition})(engine.status())`),
    frames: () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))),
    said: (words) => page.locator("output", { hasText: words }).textContent(),
    shoot: (name) => page.screenshot({ path: join(folder, `${name}.png`) }),
  };
}

test("a tablet drives by pedals and roll, and then by pitch", async (context) => {
  const { page, until, frames, status, shoot } = await open(context, { hasTouch: true, isMobile: true });
  const device = await page.context().newCDPSession(page);
  const screenOrientation = { type: "landscapePrimary", angle: 90 };
  await device.send("Emulation.setDeviceMetricsOverride", { width: WIDTH, height: HEIGHT, deviceScaleFactor: 1, mobile: true, screenOrientation });
  // On its side, a tablet leans back by gamma, and lowers its right edge by beta.
  const hold = (lean, roll) => device.send("DeviceOrientation.setDeviceOrientationOverride", { alpha: 0, beta: roll, gamma: lean - 90 });
  const touch = (type, ...points) => device.send("Input.dispatchTouchEvent", { type, touchPoints: points.map(([x, y]) => ({ x, y })) });
  const tap = async (point) => {
    await touch("touchStart", point);
    await touch("touchEnd");
    await frames();
  };

  await hold(40, 0);
  await touch("touchStart", [884, 464]);
  await until("speed > 4");
  assert.equal((await status()).steer, 0);
  await hold(40, 20);
  await until("steer > 0.1");
  await shoot("pedals");
  await touch("touchMove", [76, 464]);
  await until("speed < -1");
  await touch("touchEnd");

  await hold(60, 0);
  await tap([906, 98]);
  await shoot("pause");
  // The last two of twelve entries: the other scheme, and the neutral angle. Then the first.
  for (const line of [10, 11, 0]) await tap([859, 270 + 42.3 * (line - 5.5)]);
  await hold(85, -20);
  await until("speed > 4 && steer < -0.1");
  await hold(35, 0);
  await until("speed < -1 && steer === 0");
});

test("a name that is no level's is refused, and shown as text", async (context) => {
  for (const name of ["crossing-rocks", "<b>tarn</b>"]) {
    const { page, said } = await open(context, {}, `?level=${encodeURIComponent(name)}`);
    assert.equal(await said("no level"), `There is no level ${name}.`);
    await page.close();
  }
});

test("a drive by keys is saved, verifies on the desktop, and plays again", async (context) => {
  const { page, until, frames, status, said, shoot } = await open(context, {}, "?level=tarn");
  await page.keyboard.down("ArrowUp");
  await until("level === 'tarn' && speed > 5");
  await page.keyboard.press("KeyP");
  await page.keyboard.up("ArrowUp");
  await page.setViewportSize({ width: 500, height: 700 });
  await frames();
  const { steps, hash } = await status();
  await shoot("upright");

  const [download, path] = [page.waitForEvent("download"), join(folder, "drive.replay")];
  await page.click("#save");
  await (await download).saveAs(path);
  const [check] = JSON.parse(execFileSync(truestep, ["verify", "--json", path]));
  assert.deepEqual([check.steps, check.hash], [steps, hash]);

  const wrong = join(folder, "<b>notes.replay");
  writeFileSync(wrong, "not a replay at all, but long enough to have been one");
  await page.setInputFiles("input", wrong);
  await said("<b>notes.replay: ");
  assert.equal((await status()).hash, hash);

  await page.keyboard.press("KeyR");
  await page.setInputFiles("input", path);
  await said("Playing drive.replay");
  await page.waitForFunction((end) => globalThis.engine.status().hash === end, hash);
});

test("the mouse picks a level by its picture, and the goldens verify on SIMD lanes", async (context) => {
  const { page, until, frames, said, shoot } = await open(context, {});
  await page.keyboard.press("KeyM");
  for (let tile = 0; tile < 8; tile++) await frames();
  await shoot("levels");
  await page.mouse.click(250, 70);
  await until("level === 'dunes'");
  await page.keyboard.press("KeyP");
  await page.click("#verify");
  assert.match(await said(/agree|: /), /^All \d+ golden replays agree here, at each of \d+ steps, on simd128 lanes/);
});
