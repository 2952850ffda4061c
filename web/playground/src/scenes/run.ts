// A scene as the worker plays it: in short spells, each of which ends with what is to be drawn.
import type { Figure, Scene, SceneFrame, Vec3 } from "kickdrift";
import type { Bounds } from "../draw/renderer";
import { type Cast, castOf, straysOf } from "./cast";
import { type Mark, type Snapshot, type Started, tooLarge } from "./protocol";

const SPELL_MS = 40;
const SCOUTING_MS = 400;
const SCOUTED_FRAMES = 200;
const SCOUTED_WORLD_FRAMES = 24;
const MARKS_A_RUN = 3000;
const MOST_DRAWN = 100_000;

function copyOf(figure: Figure): Figure {
  return { ...figure, a: { ...figure.a }, b: { ...figure.b }, c: { ...figure.c } };
}

export class Run {
  private bounds: Bounds = {
    low: { x: Infinity, y: Infinity, z: Infinity },
    high: { x: -Infinity, y: -Infinity, z: -Infinity },
  };
  private readonly cast: Cast;
  private markCount = 0;
  /** The most steps between looks at the time. */
  private slice = 1;

  constructor(readonly scene: Scene) {
    const { hasFigures, rowsComeAndGo, isSpatial } = scene.info;
    this.cast = castOf(hasFigures || rowsComeAndGo ? [] : scene.sample().names, isSpatial);
  }

  /** Plays a second copy of the scene ahead for a moment, so that the picture need not keep zooming out. */
  start(copy: Scene): Started {
    const scout = new Run(copy);
    const deadline = performance.now() + SCOUTING_MS;
    const { duration, hasFigures, view } = copy.info;
    const frames = hasFigures ? SCOUTED_WORLD_FRAMES : SCOUTED_FRAMES;
    try {
      for (let i = 0; view.width === 0 && i <= frames; i++) {
        if (!scout.reach((duration * i) / frames, deadline)) break;
        scout.look(copy.sample());
        if (copy.progress().finished) break;
      }
      this.bounds = scout.bounds;
    } catch {
      // The run itself will meet the same failure, after showing what led to it.
    } finally {
      copy.destroy();
    }
    return { info: this.scene.info, cast: this.cast, snapshot: this.advance(0) };
  }

  advance(until: number): Snapshot {
    const { scene } = this;
    const { duration, hasFigures } = scene.info;
    const began = performance.now();
    const before = scene.progress().time;
    const marks = this.markUpTo(until, began + SPELL_MS);
    const goal = Math.min(until, this.nextMark);
    const reached = this.reach(goal, began + SPELL_MS) && goal === until;
    const progress = scene.progress();
    // Between steps a world would have to be stepped twice.
    const frame = scene.sample(hasFigures ? progress.time : Math.min(goal, progress.time));
    const finished = progress.finished && frame.time === progress.time;
    const pace = (performance.now() - began) / 1000 / (progress.time - before);
    return {
      time: frame.time,
      progress: { ...progress, finished },
      drift: scene.energyDrift(),
      hash: finished ? scene.hash() : undefined,
      secondsLeft: reached || progress.time === before ? 0 : pace * (duration - progress.time),
      marks: finished ? [...marks, this.mark(frame)] : marks,
      ...this.look(frame),
      bounds: this.bounds,
    };
  }

  private get nextMark(): number {
    const interval = this.scene.info.duration / MARKS_A_RUN;
    return this.cast.followed.length > 0 && interval > 0 ? this.markCount * interval : Infinity;
  }

  private markUpTo(until: number, deadline: number): Mark[] {
    const marks = [];
    for (let time = this.nextMark; time <= until && time < Infinity; time = this.nextMark) {
      if (!this.reach(time, deadline) || time > this.scene.progress().time) break;
      marks.push(this.mark(this.scene.sample(time)));
      this.markCount++;
      if (performance.now() > deadline) break;
    }
    return marks;
  }

  private mark({ time, rows, stride }: SceneFrame): Mark {
    const second = this.scene.info.hasTarget ? this.scene.info.columns.indexOf("target") : 1;
    const pairs = this.cast.followed.flatMap(({ row }) => [0, second].map((i) => rows[row * stride + i] ?? 0));
    return { time, pairs };
  }

  /** False if the deadline came first. */
  private reach(time: number, deadline: number): boolean {
    for (let now = this.scene.progress(); !now.finished && now.time < time; ) {
      const began = performance.now();
      if (began > deadline) return false;
      const { steps } = now;
      now = this.scene.advance(time, this.slice);
      const took = performance.now() - began;
      if (took > SPELL_MS / 2) this.slice = Math.ceil(this.slice / 2);
      else if (took < SPELL_MS / 8 && now.steps - steps === this.slice) this.slice *= 2;
    }
    return true;
  }

  /** What there is to draw of the frame just sampled. It grows the bounds. */
  private look({ rows, stride }: SceneFrame): { figures: Figure[]; points: Float64Array } {
    const listed = this.scene.figures();
    const count = this.scene.info.hasFigures ? 0 : rows.length / stride;
    const drawn = listed.length + count;
    if (drawn > MOST_DRAWN)
      throw new Error(tooLarge(`it has ${drawn} things to draw, and the limit is ${MOST_DRAWN}`));
    const figures = Array.from(listed, copyOf);
    for (const { type, kind, a, b, c, radius } of figures) {
      if (kind === "collider") continue;
      this.include(a, radius);
      if (type === "capsule" || type === "triangle") this.include(b, radius);
      if (type === "triangle") this.include(c, radius);
    }
    const points = new Float64Array(2 * count);
    for (let i = 0; i < count; i++) {
      points[2 * i] = rows[i * stride] ?? 0;
      points[2 * i + 1] = rows[i * stride + 1] ?? 0;
    }
    const strays = straysOf(this.cast, points);
    for (let i = 0; i < count; i++)
      if (!strays.has(i)) this.include({ x: points[2 * i] ?? 0, y: points[2 * i + 1] ?? 0, z: 0 }, 0);
    return { figures, points };
  }

  private include({ x, y, z }: Vec3, radius: number): void {
    const { low, high } = this.bounds;
    low.x = Math.min(low.x, x - radius);
    low.y = Math.min(low.y, y - radius);
    low.z = Math.min(low.z, z - radius);
    high.x = Math.max(high.x, x + radius);
    high.y = Math.max(high.y, y + radius);
    high.z = Math.max(high.z, z + radius);
  }
}
