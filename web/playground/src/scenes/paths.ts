// Points in space, seen along z: a path for each that is followed, and a speck for the rest.
import { Surface } from "../shell/surface";
import { palette, seriesColor, type Theme, theme } from "../shell/theme";
import type { Cast } from "./cast";
import type { Picture } from "./picture";
import type { Mark, Snapshot, Started } from "./protocol";

const MARGIN = 28;
/** More specks than this are small squares, which are quicker to draw. */
const CROWD = 500;
const SMALLEST_DOT = 2;
const LARGEST_DOT = 5;

type Projection = (pairs: ArrayLike<number>, index: number) => [number, number];

/** Once the colours have run out, they come again as rings. */
export const isRing = (index: number) => index >= palette.length;

/** After those of the followed rows, and never the first two, which are the faintest as specks. */
export const swarmColor = ({ followed }: Cast, index: number) =>
  seriesColor(Math.max(followed.length, 2) + index);

export class Paths implements Picture {
  private readonly surface = new Surface("The motion of the scene");
  readonly element = this.surface.element;
  private readonly marks: Mark[] = [];
  private readonly cast: Cast;
  private readonly castRows: Set<number>;
  private snapshot: Snapshot;
  private drawnIn?: Theme;

  constructor({ cast, snapshot }: Started) {
    this.cast = cast;
    this.castRows = new Set(cast.swarms.flatMap(({ rows }) => rows));
    for (const { row } of cast.followed) this.castRows.add(row);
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
    const project = this.projection();
    this.drawPaths(context, project);
    this.drawSpecks(context, project);
    this.drawDots(context, project);
  }

  private drawPaths(context: CanvasRenderingContext2D, project: Projection): void {
    context.lineWidth = 1.25;
    context.lineJoin = "round";
    context.globalAlpha = this.cast.swarms.length > 0 ? 0.45 : 0.7;
    this.cast.followed.forEach(({ row }, i) => {
      context.strokeStyle = seriesColor(i);
      context.beginPath();
      for (const { pairs } of this.marks) context.lineTo(...project(pairs, i));
      context.lineTo(...project(this.snapshot.points, row));
      context.stroke();
    });
  }

  private drawSpecks(context: CanvasRenderingContext2D, project: Projection): void {
    const { points } = this.snapshot;
    const isCrowd = points.length / 2 > CROWD;
    const speck = (row: number) => {
      const [x, y] = project(points, row);
      if (isCrowd) return context.fillRect(x - 1, y - 1, 2, 2);
      context.beginPath();
      context.arc(x, y, 1.75, 0, 2 * Math.PI);
      context.fill();
    };
    context.globalAlpha = 0.8;
    context.fillStyle = this.castRows.size > 0 ? theme().muted : seriesColor(2);
    for (let row = 0; 2 * row < points.length; row++) if (!this.castRows.has(row)) speck(row);
    this.cast.swarms.forEach(({ rows }, i) => {
      context.fillStyle = swarmColor(this.cast, i);
      rows.forEach(speck);
    });
  }

  /** Dots in a crowd, such as the inner planets, shrink so as not to hide each other. */
  private drawDots(context: CanvasRenderingContext2D, project: Projection): void {
    const places = this.cast.followed.map(({ row }) => project(this.snapshot.points, row));
    context.globalAlpha = 1;
    context.lineWidth = 2;
    places.forEach(([x, y], i) => {
      const gaps = places.map(([u, v], j) => (i === j ? Infinity : Math.hypot(u - x, v - y)));
      const radius = Math.max(SMALLEST_DOT, Math.min(LARGEST_DOT, Math.min(...gaps) / 2));
      context.strokeStyle = seriesColor(i);
      context.fillStyle = isRing(i) ? theme().stage : seriesColor(i);
      context.beginPath();
      context.arc(x, y, radius - 1, 0, 2 * Math.PI);
      context.fill();
      context.stroke();
    });
  }

  /** From the pair with an index to pixels, at one scale for both axes. */
  private projection(): Projection {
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
