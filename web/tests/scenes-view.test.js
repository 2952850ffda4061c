import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { nativeRun, nativeTrace, sceneText } from "./native-scenes.js";
import { openPage, pageUrl, press, readout, says, step, type } from "./page.js";

const titled = (page, name) => page.getByRole("heading", { name, exact: true }).waitFor();

async function finalHash(page) {
  await press(page, "Skip to end");
  await page.locator('[data-readout="Hash"]').waitFor();
  return readout(page, "Hash");
}

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  return readFileSync(await file.path());
}

test("the gallery holds every scene, and a world plays to the native hash", async (t) => {
  const page = await openPage(t, "scenes");
  const buttons = page.locator(".scenes-gallery button");
  const names = await buttons.evaluateAll((all) => all.map(({ value }) => `${value}.yaml`));
  assert.deepEqual(names, readdirSync(new URL("../../scenes", import.meta.url)).sort());

  const text = sceneText("rope-swing");
  await press(page, "rope swing");
  await titled(page, /^title: (.*)/.exec(text)[1]);
  await step(page, 2, 20);
  await page.locator('[data-readout="Time"]', { hasText: /^0\.01/ }).waitFor();
  await press(page, "Pause");
  const paused = await readout(page, "Time");
  await step(page, 30);
  await page.waitForTimeout(100);
  assert.equal(await readout(page, "Time"), paused);

  assert.equal(await finalHash(page), nativeRun(text).hash);
  assert.ok(nativeTrace(text).equals(await download(page, "Export trace")));
  assert.equal(String(await download(page, "Save")), text);
});

test("an edit reruns, an error is marked at its line, and names stay text in a shared link", async (t) => {
  const page = await openPage(t, "scenes/kepler");
  await type(page, sceneText("kepler").replace("dt: 0.01", "dt: oops"));
  await says(page, "Line 5");
  assert.equal(await page.locator(".cm-lintRange-error").textContent(), "oops");

  const name = "<img src=x onerror=alert(1)> 🪐";
  const text = sceneText("kepler").replace("A Kepler orbit", name).replace("planet", `"${name}"`);
  await type(page, text);
  await titled(page, name);
  assert.equal(await page.locator(".cm-lintRange-error").count(), 0);
  await press(page, "Share");
  await says(page, "holds the scene");

  const other = await openPage(t, page.url().slice(pageUrl.length + 1));
  await titled(other, name);
  assert.deepEqual(await other.locator(".scenes-heading .legend li").allTextContents(), ["sun", name]);
  assert.equal(await other.locator('img[src="x"]').count(), 0);
  assert.equal(await finalHash(other), nativeRun(text).hash);

  await other.goto(page.url().slice(0, -20));
  await says(other, "damaged or cut short");
});

test("a worker that does not answer is replaced", async (t) => {
  const page = await openPage(t, "scenes/pendulum");
  await titled(page, "A pendulum");
  await page.workers()[0].evaluate("onmessage = null");
  await page.clock.install();
  await press(page, "Restart");
  await page.clock.fastForward(7000);
  await says(page, "without an answer");
  await press(page, "Play");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  assert.equal(await finalHash(page), nativeRun(sceneText("pendulum")).hash);
});

test("scenes that are huge, endless or blow up give a message, and the next one runs", async (t) => {
  const page = await openPage(t, "scenes/pendulum");
  await type(page, sceneText("flag").replace("[21, 31]", "[300, 300]"));
  await says(page, "too large for this page");

  await type(page, sceneText("kepler").replace("dt: 0.01", "dt: 1e-10"));
  await titled(page, "A Kepler orbit");
  await step(page, 5);
  await says(page, "At this pace");

  await type(page, "kind: equation\ndt: 0.1\nduration: 9\nvariables: {x: {position: 1, acceleration: x^3}}");
  await titled(page, "Untitled");
  await press(page, "Skip to end");
  await says(page, "non-finite");
  await step(page);

  const buffer = Buffer.from(`\ufeff${sceneText("bouncy-spring")}`, "utf16le");
  await page.locator("input[type=file]").setInputFiles({ name: "mine.yaml", mimeType: "text/plain", buffer });
  await titled(page, "A bouncy spring");
});

test("what stopped a run is named, as is a close approach, and a swarm is one entry", async (t) => {
  const page = await openPage(t, "scenes/trojans");
  await titled(page, "Trojan asteroids");
  const entries = await page.locator(".legend li").allTextContents();
  assert.deepEqual(entries, ["sun", "jupiter", "greek × 30", "trojan × 30"]);

  const scene = (title, settings, ...bodies) =>
    `{title: ${title}, kind: gravity, dt: 0.01, duration: 5, ${settings}, bodies: [${bodies.join()}]}`;
  const sun = "{name: sun, mass: 1, radius: 0.1, position: [0, 0]}";
  const planet = (name, a) => `{name: ${name}, mass: 0.001, orbit: {around: sun, a: ${a}}}`;
  const runs = [
    ["Fall", "collisions: stop", "{name: rock, mass: 0, position: [1, 0]}", /collision of (sun|rock) and/],
    ["Pair", "method: wisdom-holman", [planet("a", 1), planet("b", 1.02)], "Close approach of a and b"],
  ];
  for (const [title, settings, others, words] of runs) {
    await type(page, scene(title, settings, sun, others));
    await titled(page, title);
    await finalHash(page);
    await says(page, words);
  }
});
