import { palette } from "../shell/theme";

const SHAPES = ["round", "square", "diamond"] as const;
const DASHES = [[], [7, 4], [2, 4]];

export type Shape = (typeof SHAPES)[number];

/** Once the colours are used up they come round again, with another marker and other dashes. */
const lap = (style: number) => Math.floor(style / palette.length);
export const shapeOf = (style: number): Shape => SHAPES[lap(style)] ?? "round";
export const dashesOf = (style: number): number[] => DASHES[lap(style)] ?? [];

/** From 1 down. Later bodies are drawn smaller and on top, so that methods which agree all stay in sight. */
export const sizeOf = (index: number, count: number): number => 1 - (0.45 * index) / Math.max(count - 1, 3);

/** A drift as a signed percentage, in powers of ten where it is tiny or huge. */
export function percent(drift: number): string {
  if (drift === 0) return "0%";
  const size = Math.abs(drift) * 100;
  const plain = size >= 100 ? size.toFixed(0) : size.toPrecision(3);
  const digits = size < 1e-3 || size >= 1e5 ? size.toExponential(1) : plain;
  return `${drift < 0 ? "-" : "+"}${digits}%`.replaceAll("-", "−");
}
