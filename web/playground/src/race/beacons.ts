import { el } from "../shell/dom";
import type { Surface } from "../shell/surface";
import { seriesColor } from "../shell/theme";
import type { Lane, Point } from "./lane";
import { titleOf } from "./notes";

/** Names at the picture's edge, which point to the bodies that have left it. */
export class Beacons {
  private readonly element = el("div", { class: "race-beacons", "aria-hidden": "true" });

  constructor(private readonly surface: Surface) {
    surface.element.append(this.element);
  }

  /** `places` has each lane's body, in CSS pixels. */
  draw(lanes: Lane[], places: Point[]): void {
    const { width, height } = this.surface;
    const beacons = places.flatMap((place, i) => {
      const [x, y] = [place.x - width / 2, place.y - height / 2];
      const outside = Math.max(Math.abs(x) / width, Math.abs(y) / height) * 2;
      const lane = lanes[i];
      if (!lane || !(outside > 1)) return [];
      // Shifting it back by the same share of its own size keeps it whole within the picture.
      const [left, top] = [50 + (100 * x) / width / outside, 50 + (100 * y) / height / outside];
      const style = `left: ${left}%; top: ${top}%; translate: ${-left}% ${-top}%`;
      const arrow = `background: ${seriesColor(lane.style)}; rotate: ${Math.atan2(y, x)}rad`;
      const parts = [el("i", { style: arrow }), titleOf(lane.method)];
      return el("span", { style }, ...(x > 0 ? parts.reverse() : parts));
    });
    this.element.replaceChildren(...beacons);
  }
}
