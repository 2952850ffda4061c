import { button } from "../shell/controls";
import { el, setText } from "../shell/dom";
import { hint, row } from "../shell/layout";
import type { Library } from "../shell/view";
import { Card } from "./card";
import { Displays, HITCH_SECONDS } from "./displays";
import { ways } from "./ways";

/** Each mistake beside the library's way, with the buttons that disturb them. */
export class Comparison {
  readonly element: HTMLElement;
  private readonly grid = el("div", { class: "cards" });
  private readonly status = el("span", { class: "stall", role: "status" });
  private run;

  constructor(private readonly kd: Library) {
    this.run = this.start();
    this.element = el(
      "div",
      { class: "comparison" },
      row(
        button("Fake a hitch", () => this.run.displays.hitch(), { primary: true }),
        button("Reset", () => this.reset()),
        this.status,
      ),
      this.grid,
      hint(
        "Each lane is a simulated display, and each tick is one of its frames. The figures are the worst " +
          "of the last two seconds, as a share of the trip. A hitch is one long frame: the library's " +
          "clock clamps it, and its springs are exact for any dt.",
      ),
    );
  }

  frame(nowMs: number): void {
    const { displays, cards } = this.run;
    displays.advance(nowMs);
    setText(this.status, displays.stalled ? `No frame for ${HITCH_SECONDS} s` : "");
    for (const card of cards) card.draw(displays);
  }

  resync(): void {
    this.run.displays.resync();
  }

  destroy(): void {
    this.run.displays.destroy();
    for (const card of this.run.cards) card.destroy();
  }

  private start() {
    const cards = ways(this.kd).map((way) => new Card(way));
    this.grid.replaceChildren(...cards.map((card) => card.element));
    return { cards, displays: new Displays(this.kd, cards) };
  }

  private reset(): void {
    this.destroy();
    this.run = this.start();
  }
}
