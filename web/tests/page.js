// What the browser tests share: one Chromium for each test file, and pages that must stay quiet and offline.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

export const pageUrl = new URL("../../build-wasm/playground.html", import.meta.url).href;

/** Options for `openPage`. */
export const phone = {
  viewport: { width: 390, height: 844 },
  deviceScaleFactor: 2,
  hasTouch: true,
  isMobile: true,
};

let launched;
after(async () => (await launched)?.close());

function launch() {
  const candidates = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = candidates.find(existsSync);
  assert.ok(executablePath, "chromium is not on the PATH");
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
}

/**
 * Opens the playground at a fragment, for the test `t`, which fails if the page logs an error or asks the
 * network for anything. No frame runs until `step` is called, unless `live` is set. `before` runs in the page
 * before it loads, and `starts: false` expects it not to start; the rest go to playwright's `newContext`.
 */
export async function openPage(t, fragment = "", { before, live = false, starts = true, ...options } = {}) {
  const browser = await (launched ??= launch());
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options });
  const page = await context.newPage();
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  context.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(pageUrl) && !/^(blob|data):/.test(url)) faults.push(`a request for ${url}`);
  });
  t.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  if (!live) await page.addInitScript(() => (window.playgroundByHand = true));
  if (before) await page.addInitScript(before);
  await page.goto(`${pageUrl}#${fragment}`);
  if (starts) await page.waitForFunction(() => window.playground);
  return Object.assign(page, { faults });
}

/** Runs frames, each `ms` after the last. */
export function step(page, frames = 1, ms = 1000 / 60) {
  return page.evaluate(([frames, ms]) => window.playground.step(frames, ms), [frames, ms]);
}

/** The text of the readout with this label, in the view that is in front. */
export function readout(page, label) {
  return page.locator(`.view:not([hidden]) [data-readout="${label}"]`).textContent();
}

export function setSlider(page, label, value) {
  return page.getByRole("slider", { name: label, exact: true }).fill(String(value));
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

/** Waits for a status that holds these words. */
export const says = (page, words) => page.getByRole("status").filter({ hasText: words }).waitFor();

/** Replaces the text of the scene in the editor. */
export async function type(page, text) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}
