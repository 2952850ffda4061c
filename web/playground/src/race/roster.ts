import type { MethodInfo } from "kickdrift";
import { toggle } from "../shell/controls";
import { el, setText } from "../shell/dom";
import { seriesColor } from "../shell/theme";
import type { Lane } from "./lane";
import { percent, shapeOf } from "./looks";
import { explain, titleOf } from "./notes";

const marker = (style: number) =>
  el("span", { class: `race-marker ${shapeOf(style)}`, style: `background: ${seriesColor(style)}` });

function methodRow(method: MethodInfo, on: boolean, onChange: (on: boolean) => void) {
  const key = el("span", { class: "race-key" });
  const fate = el("span", { class: "race-fate" });
  const drift = el("data", { class: "number", "data-readout": method.name });
  const { element: label } = toggle(titleOf(method), on, onChange);
  return { key, fate, drift, element: el("div", { class: "race-method" }, label, fate, drift, key) };
}

/** Every method with its switch and its drift, and the notes on those that run. */
export class Roster {
  readonly element = el("div");
  readonly notes = el("div", { class: "race-notes" });
  private readonly rows = new Map<string, ReturnType<typeof methodRow>>();

  /** The methods that are not among the first are folded away. */
  constructor(
    methods: readonly MethodInfo[],
    first: string[],
    onChange: (method: MethodInfo, on: boolean) => void,
  ) {
    const more = el("details", {}, el("summary", {}, "More methods"));
    for (const method of methods) {
      const on = first.includes(method.name);
      const row = methodRow(method, on, (on) => onChange(method, on));
      this.rows.set(method.name, row);
      (on ? this.element : more).append(row.element);
    }
    this.element.append(more);
  }

  setLanes(lanes: Lane[]): void {
    for (const { key, fate, drift } of this.rows.values()) {
      for (const part of [key, fate, drift]) part.replaceChildren();
    }
    for (const { method, style } of lanes) this.rows.get(method.name)?.key.append(marker(style));
    this.notes.replaceChildren(...lanes.map(({ method, style }) => explain(method, marker(style))));
  }

  update(lanes: Lane[]): void {
    for (const lane of lanes) {
      const row = this.rows.get(lane.method.name);
      if (!row) continue;
      setText(row.drift, lane.failure ? "" : percent(lane.drift));
      row.drift.value = String(lane.drift);
      setText(row.fate, lane.failure ? "blew up" : lane.escaped ? "flung out" : "");
      row.fate.title = lane.failure ?? "";
    }
  }
}
