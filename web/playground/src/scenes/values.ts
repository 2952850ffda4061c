// Values against time, each with its target as a dashed line.
import uPlot from "uplot";
import { axis, LARGEST, padded } from "../shell/chart";
import { el } from "../shell/dom";
import { seriesColor, type Theme, theme } from "../shell/theme";
import type { Picture } from "./picture";
import type { Snapshot, Started } from "./protocol";

export class Values implements Picture {
  readonly element = el("div", { class: "surface", role: "img", "aria-label": "Values against time" });
  private readonly chart: uPlot;
  private readonly times: number[] = [];
  private readonly lines: { pairIndex: number; values: (number | null)[] }[] = [];
  private low = Infinity;
  private high = -Infinity;
  private drawnIn?: Theme;

  constructor({ info, cast }: Started) {
    const series: uPlot.Series[] = [{}];
    for (let row = 0; row < cast.followed.length; row++) {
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
        y: { range: () => padded(this.low, this.high) },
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
}
