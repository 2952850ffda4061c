// Points in space, seen along z: a path for each of the first few, and a dot for all.
import { Surface } from "../shell/surface";
import { seriesColor, type Theme, theme } from "../shell/theme";
import type { Picture } from "./picture";
import type { Mark, Snapshot, Started } from "./protocol";

const MARGIN = 28;

export class Paths implements Picture {
  private readonly surface = new Surface("The motion of the scene");
  readonly element = this.surface.element;
  private readonly marks: Mark[] = [];
  private readonly followed: number;
  private snapshot: Snapshot;
  private drawnIn?: Theme;

  constructor({ names, snapshot }: Started) {
    this.followed = names.length;
    this.snapshot = snapshot;
  }

  take(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    this.marks.push(...snapshot.marks);
    this.drawnIn = undefined;
  }

  draw(): void {
    if (!this.surface.fit() && this.drawnIn === theme()) return;
    this.drawnIn = theme();
    const context = this.surface.begin();
    const { points } = this.snapshot;
    const project = this.projection();

    context.fillStyle = this.followed > 0 ? theme().muted : seriesColor(2);
    context.globalAlpha = 0.7;
    for (let i = this.followed; 2 * i < points.length; i++) {
      const [x, y] = project(points, i);
      context.fillRect(x - 1, y - 1, 2, 2);
    }

    context.lineWidth = 1.25;
    context.lineJoin = "round";
    for (let i = 0; i < this.followed; i++) {
      context.strokeStyle = context.fillStyle = seriesColor(i);
      context.globalAlpha = 0.7;
      context.beginPath();
      for (const { pairs } of this.marks) context.lineTo(...project(pairs, i));
      context.lineTo(...project(points, i));
      context.stroke();
      context.globalAlpha = 1;
      context.beginPath();
      context.arc(...project(points, i), 5, 0, 2 * Math.PI);
      context.fill();
    }
  }

  /** From the pair with an index to pixels, at one scale for both axes. */
  private projection(): (pairs: ArrayLike<number>, index: number) => [number, number] {
    const { width, height } = this.surface;
    const { low, high } = this.snapshot.bounds;
    const across = (width - 2 * MARGIN) / (high.x - low.x);
    const fitting = Math.min(across, (height - 2 * MARGIN) / (high.y - low.y));
    const scale = Number.isFinite(fitting) ? fitting : 1;
    return (pairs, index) => [
      width / 2 + ((pairs[2 * index] ?? 0) - (low.x + high.x) / 2) * scale,
      height / 2 - ((pairs[2 * index + 1] ?? 0) - (low.y + high.y) / 2) * scale,
    ];
  }
}
