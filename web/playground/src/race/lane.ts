import { KickdriftError, type MethodInfo, type Scene } from "kickdrift";
import type { Library } from "../shell/view";
import { History } from "./history";

export interface Orbit {
  dt: number;
  gm: number;
  eccentricity: number;
}

export interface Point {
  readonly x: number;
  readonly y: number;
}

const TRAIL_POINTS = 360;
/** The least time between the points of a trail, so that short steps do not make it short. */
const TRAIL_SPACING = 0.02;

function probeAt(scene: Scene, time?: number): Point {
  const { rows, stride } = scene.sample(time);
  return { x: rows[stride] ?? 0, y: rows[stride + 1] ?? 0 };
}

/** One turn of the true orbit, from a method whose error is far too small to see. */
export function trueOrbit(kd: Library, orbit: Orbit): Point[] {
  const scene = kd.classicOrbit({ ...orbit, method: "dop853", tolerance: 1e-10 });
  const pieces = 6;
  const half: Point[] = [];
  for (let start = 0; (half.at(-1)?.y ?? 0) >= 0; ) {
    const { time } = scene.advance(Infinity, 1);
    for (let i = 0; i < pieces; i++) half.push(probeAt(scene, start + ((time - start) * i) / pieces));
    start = time;
  }
  scene.destroy();
  const upper = half.filter(({ y }) => y >= 0);
  return [...upper, ...upper.map(({ x, y }) => ({ x, y: -y })).reverse()];
}

/** One method's run, with what the view remembers of it. */
export class Lane {
  static readonly mostPathPoints = TRAIL_POINTS + 1;
  readonly history = new History();
  drift = 0;
  /** Why the run has stopped, if it has. */
  failure?: string;
  private readonly scene: Scene;
  private readonly trail: Point[] = [];
  private previous: Point;
  private current: Point;

  /** `style` chooses the lane's colour and marker. */
  constructor(
    kd: Library,
    readonly method: MethodInfo,
    readonly style: number,
    private readonly orbit: Orbit,
  ) {
    this.scene = kd.classicOrbit({ ...orbit, method: method.name });
    this.previous = this.current = probeAt(this.scene);
    this.history.push(0);
  }

  /** Takes the race's step of this number, from 1. An adaptive method covers that time in its own steps. */
  step(number: number): void {
    if (this.failure) return;
    const { dt } = this.orbit;
    try {
      if (this.method.adaptive) this.scene.advance(number * dt);
      else this.scene.advance(Infinity, 1);
      const drift = this.scene.energyDrift();
      if (!Number.isFinite(drift)) throw new KickdriftError("the energy is no longer finite");
      this.drift = drift;
      this.previous = this.current;
      this.current = probeAt(this.scene, this.method.adaptive ? number * dt : undefined);
    } catch (error) {
      if (!(error instanceof KickdriftError)) throw error;
      this.failure = error.message;
      return;
    }
    this.history.push(this.drift);
    if ((number - 1) % Math.ceil(TRAIL_SPACING / dt) === 0) this.trail.push(this.previous);
    if (this.trail.length > TRAIL_POINTS) this.trail.shift();
  }

  /** It has gained more than the energy that bound it. */
  get escaped(): boolean {
    return this.drift > 1;
  }

  /** The trail from its oldest point to the body, which is `alpha` of the way through the last step. */
  path(alpha: number): Point[] {
    const { previous: from, current: to } = this;
    if (this.failure) alpha = 1;
    return [...this.trail, { x: from.x + (to.x - from.x) * alpha, y: from.y + (to.y - from.y) * alpha }];
  }

  destroy(): void {
    this.scene.destroy();
  }
}
