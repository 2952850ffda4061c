import type { Library } from "../shell/view";

export const RATES = [30, 60, 144] as const;

/** Time passes in ticks of this rate, the least that every display's rate divides. */
const TICK_RATE = 720;
/** Every sixth of a second, all the displays show a frame at once. */
const BEAT = TICK_RATE / 6;
/** The target changes ends this often. */
const SWING = 12 * BEAT;
const HITCH = 3 * BEAT;

export const HITCH_SECONDS = HITCH / TICK_RATE;
export const BEATS_A_SWING = SWING / BEAT;

export interface Frame {
  /** The display's index in RATES. */
  display: number;
  /** 0 or 1: an end of the track. */
  target: number;
  /** The seconds since this display's last frame. */
  elapsed: number;
  /** What the library's clock makes of them. */
  dt: number;
}

export interface Viewer {
  frame(frame: Frame): void;
  /** All the displays have just shown the same instant, so they can be compared. */
  beat(): void;
  /** The target has changed ends. */
  swing(): void;
}

/** Three simulated displays, whose frames come at their own rates on any real screen. */
export class Displays {
  target = 1;
  private readonly clock;
  private readonly displays;
  private tick = 0;
  private swingBegan = 0;
  private hitchWanted = false;
  private hitchedSwing = false;

  constructor(
    kd: Library,
    private readonly viewers: readonly Viewer[],
  ) {
    this.clock = kd.fixedClock(TICK_RATE);
    this.displays = RATES.map((rate) => {
      const clock = kd.variableClock();
      clock.tick(0);
      return { period: TICK_RATE / rate, clock, lastFrame: 0 };
    });
  }

  /** True during a hitch, when no display shows a frame. */
  get stalled(): boolean {
    return this.hitchedSwing && this.tick - this.swingBegan < HITCH;
  }

  /** Starts a swing with one long frame. A swing has at most one, so that the mistake always recovers. */
  hitch(): void {
    if (!this.stalled) this.hitchWanted = true;
  }

  advance(nowMs: number): void {
    for (let ticks = this.clock.tick(nowMs); ticks > 0; ticks--) {
      this.tick++;
      if (this.stalled) continue;
      this.showFrames();
      if (this.tick % BEAT === 0) this.beat();
    }
  }

  resync(): void {
    this.clock.resync();
  }

  destroy(): void {
    this.clock.destroy();
    for (const { clock } of this.displays) clock.destroy();
  }

  private showFrames(): void {
    this.displays.forEach((state, display) => {
      if (this.tick % state.period !== 0) return;
      state.clock.tick((1000 * this.tick) / TICK_RATE);
      const elapsed = (this.tick - state.lastFrame) / TICK_RATE;
      state.lastFrame = this.tick;
      const frame = { display, target: this.target, elapsed, dt: state.clock.frameDt };
      for (const viewer of this.viewers) viewer.frame(frame);
    });
  }

  private beat(): void {
    for (const viewer of this.viewers) viewer.beat();
    const swingIsOver = this.tick - this.swingBegan >= SWING;
    if (!swingIsOver && (!this.hitchWanted || this.hitchedSwing)) return;
    this.target = 1 - this.target;
    this.swingBegan = this.tick;
    this.hitchedSwing = this.hitchWanted;
    this.hitchWanted = false;
    for (const viewer of this.viewers) viewer.swing();
  }
}
