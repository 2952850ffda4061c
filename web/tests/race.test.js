import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { openPage, phone, readout, setSlider, step } from "./page.js";

const cli = fileURLToPath(new URL("../../build/kickdrift", import.meta.url));
const firstMethods = ["explicit-euler", "symplectic-euler", "velocity-verlet", "rk4"];
// Few pixels, since WebGL is drawn in software.
const small = { viewport: { width: 800, height: 500 } };

const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
const steps = async (page) => Number((await readout(page, "Steps taken")).replaceAll(",", ""));
const drift = async (page, method) =>
  Number(await page.locator(`[data-readout="${method}"]`).getAttribute("value"));

/** Runs for so many seconds, after the frame that starts the clock. */
const run = (page, seconds) => step(page, 1 + 4 * seconds, 250);

/** What the picture holds, read in the task that drew it, before WebGL lets it go. */
function drawn(page) {
  return page.evaluate(() => {
    window.playground.step(1, 0);
    return document.querySelector(".surface canvas").toDataURL();
  });
}

function withoutWebgl() {
  const getContext = HTMLCanvasElement.prototype.getContext;
  HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
    return kind.startsWith("webgl") ? null : getContext.call(this, kind, ...rest);
  };
}

async function assertSameAsCli(page, methods, ...flags) {
  const count = await steps(page);
  const args = ["race", "--json", "--steps", String(count), "--methods", methods.join(), ...flags];
  const { results } = JSON.parse(execFileSync(cli, args));
  assert.equal(results.length, methods.length);
  for (const { method, energy_drift, time } of results) {
    assert.equal(await drift(page, method), energy_drift, method);
    assert.equal(await readout(page, "Simulated time"), time.toFixed(2));
  }
}

test("in 3D, the numbers are the command line's to the last bit, and the camera turns", async (t) => {
  const page = await openPage(t, "", small);
  assert.equal(await page.getByText("no WebGL").count(), 0);
  await page.getByRole("radio", { name: "16×" }).press("Space");
  await run(page, 1.25);
  assert.equal(await steps(page), 1000);
  await assertSameAsCli(page, firstMethods);

  const before = await drawn(page);
  assert.ok((await drawn(page)) === before, "the picture changes by itself");
  await page.locator(".surface canvas").press("ArrowLeft");
  const turned = await drawn(page);
  assert.ok(turned !== before, "a key does not turn it");
  await page.mouse.move(200, 150);
  await page.mouse.down();
  await page.mouse.move(260, 170);
  await page.mouse.up();
  assert.ok((await drawn(page)) !== turned, "a drag does not turn it");
});

test("each slider changes the readouts, and any method can join", async (t) => {
  const page = await openPage(t, "race", { ...small, before: withoutWebgl });
  const seen = new Set();
  const moves = [["Step size", 0.04], ["Step size", 0.01], ["GM", 2.5], ["Eccentricity", -0.3]];
  for (const [label, value] of moves) {
    await setSlider(page, label, value);
    await run(page, 1);
    seen.add(await readout(page, "explicit-euler"));
  }
  assert.equal(seen.size, 4);

  await page.getByText("More methods").click();
  await page.evaluate(() => document.querySelectorAll("details input").forEach((input) => input.click()));
  await page.getByRole("checkbox", { name: "Explicit Euler" }).uncheck();
  await run(page, 1);
  assert.equal(await readout(page, "explicit-euler"), "");
  assert.ok(Math.abs(await drift(page, "dop853")) < 1e-6);
  const running = await page.locator(".race-method :checked").count();
  assert.equal(await page.locator(".race-note pre").count(), running, "a method has no update rule");
  const flags = ["--dt", "0.01", "--gm", "2.5", "--eccentricity", "-0.3"];
  await assertSameAsCli(page, ["rk4", "position-verlet", "yoshida4", "sofroniou10"], ...flags);
});

test("pause, step, speed and reset; no jump after a long gap", async (t) => {
  const page = await openPage(t, "race", { ...small, before: withoutWebgl });
  await run(page, 1);
  assert.equal(await steps(page), 50);
  await press(page, "Pause");
  await run(page, 1);
  assert.equal(await steps(page), 50);
  await press(page, "Step");
  await run(page, 1);
  assert.equal(await steps(page), 51);

  await press(page, "Play");
  await step(page, 1, 3600_000);
  assert.equal(await steps(page), 51 + 12, "an hour counts as the clock's longest frame, 0.25 s");

  await press(page, "Reset orbits");
  await step(page);
  assert.equal(await steps(page), 0);
  assert.equal(await readout(page, "rk4"), "0%");
  await page.getByRole("radio", { name: "¼×" }).check();
  await step(page, 8, 250);
  assert.equal(await steps(page), 25);
});

test("a method that is flung out or blows up says so, and the rest go on", async (t) => {
  const page = await openPage(t, "race", { ...small, before: withoutWebgl });
  await page.getByText("More methods").click();
  await page.getByRole("checkbox", { name: "Dormand–Prince 8" }).check();
  // No slider reaches an overflow, so one lane is given a pull that does.
  await page.evaluate(() => {
    const { prototype } = kickdrift.Kickdrift;
    const { classicOrbit } = prototype;
    prototype.classicOrbit = function (options) {
      const gm = options.method === "explicit-euler" ? 1e300 : options.gm;
      return classicOrbit.call(this, { ...options, gm });
    };
  });
  await setSlider(page, "Eccentricity", 0.95);
  await run(page, 3);
  const rowOf = (hasText) => page.locator(".race-method", { hasText }).textContent();
  assert.match(await rowOf("Velocity Verlet"), /flung out/);
  assert.match(await page.locator(".race-beacons").textContent(), /Velocity Verlet/);
  assert.match(await rowOf("Explicit Euler"), /blew up/);
  assert.doesNotMatch(await rowOf("Prince 8"), /flung|blew/);
  assert.equal(await steps(page), 150);
  assert.ok(Math.abs(await drift(page, "dop853")) < 1e-4);
});

test("without WebGL, on a phone, every trail is drawn sharp in 2D", async (t) => {
  const page = await openPage(t, "race", { ...phone, before: withoutWebgl });
  await run(page, 1);
  const { width, colors, pageWidth } = await page.evaluate(() => {
    const canvas = document.querySelector(".surface canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const colors = [...new Set(new Uint32Array(data.buffer))];
    return { width: canvas.width, colors, pageWidth: document.documentElement.scrollWidth };
  });
  assert.equal(pageWidth, 390);
  assert.equal(width, 780);
  for (const abgr of [0xff005ed5, 0xff17a8e6, 0xffc47914, 0xff739e00]) assert.ok(colors.includes(abgr));
});
