// The cloth of bench/cloth.c: a square that swings down from two corners, and how far it stretches.
import type { Side } from "./harness.js";

export const sheet = { side: 64, size: 2, pins: [0, 63], steps: 300, dt: 1 / 60 };
export const spacing = sheet.size / (sheet.side - 1);

/** Along the grid and both diagonals. */
export const edges = Array.from({ length: sheet.side ** 2 }).flatMap((_, a) =>
  ([[1, 0], [0, 1], [1, 1], [-1, 1]] as const).flatMap(([across, down]) => {
    const i = (a % sheet.side) + across;
    const j = Math.floor(a / sheet.side) + down;
    const isInside = i >= 0 && i < sheet.side && j < sheet.side;
    return isInside ? [{ a, b: j * sheet.side + i, length: Math.hypot(across, down) * spacing }] : [];
  }),
);

export interface HangingCloth {
  step(): void;
  /** x, y and z of each particle. */
  read(): Float32Array;
  close(): void;
}

const stepsBetweenLooks = 6;

export function swinging(name: string, open: () => HangingCloth): Side {
  return {
    name,
    run(timed) {
      const cloth = open();
      let worstMean = 0;
      let worstEdge = 0;
      for (let step = 1; step <= sheet.steps; step++) {
        timed(cloth.step);
        if (step % stepsBetweenLooks) continue;
        const p = cloth.read();
        let mean = 0;
        for (const { a, b, length } of edges) {
          const along = (axis: number) => (p[3 * b + axis] ?? NaN) - (p[3 * a + axis] ?? NaN);
          const strain = Math.hypot(along(0), along(1), along(2)) / length - 1;
          mean += Math.abs(strain) / edges.length;
          worstEdge = Math.max(worstEdge, strain);
        }
        worstMean = Math.max(worstMean, mean);
      }
      cloth.close();
      return { error: worstMean, note: `worst edge ${Math.round(100 * worstEdge)}%` };
    },
  };
}
