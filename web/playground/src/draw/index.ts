import type { Figure } from "kickdrift";
import { Box3, Sphere, Vector3 } from "three";
import type { Surface } from "../shell/surface";
import { FlatRenderer } from "./flat";
import { ProjectedRenderer } from "./projected";
import type { Bounds, Renderer } from "./renderer";
import { SolidRenderer } from "./solid";

export type { Angles, Bounds, Pixel, Ray, Renderer } from "./renderer";

/** Give each renderer a new surface, since a canvas keeps its first kind of context. */
export function createRenderer(surface: Surface, dimensions: 2 | 3): Renderer {
  if (dimensions === 2) return new FlatRenderer(surface);
  const context = surface.webgl();
  return context ? new SolidRenderer(surface, context) : new ProjectedRenderer(surface);
}

/** The box round all but the planes, and round `also`. Undefined if there is nothing. */
export function boundsOf(figures: Iterable<Figure>, also?: Bounds): Bounds | undefined {
  const box = new Box3();
  const ball = new Sphere();
  const part = new Box3();
  if (also) box.set(new Vector3().copy(also.low), new Vector3().copy(also.high));
  for (const { type, a, b, c, radius } of figures) {
    const points = { ball: [a], capsule: [a, b], triangle: [a, b, c], plane: [] }[type];
    for (const point of points) {
      ball.center.copy(point);
      ball.radius = radius;
      box.union(ball.getBoundingBox(part));
    }
  }
  return box.isEmpty() ? undefined : { low: box.min, high: box.max };
}
