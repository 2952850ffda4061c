// A world or a scene as a list of plain figures, which a few lines of any renderer can draw.
import type { Vec3 } from "./vector.js";
import type { Id, Kind } from "./world-defs.js";

/** Later releases may add types: pass over those you do not know. */
export interface Figure {
  /**
   * A ball is about `a`, and a dot if `radius` is 0. A capsule runs from `a` to `b`, and is a line if
   * `radius` is 0. A triangle has the corners `a`, `b` and `c`. A plane passes through `a`, with the unit
   * normal `b`, and is solid behind.
   */
  type: "ball" | "capsule" | "triangle" | "plane";
  a: Vec3;
  b: Vec3;
  c: Vec3;
  radius: number;
  /** What it shows. A thing's figures are consecutive. */
  id: Id;
  kind: Kind | undefined;
  /** The object that this is part of, or is, or 0. */
  owner: Id;
  pinned: boolean;
  asleep: boolean;
  sensor: boolean;
  /** Bits 1, 2 and 4 for the sides ab, bc and ca that lie inside a flat face: leave them out of outlines. */
  innerSides: number;
  /** Of a link. */
  tension: number;
  /** Of a link or a joint: 1 where it breaks, so 0 if it cannot. */
  load: number;
}

/**
 * In an order fit for painting in 2D. So that a walk allocates nothing, every figure is given in the same
 * object: copy what you keep.
 */
export interface Figures extends Iterable<Figure> {
  readonly length: number;
  get(index: number): Figure;
}
