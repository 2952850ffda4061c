import { bool, integer, nanoseconds, number } from "./runtime/checks.js";
import { Resource } from "./runtime/resource.js";
import type { Runtime } from "./runtime/runtime.js";
import { sizeOf } from "./runtime/types.js";

/**
 * The game loop's clock: timestamps in, steps out. A setter that fails changes nothing.
 *
 *     for (let n = clock.tick(performance.now()); n > 0; n--) step(clock.dt);
 *     draw(clock.alpha);
 */
export class Clock extends Resource {
  /** @internal */
  constructor(rt: Runtime, make: (address: number, argument: number) => void, argument: number) {
    super(rt, "clock", rt.malloc(sizeOf("kd_clock")));
    make(this.address, argument);
    this.initialise(() => rt.check(rt.c.kd_clock_status(this.address)));
  }

  /**
   * Call once a frame with a timestamp in milliseconds, and take as many steps as it returns. The first call
   * only starts the clock.
   */
  tick(nowMs: number): number {
    return this.rt.c.kd_clock_tick(this.address, nanoseconds(nowMs, "nowMs"));
  }

  /** The length in seconds of each step of the last tick. */
  get dt(): number {
    return this.rt.c.kd_clock_dt(this.address);
  }

  /** How far the frame lies past the last step, from 0 to below 1. Always 1 for a variable clock. */
  get alpha(): number {
    return this.rt.c.kd_clock_alpha(this.address);
  }

  /** The simulated seconds that the last frame covered: the dt for springs and emitters. */
  get frameDt(): number {
    return this.rt.c.kd_clock_frame_dt(this.address);
  }

  /** Simulated seconds: the sum of all the steps so far. */
  get time(): number {
    return this.rt.c.kd_clock_time(this.address);
  }

  /** The simulated seconds that the last tick lost to the clamp and the cap. */
  get dropped(): number {
    return this.rt.c.kd_clock_dropped(this.address);
  }

  get totalDropped(): number {
    return this.rt.c.kd_clock_total_dropped(this.address);
  }

  /** Simulated seconds a real second: 0 to 1e6. Fixed steps keep their length and change in number. */
  get scale(): number {
    return this.rt.c.kd_clock_scale(this.address);
  }

  set scale(scale: number) {
    this.rt.check(this.rt.c.kd_clock_set_scale(this.address, number(scale, "scale")));
  }

  /** Keep ticking a paused clock: it gives no steps, and neither saves up nor drops time. */
  get paused(): boolean {
    return this.rt.c.kd_clock_is_paused(this.address) !== 0;
  }

  set paused(paused: boolean) {
    this.rt.c.kd_clock_set_paused(this.address, bool(paused, "paused"));
  }

  /** The clamp: a longer frame counts as this many real seconds. Infinity for no clamp. */
  setMaxFrame(seconds: number): void {
    this.rt.check(this.rt.c.kd_clock_set_max_frame(this.address, number(seconds, "seconds")));
  }

  /** The cap on the steps of one tick. */
  setMaxSteps(steps: number): void {
    this.rt.check(this.rt.c.kd_clock_set_max_steps(this.address, integer(steps, "steps")));
  }

  /** Takes the jitter out of timestamps, given the display's rate in Hz. 0 turns that off. */
  setDisplayRate(rate: number): void {
    this.rt.check(this.rt.c.kd_clock_set_display_rate(this.address, number(rate, "rate")));
  }

  /** Pauses, and has the next tick give one step. */
  singleStep(): void {
    this.rt.c.kd_clock_single_step(this.address);
  }

  /** Forgets the latest timestamp, so that the next tick counts no time. */
  resync(): void {
    this.rt.c.kd_clock_resync(this.address);
  }
}
