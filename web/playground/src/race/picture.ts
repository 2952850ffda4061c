import type { Lane, Point } from "./lane";

/** A way to draw the race. */
export interface Picture {
  /** What the user can do with it. */
  readonly help: string;
  /** Shows this as the true orbit, and frames it. */
  setOrbit(points: Point[]): void;
  /** Tells where each body is, in CSS pixels, even if that is outside the picture. */
  draw(lanes: Lane[], alpha: number): Point[];
  destroy?(): void;
}

/** How strongly to draw a trail, at this share of the way from its oldest point to the body. */
export const trailStrength = (share: number): number => Math.min(1, 0.25 + share);

/** Where to look, and how far around, to hold an orbit that is longest along x, with room to stray. */
export function framing(orbit: Point[]): { centerX: number; reach: number } {
  const xs = orbit.map(({ x }) => x);
  const [left, right] = [Math.min(...xs), Math.max(...xs)];
  return { centerX: (left + right) / 2, reach: 0.6 * (right - left) + 0.3 };
}
