// What a press, a drag and a release do with each tool.
import type { Figure, Hit, Id, Vec3 } from "kickdrift";
import type { Pixel, Renderer } from "../draw";
import type { Library } from "../shell/view";
import { categories, distance, type RopeEnd, ropeRadius, shapes, type Toybox } from "./toybox";

export interface Bench {
  readonly kd: Library;
  readonly toys: Toybox;
  readonly renderer: Renderer;
}

/** From a press to its release. */
export interface Gesture {
  move?(pixel: Pixel, timeMs: number): void;
  beforeStep?(): void;
  /** Without a time it is called off, and throws or makes nothing. */
  end?(timeMs?: number): void;
  /** What to draw meanwhile. */
  preview?(): Figure;
}

export interface Tool {
  readonly label: string;
  readonly hint: string;
  /** Undefined if there is nothing to act on, which in 3D leaves the drag to the camera. */
  press(bench: Bench, pixel: Pixel): Gesture | undefined;
}

const reachPixels = 8;
const grabStrength = 400; // m/s^2
const fistRadius = 0.25; // of the patch of cloth that a hand holds; a single particle would just rip out
const shortestRope = 0.3;
const widestToy = 1.2;

/** What is under a pixel, and where to hold it. */
function pick({ toys: { world }, renderer }: Bench, pixel: Pixel): Hit | undefined {
  const point = renderer.pointAt(pixel);
  const reach = distance(point, renderer.pointAt({ x: pixel.x + reachPixels, y: pixel.y }));
  const kinds = ["body", "particle", "link", "object"] as const;
  if (world.dimensions === 2) {
    const hit = world.nearest(point, reach, { kinds });
    return hit && { ...hit, point };
  }
  const { from, to } = renderer.rayAt(pixel);
  return world.castRay(from, to, { kinds }) ?? world.castRay(from, to, { kinds, radius: reach });
}

function hold({ kd, toys: { world }, renderer }: Bench, things: Id[], start: Vec3): Gesture {
  const grabs = things.map((thing) => world.grab({ thing, point: start, strength: grabStrength }));
  const held = () => grabs.filter((grab) => world.has(grab));
  const pointer = kd.pointer();
  let hand = start;
  return {
    move(pixel, timeMs) {
      hand = renderer.pointAt(pixel, start);
      pointer.add(timeMs, hand);
    },
    beforeStep() {
      for (const grab of held()) world.moveTo(grab, hand);
    },
    end(timeMs) {
      for (const grab of held()) {
        if (timeMs === undefined) world.remove(grab);
        else world.release(grab, pointer.velocity(timeMs));
      }
      pointer.destroy();
    },
  };
}

function objectOf({ toys: { world } }: Bench, { id }: Hit): Id {
  return world.kind(id) === "object" ? id : world.owner(id);
}

function takeHold(bench: Bench, pixel: Pixel): Gesture | undefined {
  const hit = pick(bench, pixel);
  if (!hit) return undefined;
  const { world } = bench.toys;
  const object = objectOf(bench, hit);
  if (!object || world.getTriangles(object).length === 0) return hold(bench, [hit.id], hit.point);
  const fist = { type: "sphere", radius: fistRadius } as const;
  const near = world.overlap(fist, { position: hit.point }, { kinds: ["particle"] });
  const patch = near.filter((particle) => world.owner(particle) === object);
  return hold(bench, patch, hit.point);
}

/** Takes hold of what is under the pointer, or of a new thing. So a click drops it and a drag flings it. */
function dropper(label: string, add: (toys: Toybox, position: Vec3) => Id): Tool {
  return {
    label,
    hint: `Click to drop a ${label.toLowerCase()}. Drag anything and let go to fling it.`,
    press(bench, pixel) {
      const point = bench.renderer.pointAt(pixel);
      return takeHold(bench, pixel) ?? hold(bench, [add(bench.toys, point)], point);
    },
  };
}

function bodyDropper(label: string, shape: (typeof shapes)[keyof typeof shapes]): Tool {
  return dropper(label, (toys, position) => toys.addBody({ shape, position, angle: toys.count }));
}

function line(a: Vec3, b: Vec3, radius: number): Figure {
  const plain = { pinned: false, asleep: false, sensor: false, innerSides: 0, tension: 0, load: 0 };
  return { type: "capsule", kind: "grab", id: 0, owner: 0, a, b, c: b, radius, ...plain };
}

/** A knot goes on the side of its body that faces the other end, so that the rope is not caught inside. */
function ropeEnd({ world }: Toybox, point: Vec3, other: Vec3): RopeEnd {
  const under = world.nearest(point, 2 * ropeRadius, { kinds: ["body"] });
  if (!under) return { point };
  // Shorter and shorter rays, until no other body is in the way.
  for (let share = Math.min(1, widestToy / distance(point, other)), tries = 8; tries--; share *= 0.8) {
    const outside = { x: point.x + share * (other.x - point.x), y: point.y + share * (other.y - point.y) };
    const hit = world.castRay(outside, point, { kinds: ["body"] });
    if (hit?.id === under.id) return { point: hit.point, body: under.id };
  }
  return { point: under.point, body: under.id };
}

const rope: Tool = {
  label: "Rope",
  hint: "Drag to draw a rope. An end is tied to the body under it.",
  press({ toys, renderer }, pixel) {
    const start = renderer.pointAt(pixel);
    let finish = start;
    return {
      move: (next) => (finish = renderer.pointAt(next)),
      preview: () => line(start, finish, ropeRadius),
      end(timeMs) {
        if (timeMs === undefined || distance(start, finish) < shortestRope) return;
        const [from, to] = [ropeEnd(toys, start, finish), ropeEnd(toys, finish, start)];
        if ((from.body && from.body === to.body) || distance(from.point, to.point) < ropeRadius) return;
        toys.addRope({ ...from, pinned: !from.body }, { ...to, pinned: !!from.body && !to.body });
      },
    };
  },
};

const pin: Tool = {
  label: "Pin",
  hint: "Click anything to pin it where it is, and again to free it.",
  press(bench, pixel) {
    const hit = pick(bench, pixel);
    if (!hit) return undefined;
    const { world } = bench.toys;
    const object = objectOf(bench, hit);
    const away = (id: Id) => distance(world.getPose(id).position, hit.point);
    const parts = object ? world.members(object).filter((member) => world.has(member)) : [hit.id];
    const thing = bench.toys.carrierOf(parts.reduce((best, each) => (away(each) < away(best) ? each : best)));
    world.setPinned(thing, !world.getMotion(thing).pinned);
    return {};
  },
};

const cut: Tool = {
  label: "Cut",
  hint: "Drag across a rope or a cloth to cut it.",
  press({ toys: { world }, renderer }, pixel) {
    let [before, last] = [pixel, pixel];
    return {
      move(next) {
        if (next.x === last.x && next.y === last.y) return;
        const { from: eye, to } = renderer.rayAt(next);
        world.cut({ from: renderer.rayAt(last).to, to, eye, mask: categories.cuttable });
        [before, last] = [last, next];
      },
      preview: () => line(renderer.pointAt(before), renderer.pointAt(last), 0),
    };
  },
};

const grab: Tool = {
  label: "Grab",
  hint: "Pull the cloth until it tears, or throw the ragdoll. Drag the background to look round.",
  press: takeHold,
};

const ragdollChest = 1.3; // above its feet
const ragdoll = dropper("Ragdoll", (toys, { x, y, z }) =>
  toys.addRagdoll({ position: { x, y: y - ragdollChest, z } }),
);

export const flatTools = [
  bodyDropper("Triangle", shapes.triangle),
  bodyDropper("Disc", shapes.disc),
  bodyDropper("Box", shapes.box),
  rope,
  ragdoll,
  pin,
  cut,
] as const;

export const solidTools = [grab, ragdoll, pin, cut] as const;
