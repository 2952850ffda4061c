import "uplot/dist/uPlot.min.css";

import uPlot from "uplot";
import { choice } from "../shell/controls";
import { el } from "../shell/dom";
import { seriesColor, theme } from "../shell/theme";
import type { Lane } from "./lane";
import { dashesOf } from "./looks";

/** A drift below this is rounding. */
const LEAST_DRIFT = 1e-16;
const LEAST_TIME_SHOWN = 10;

/** As powers of ten. */
function largestSoFar(drifts: number[]): (number | null)[] {
  let largest = 0;
  return drifts.map((drift) => {
    largest = Math.max(largest, Math.abs(drift));
    return largest ? Math.log10(Math.max(largest, LEAST_DRIFT)) : null;
  });
}

function tickLabel(drift: number): string {
  const value = Number((drift * 100).toPrecision(6));
  const plain = value === 0 || (Math.abs(value) >= 1e-3 && Math.abs(value) < 1e5);
  return `${plain ? value : value.toExponential()}%`.replaceAll("-", "−");
}

/** Energy drift against time: with its sign, or its largest size so far on a logarithmic scale. */
export class DriftChart {
  readonly element: HTMLElement;
  private readonly area = el("div", { class: "race-plot", role: "img", "aria-label": "Drift over time" });
  private readonly logarithmic = choice(
    "Chart",
    [
      { value: false, label: "Signed" },
      { value: true, label: "Largest so far" },
    ],
    false,
  );
  private plot?: uPlot;
  /** What the plot was made for, and what it last showed. */
  private madeFor = "";
  private shown = "";

  constructor() {
    const heading = el("div", { class: "row" }, el("h2", {}, "Drift over time"), this.logarithmic.element);
    this.element = el("div", { class: "race-chart" }, heading, this.area);
  }

  private options(lanes: Lane[], width: number, height: number): uPlot.Options {
    const { muted, line, font } = theme();
    const grid = { stroke: line, width: 1 };
    const axis = { stroke: muted, font: `11px ${font}`, grid, ticks: { show: false } };
    const logarithmic = this.logarithmic.value;
    const values = (_: uPlot, ticks: number[]) =>
      ticks.map((tick) => tickLabel(logarithmic ? 10 ** tick : tick));
    return {
      width,
      height,
      padding: [8, 14, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: {
        x: { time: false, range: (_, __, last) => [0, Math.max(last, LEAST_TIME_SHOWN)] },
        y: logarithmic ? { range: (_, low, high) => [Math.floor(low) - 0.2, Math.ceil(high) + 0.2] } : {},
      },
      axes: [
        { ...axis, size: 24 },
        { ...axis, size: 64, space: 22, values, ...(logarithmic && { incrs: [1, 2, 4, 8, 16] }) },
      ],
      series: [
        {},
        ...lanes.map(({ style }) => ({
          stroke: seriesColor(style),
          dash: dashesOf(style).map((length) => length * devicePixelRatio),
          width: 1.5,
          pxAlign: 0,
          points: { show: false },
        })),
      ],
    };
  }

  draw(lanes: Lane[], dt: number, steps: number): void {
    const { clientWidth: width, clientHeight: height } = this.area;
    const styles = lanes.map((lane) => lane.style);
    const madeFor = [width, height, theme().dark, this.logarithmic.value, ...styles].join();
    const shown = `${madeFor} ${steps}`;
    if (shown === this.shown) return;
    if (madeFor !== this.madeFor || !this.plot) {
      this.plot?.destroy();
      this.plot = new uPlot(this.options(lanes, width, height), [[], ...lanes.map(() => [])], this.area);
    }
    Object.assign(this, { madeFor, shown });

    // A lane that has stopped keeps a finer stride than those that went on.
    const stride = Math.max(1, ...lanes.map(({ history }) => history.stride));
    const series = lanes.map(({ history }) =>
      history.points.filter((_, i) => (i * history.stride) % stride === 0),
    );
    const length = Math.max(0, ...series.map((points) => points.length));
    const times = Array.from({ length }, (_, i) => i * stride * dt);
    this.plot.setData([times, ...(this.logarithmic.value ? series.map(largestSoFar) : series)]);
  }

  destroy(): void {
    this.plot?.destroy();
  }
}
