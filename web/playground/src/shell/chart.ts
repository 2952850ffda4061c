// What charts of values against time have in common.
import "uplot/dist/uPlot.min.css";

import type uPlot from "uplot";
import { el } from "./dom";
import { theme } from "./theme";

/** uPlot's search for ticks needs a range that is far from overflow. */
export const LARGEST = 1e30;

export function tickText(value: number): string {
  const isPlain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6);
  return isPlain ? String(Number(value.toPrecision(6))) : value.toExponential(1);
}

export function axis(): uPlot.Axis {
  return {
    stroke: () => theme().muted,
    font: `12px ${theme().font}`,
    grid: { stroke: () => theme().line, width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(tickText),
  };
}

/** A range with a margin, which is never empty. */
export function padded(low: number, high: number, share = 0.06): [number, number] {
  if (low > high) return [-1, 1];
  const margin = Math.max(share * (high - low), 1e-6 * Math.abs(high)) || 1;
  return [low - margin, high + margin];
}

type Swatch = "dot" | "ring" | "speck";

/** An item of a `legend` list. */
export function legendEntry(name: string, color: string, shape: Swatch = "dot"): HTMLElement {
  return el("li", { class: shape, style: `--swatch: ${color}` }, name);
}
