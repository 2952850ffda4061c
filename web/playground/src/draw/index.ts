import type { Surface } from "../shell/surface";
import { FlatRenderer } from "./flat";
import { ProjectedRenderer } from "./projected";
import type { Renderer } from "./renderer";
import { SolidRenderer } from "./solid";

export type { Angles, Bounds, Pixel, Ray, Renderer } from "./renderer";

/** Give each renderer a new surface, since a canvas keeps its first kind of context. */
export function createRenderer(surface: Surface, dimensions: 2 | 3): Renderer {
  if (dimensions === 2) return new FlatRenderer(surface);
  const context = surface.webgl();
  return context ? new SolidRenderer(surface, context) : new ProjectedRenderer(surface);
}
