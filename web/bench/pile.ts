// The pile of bench/piles.c: 1,000 triangles that fall into a bin, and how deeply they end up overlapping.

export interface Piece {
  x: number;
  y: number;
  angle: number;
}

const third = (2 * Math.PI) / 3;
const radius = 0.5 / Math.sqrt(3);
const halfWidth = 7.5;

function startingPieces(): Piece[] {
  let seed = 1;
  return Array.from({ length: 1000 }, (_, k) => {
    seed = (Math.imul(1664525, seed) + 1013904223) >>> 0;
    const angle = (2 * Math.PI * (seed >>> 8)) / 2 ** 24;
    return { x: -6.175 + 0.65 * (k % 20), y: 0.5 + 0.65 * Math.floor(k / 20), angle };
  });
}

export const pile = {
  steps: 600,
  dt: 1 / 60,
  gravity: -9.81,
  friction: 0.6,
  corners: [0, 1, 2].map((k) => ({ x: radius * Math.cos(third * k), y: radius * Math.sin(third * k) })),
  walls: [
    { x: 0, y: -0.5, width: 2 * halfWidth + 2, height: 1 },
    { x: -halfWidth - 0.5, y: 20, width: 1, height: 40 },
    { x: halfWidth + 0.5, y: 20, width: 1, height: 40 },
  ],
  start: startingPieces(),
};

function reachTowards(piece: Piece, angle: number): number {
  const turn = angle - piece.angle;
  return radius * Math.cos(turn - third * Math.round(turn / third));
}

/** The least overlap along the normals of a's sides. */
function depthPastSides(a: Piece, b: Piece): number {
  const depths = [0.5, 1.5, 2.5].map((k) => {
    const normal = a.angle + k * third;
    const apart = (b.x - a.x) * Math.cos(normal) + (b.y - a.y) * Math.sin(normal);
    return radius / 2 + reachTowards(b, normal + Math.PI) - apart;
  });
  return Math.min(...depths);
}

export function deepestOverlap(pieces: readonly Piece[]): number {
  let deepest = 0;
  for (const a of pieces) {
    const inWall = Math.abs(a.x) + reachTowards(a, a.x > 0 ? 0 : Math.PI) - halfWidth;
    deepest = Math.max(deepest, inWall, reachTowards(a, -Math.PI / 2) - a.y);
    for (const b of pieces) {
      if (b === a) break;
      if (Math.abs(b.x - a.x) > 2 * radius || Math.abs(b.y - a.y) > 2 * radius) continue;
      deepest = Math.max(deepest, Math.min(depthPastSides(a, b), depthPastSides(b, a)));
    }
  }
  return deepest;
}
