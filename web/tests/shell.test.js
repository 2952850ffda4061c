import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { openPage, pageUrl, phone, readout, step } from "./page.js";

const small = { viewport: { width: 800, height: 500 } };
const front = (page) => page.locator(".view:not([hidden])").getAttribute("data-view");

test("the file is at most 2 MB, with one copy of the WebAssembly and the licences", () => {
  const file = readFileSync(new URL(pageUrl));
  assert.ok(file.length <= 2e6);
  const html = file.toString();
  assert.equal(html.includes("AGFzbQEAAAA"), false, "there is a copy outside the packed library");
  const licences = html.slice(html.indexOf('<script id="licences"'));
  for (const name of ["kickdrift", "three", "uplot", "yaml", "wasi-libc"]) {
    assert.ok(licences.includes(`\n${name}\n\n`), name);
  }
});

test("every tab opens and fits a phone, and Back returns", async (t) => {
  const page = await openPage(t, "no-such-view", { ...phone, deviceScaleFactor: 1 });
  assert.equal(await front(page), "race");
  for (const title of ["Sandbox", "Frame rates", "Scenes", "Race"]) {
    await page.getByRole("link", { name: title, exact: true }).tap();
    await page.locator("nav [aria-current]", { hasText: title }).waitFor();
    await step(page, 2);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390, title);
  }
  await page.goBack();
  await page.locator('[data-view="scenes"]').waitFor();
});

test("it runs by itself, in the system's theme until that is switched", async (t) => {
  const page = await openPage(t, "race", { ...small, live: true, colorScheme: "dark" });
  await page.locator('[data-readout="Steps taken"]', { hasText: /[1-9]/ }).waitFor();
  await step(page);
  const scheme = () => page.evaluate(() => getComputedStyle(document.body).colorScheme);
  assert.equal(await scheme(), "dark");
  await page.getByRole("button", { name: "Switch to the light theme" }).press("Enter");
  assert.equal(await scheme(), "light");
});

test("a browser without SIMD gets a message", async (t) => {
  const page = await openPage(t, "", { starts: false, before: () => (WebAssembly.validate = () => false) });
  assert.match(await page.getByRole("alert").textContent(), /WebAssembly with SIMD/);
});

test("a view that throws gives way to a message, and can start again", async (t) => {
  const page = await openPage(t, "race", small);
  await page.evaluate(() => {
    Object.defineProperty(document.querySelector(".surface"), "clientWidth", {
      get() {
        throw new Error("<b>no width</b>");
      },
    });
  });
  await step(page, 3);
  assert.match(await page.getByRole("alert").textContent(), /Race has stopped<b>no width<\/b>/);
  assert.equal(page.faults.splice(0).length, 1);
  await page.getByRole("button", { name: "Start it again" }).click();
  await step(page, 2, 200);
  assert.equal(await readout(page, "Steps taken"), "10");
});
