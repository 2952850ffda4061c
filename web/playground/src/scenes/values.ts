// Values against time, each with its target as a dashed line.
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { el } from "../shell/dom";
import { seriesColor, type Theme, theme } from "../shell/theme";
import type { Picture } from "./picture";
import type { Snapshot, Started } from "./protocol";

/** uPlot's search for ticks needs a range that is far from overflow. */
const LARGEST = 1e30;

function tickText(value: number): string {
  const isPlain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e6);
  return isPlain ? String(Number(value.toPrecision(6))) : value.toExponential(1);
}

function axis(): uPlot.Axis {
  return {
    stroke: () => theme().muted,
    font: `12px ${theme().font}`,
    grid: { stroke: () => theme().line, width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(tickText),
  };
}

export class Values implements Picture {
  readonly element = el("div", { class: "surface", role: "img", "aria-label": "Values against time" });
  private readonly chart: uPlot;
  private readonly times: number[] = [];
  private readonly lines: { pairIndex: number; values: (number | null)[] }[] = [];
  private low = Infinity;
  private high = -Infinity;
  private drawnIn?: Theme;

  constructor({ info, names }: Started) {
    const series: uPlot.Series[] = [{}];
    for (let row = 0; row < names.length; row++) {
      for (const dash of info.hasTarget ? [[], [5, 5]] : [[]]) {
        const isTarget = dash.length > 0;
        this.lines.push({ pairIndex: 2 * row + Number(isTarget), values: [] });
        const stroke = () => (isTarget ? theme().muted : seriesColor(row));
        series.push({ stroke, dash, pxAlign: 0, width: isTarget ? 1 : 1.75, points: { show: false } });
      }
    }
    const options: uPlot.Options = {
      width: 100,
      height: 100,
      padding: [20, 24, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      series,
      axes: [{ ...axis(), size: 32 }, { ...axis(), size: 60 }],
      scales: {
        x: { time: false, range: [0, Math.min(info.duration, LARGEST) || 1] },
        y: { range: () => this.range() },
      },
    };
    this.chart = new uPlot(options, this.data(), this.element);
  }

  take({ marks, bounds }: Snapshot): void {
    this.include(bounds.low.x);
    this.include(bounds.high.x);
    for (const { time, pairs } of marks) {
      this.times.push(time);
      for (const { pairIndex, values } of this.lines) values.push(this.include(pairs[pairIndex] ?? NaN));
    }
    this.drawnIn = undefined;
  }

  draw(): void {
    const { clientWidth: width, clientHeight: height } = this.element;
    if (width !== this.chart.width || height !== this.chart.height) this.chart.setSize({ width, height });
    if (this.drawnIn !== theme()) this.chart.setData(this.data());
    this.drawnIn = theme();
  }

  destroy(): void {
    this.chart.destroy();
  }

  private data(): uPlot.AlignedData {
    return [this.times, ...this.lines.map(({ values }) => values)];
  }

  /** Null for a value that cannot be drawn. */
  private include(value: number): number | null {
    if (!(Math.abs(value) < LARGEST)) return null;
    this.low = Math.min(this.low, value);
    this.high = Math.max(this.high, value);
    return value;
  }

  private range(): [number, number] {
    if (this.low > this.high) return [-1, 1];
    const margin = Math.max(0.06 * (this.high - this.low), 1e-6 * Math.abs(this.high)) || 1;
    return [this.low - margin, this.high + margin];
  }
}
