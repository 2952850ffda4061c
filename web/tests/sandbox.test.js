import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, phone, readout, step } from "./page.js";

const frameMs = 1000 / 60;
const canvasOf = (page) => page.locator(".sandbox canvas");
const choose = (page, name) => page.getByRole("radio", { name, exact: true }).check();
const count = async (page, label) => Number(await readout(page, label));

/** Opens the 2D scene, which shows 12.2 by 9.2 metres about (0, 3.4), and gives ways to work in metres. */
async function openTray(t, options) {
  const page = await openPage(t, "sandbox", options);
  await step(page);
  const box = await canvasOf(page).boundingBox();
  const scale = Math.min(box.width / 12.2, box.height / 9.2);
  const at = (x, y) => ({
    x: box.x + box.width / 2 + scale * x,
    y: box.y + box.height / 2 - scale * (y - 3.4),
  });

  /** The middle of whatever is painted in the top right, where the scene has nothing. */
  async function inSky() {
    const middle = await canvasOf(page).evaluate(middleOfPaint, { from: at(1.5, 8), to: at(6.1, 3.6) });
    const origin = at(0, 0);
    return middle && { x: (middle.x - origin.x) / scale, y: (origin.y - middle.y) / scale };
  }
  return { page, at, inSky };
}

function middleOfPaint(canvas, { from, to }) {
  const box = canvas.getBoundingClientRect();
  const density = canvas.width / box.width;
  const area = [from.x - box.x, from.y - box.y, to.x - from.x, to.y - from.y].map((each) => each * density);
  const { data, width } = canvas.getContext("2d").getImageData(...area);
  let [x, y, painted] = [0, 0, 0];
  for (let i = 0; 4 * i < data.length; i++)
    if (data[4 * i + 3] > 127) [x, y, painted] = [x + (i % width), y + Math.floor(i / width), painted + 1];
  return painted ? { x: from.x + x / painted / density, y: from.y + y / painted / density } : null;
}

/** Drags steadily, with events stamped a frame apart however slow the machine is. */
async function drag(page, from, to, { moves = 8, framesPerMove = 1, restMs = 0 } = {}) {
  const session = await page.context().newCDPSession(page);
  const start = Date.now();
  const send = (type, point, ms) => {
    const event = { type, ...point, button: "left", clickCount: 1, timestamp: (start + ms) / 1000 };
    return session.send("Input.dispatchMouseEvent", event);
  };
  await send("mousePressed", from, 0);
  for (let i = 1; i <= moves; i++) {
    const point = { x: from.x + ((to.x - from.x) * i) / moves, y: from.y + ((to.y - from.y) * i) / moves };
    await send("mouseMoved", point, i * framesPerMove * frameMs);
    await step(page, 1, framesPerMove * frameMs);
  }
  await send("mouseReleased", to, moves * framesPerMove * frameMs + restMs);
}

async function click(page, { x, y }) {
  await page.mouse.click(x, y);
  await step(page);
}

function assertNear(actual, expected, tolerance) {
  assert.ok(Math.abs(actual - expected) <= tolerance, `${actual} is not within ${tolerance} of ${expected}`);
}

test("a dropped triangle falls freely, and a flung one keeps the hand's speed", async (t) => {
  const { page, at, inSky } = await openTray(t);
  assert.equal(await inSky(), null);
  await click(page, at(3, 7));
  await step(page, 30);
  const dropped = await inSky();
  assertNear(dropped.x, 3, 0.05);
  assertNear(dropped.y, 7 - (9.81 * 0.5 ** 2) / 2, 0.15);

  await page.getByRole("button", { name: "Reset" }).click();
  await drag(page, at(2.1, 7), at(2.9, 7)); // 6 m/s
  await step(page, 2);
  const thrown = await inSky();
  await step(page, 15);
  assertNear((await inSky()).x - thrown.x, 6 * 0.25, 0.15);
  await step(page, 60);
  assert.match(await readout(page, "Step time"), /^\d+\.\d\d ms$/);
  assert.ok((await count(page, "Awake")) > 0);
});

test("each tool adds its thing, and what falls away is removed", async (t) => {
  const { page, at } = await openTray(t);
  const [bodies, particles] = [await count(page, "Bodies"), await count(page, "Particles")];
  await page.getByRole("button", { name: "Pause" }).click();
  for (const [tool, y] of [["Triangle", -1], ["Disc", 5], ["Box", 7], ["Ragdoll", 3]]) {
    await choose(page, tool);
    await click(page, at(tool === "Ragdoll" ? -1 : 3, y));
  }
  assert.equal(await count(page, "Bodies"), bodies + 3);
  assert.equal(await count(page, "Particles"), particles + 16);
  await page.getByRole("button", { name: "Play" }).click();
  await step(page, 20, 10 * frameMs);
  assert.equal(await count(page, "Bodies"), bodies + 2); // the triangle was put under the tray
});

test("a pin holds a box, and so does a rope until it is cut", async (t) => {
  const { page, at, inSky } = await openTray(t);
  await choose(page, "Box");
  await click(page, at(3.5, 5));
  await choose(page, "Pin");
  await click(page, at(3.5, 5));
  await step(page, 60);
  assertNear((await inSky()).y, 5, 0.05);

  const links = await count(page, "Links");
  await choose(page, "Rope");
  await drag(page, at(3.5, 7.5), at(3.5, 5), { moves: 2 });
  await choose(page, "Pin");
  await click(page, at(3.5, 4.9));
  await step(page, 60);
  const withRope = await count(page, "Links");
  assert.ok(withRope > links);
  assertNear((await inSky()).y, 5.3, 0.3);

  await choose(page, "Cut");
  await drag(page, at(2.5, 7.2), at(4.5, 7.2), { moves: 3 });
  assert.equal(await count(page, "Links"), withRope - 1);
  await step(page, 25);
  assert.ok((await inSky()).y < 4.7);
});

test("the keyboard drops and flings", async (t) => {
  const { page, inSky } = await openTray(t);
  await canvasOf(page).focus();
  await page.keyboard.down("ArrowRight");
  await step(page, 20);
  await page.keyboard.down("Space");
  await step(page, 8);
  await page.keyboard.up("Space");
  await page.keyboard.up("ArrowRight");
  await step(page);
  const thrown = await inSky();
  await step(page, 12);
  assert.ok((await inSky()).x > thrown.x + 0.8);
});

test("a tap drops a triangle on a phone, and the oldest things make way for the newest", async (t) => {
  const { page, at } = await openTray(t, phone);
  const bodies = await count(page, "Bodies");
  await page.touchscreen.tap(at(3, 7).x, at(3, 7).y);
  await step(page);
  assert.equal(await count(page, "Bodies"), bodies + 1);

  await choose(page, "Ragdoll");
  await page.getByRole("button", { name: "Pause" }).click();
  await canvasOf(page).evaluate((canvas) => {
    const press = (key) =>
      ["keydown", "keyup"].forEach((type) => canvas.dispatchEvent(new KeyboardEvent(type, { key })));
    const move = (key, nudges) => Array.from({ length: nudges }, () => press(key));
    move("ArrowUp", 15);
    for (let row = 0; row < 4; row++) {
      move("ArrowLeft", 100);
      for (let i = 0; i < 20; i++) {
        move("ArrowRight", 4);
        press(" ");
      }
      move("ArrowDown", 16);
    }
  });
  await step(page);
  assert.equal(await count(page, "Particles"), 40 * 16);
  assert.equal(await count(page, "Bodies"), 0);
});

function withoutWebgl() {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (type, ...rest) {
    return type === "2d" ? getContext.call(this, type, ...rest) : null;
  };
}

for (const [name, before] of [["with", undefined], ["without", withoutWebgl]]) {
  test(`the cloth hangs whole until it is pulled, ${name} WebGL`, async (t) => {
    const page = await openPage(t, "sandbox", { before, viewport: { width: 800, height: 480 } });
    await choose(page, "3D cloth");
    await step(page, 9, 250);
    assert.equal(await count(page, "Links torn"), 0);
    const { x, y, width, height } = await canvasOf(page).boundingBox();
    const at = (across, down) => ({ x: x + across * width, y: y + down * height });
    await drag(page, at(0.45, 0.4), at(0.1, 0.95), { moves: 5, framesPerMove: 6 });
    assert.ok((await count(page, "Links torn")) > 10);
  });
}
