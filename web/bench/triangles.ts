// The pile of triangles, against Box2D v3.
import loadBox2d from "box2d3-wasm";
import type { Kickdrift } from "kickdrift";

import solvers from "../../bench/solver.json";
import { compare, type Side } from "./harness.js";
import { deepestOverlap, pile } from "./pile.js";

function ours(kd: Kickdrift): Side {
  return {
    name: "kickdrift",
    run(timed) {
      const world = kd.world({
        dimensions: 2,
        gravity: { x: 0, y: pile.gravity },
        solver: solvers.triangles,
        sleep: false,
        capacity: { bodies: pile.start.length },
      });
      const material = { friction: pile.friction };
      for (const { x, y, width, height } of pile.walls) {
        const size = { x: width, y: height };
        world.addCollider({ shape: { type: "box", size }, position: { x, y }, material });
      }
      const shape = { type: "polygon", vertices: pile.corners } as const;
      const bodies = pile.start.map(({ x, y, angle }) =>
        world.addBody({ shape, position: { x, y }, angle, material }),
      );
      timed(() => {
        for (let step = 0; step < pile.steps; step++) world.step(pile.dt);
      });
      const end = bodies.map((body) => {
        const { position, angle } = world.getPose(body);
        return { ...position, angle };
      });
      world.destroy();
      return { error: deepestOverlap(end) };
    },
  };
}

// In Node the package picks its SIMD build. Its defaults leave 70 mm of overlap, hence these settings.
async function box2d(substeps: number, contactHertz: number): Promise<Side> {
  const b2 = await loadBox2d();
  return {
    name: `Box2D v3, ${substeps} substeps, ${contactHertz} Hz`,
    run(timed) {
      const worldDef = b2.b2DefaultWorldDef();
      worldDef.gravity = new b2.b2Vec2(0, pile.gravity);
      worldDef.enableSleep = false;
      worldDef.contactHertz = contactHertz;
      const world = b2.b2CreateWorld(worldDef);
      const bodyDef = b2.b2DefaultBodyDef();
      const shapeDef = b2.b2DefaultShapeDef();
      shapeDef.material.friction = pile.friction;
      const add = (polygon: ReturnType<typeof b2.b2MakeBox>, x: number, y: number, angle = 0) => {
        bodyDef.position = new b2.b2Vec2(x, y);
        bodyDef.rotation = b2.b2MakeRot(angle);
        const body = b2.b2CreateBody(world, bodyDef);
        b2.b2CreatePolygonShape(body, shapeDef, polygon);
        return body;
      };
      for (const { x, y, width, height } of pile.walls) add(b2.b2MakeBox(width / 2, height / 2), x, y);
      const corners = pile.corners.map(({ x, y }) => new b2.b2Vec2(x, y));
      const triangle = b2.b2MakePolygon(b2.b2ComputeHull(corners), 0);
      bodyDef.type = b2.b2BodyType.b2_dynamicBody;
      const bodies = pile.start.map(({ x, y, angle }) => add(triangle, x, y, angle));
      timed(() => {
        for (let step = 0; step < pile.steps; step++) b2.b2World_Step(world, pile.dt, substeps);
      });
      const end = bodies.map((body) => {
        const { x, y } = b2.b2Body_GetPosition(body);
        const { c, s } = b2.b2Body_GetRotation(body);
        return { x, y, angle: Math.atan2(s, c) };
      });
      b2.b2DestroyWorld(world);
      return { error: deepestOverlap(end) };
    },
  };
}

export async function benchTriangles(kd: Kickdrift): Promise<void> {
  const work = {
    title: "WebAssembly: 1,000 triangles, 600 steps",
    errorMeaning: "the deepest overlap at the end, in metres",
    errorLimit: 0.01,
    steps: pile.steps,
    target: 1,
  };
  compare(work, ours(kd), await box2d(16, 120));
}
