// One room in play: its world, its picture and the hand in it.
import type { Clock, Figure } from "kickdrift";
import { createRenderer, type Renderer } from "../draw";
import { Surface } from "../shell/surface";
import type { Library } from "../shell/view";
import { Hand } from "./hand";
import type { Room } from "./rooms";
import type { Bench, Tool } from "./tools";
import { Toybox } from "./toybox";

const stepsPerSecond = 60;
const stepsPerSweep = 30;

export class Play implements Bench {
  readonly surface: Surface;
  readonly renderer: Renderer;
  readonly hand: Hand;
  toys: Toybox;
  tool: Tool;
  /** The mean over the last half second. Browsers blur their timers, so one step tells little. */
  stepMs?: number;
  readonly clock: Clock;
  private steps = 0;
  private spentMs = 0;

  constructor(
    readonly kd: Library,
    readonly room: Room,
  ) {
    this.toys = this.furnish();
    this.tool = room.tools[0];
    this.clock = kd.fixedClock(stepsPerSecond);
    this.surface = new Surface(room.description);
    this.renderer = createRenderer(this.surface, this.toys.world.dimensions);
    this.renderer.fit(room.bounds, room.angles);
    this.hand = new Hand(this.surface, this.renderer, (pixel) => this.tool.press(this, pixel));
  }

  private furnish(): Toybox {
    const toys = new Toybox(this.kd.world(this.room.options));
    this.room.furnish(toys);
    return toys;
  }

  reset(): void {
    this.hand.letGo();
    this.toys.world.destroy();
    this.toys = this.furnish();
    this.renderer.fit(this.room.bounds, this.room.angles);
  }

  frame(nowMs: number, paused: boolean): void {
    this.hand.frame(nowMs);
    this.clock.paused = paused;
    for (let due = this.clock.tick(nowMs); due > 0; due--) this.step();
    this.renderer.draw(this.figures(paused ? 1 : this.clock.alpha));
  }

  private step(): void {
    this.hand.gesture?.beforeStep?.();
    const start = performance.now();
    this.toys.world.step(this.clock.dt);
    this.spentMs += performance.now() - start;
    if (++this.steps % stepsPerSweep) return;
    this.stepMs = this.spentMs / stepsPerSweep;
    this.spentMs = 0;
    this.toys.sweep();
  }

  private *figures(alpha: number): Iterable<Figure> {
    // A fist in cloth is many grabs, whose lines would be a bundle of spikes.
    const showsGrabs = this.toys.world.dimensions === 2;
    for (const figure of this.toys.world.draw(alpha)) if (showsGrabs || figure.kind !== "grab") yield figure;
    const preview = this.hand.gesture?.preview?.();
    if (preview) yield preview;
  }

  destroy(): void {
    this.hand.letGo();
    this.renderer.destroy();
    this.toys.world.destroy();
    this.clock.destroy();
  }
}
