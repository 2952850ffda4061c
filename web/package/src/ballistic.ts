import type { Ballistic as BallisticDef, Vec3 } from "./generated/types.js";
import type { Input, Vec3Like } from "./input.js";
import { nanoseconds, number } from "./runtime/checks.js";
import { Resource } from "./runtime/resource.js";
import type { Runtime } from "./runtime/runtime.js";
import { sizeOf } from "./runtime/types.js";
import { PlainValue } from "./runtime/value.js";

export type { BallisticDef };

/** A thrown thing, with a = gravity - drag * velocity. A fling is one without gravity. */
export class Ballistic extends PlainValue {
  /** @internal */
  constructor(rt: Runtime, def: Input<BallisticDef>) {
    super(rt, "ballistic", "kd_ballistic", (body) => rt.c.kd_ballistic_step(body, 0));
    this.initialise(() => this.assign(def));
  }

  /** Moves it on in closed form, so one long step and many short ones agree. Returns the position. */
  step(dt: number): Vec3 {
    this.rt.check(this.rt.c.kd_ballistic_step(this.address, number(dt, "dt")));
    return this.position;
  }

  /** Where a fling comes to rest. It needs drag and no gravity. */
  rest(): Vec3 {
    return this.rt.out("kd_vec3", (rest) => this.rt.c.kd_fling_rest(this.address, rest));
  }

  /** Sets the velocity with which a fling comes to rest at `rest`. */
  aim(rest: Vec3Like): void {
    this.rt.run(() => this.rt.c.kd_fling_aim(this.address, this.rt.put("kd_vec3", rest, "rest")));
  }

  get position(): Vec3 {
    return this.field("position");
  }

  set position(position: Vec3Like) {
    this.assign({ position });
  }

  get velocity(): Vec3 {
    return this.field("velocity");
  }

  set velocity(velocity: Vec3Like) {
    this.assign({ velocity });
  }

  get gravity(): Vec3 {
    return this.field("gravity");
  }

  set gravity(gravity: Vec3Like) {
    this.assign({ gravity });
  }

  /** In 1/s, at least 0. */
  get drag(): number {
    return this.field("drag");
  }

  set drag(drag: number) {
    this.assign({ drag });
  }
}

/** The recent path of a mouse or finger, for the velocity with which it lets go. */
export class Pointer extends Resource {
  /** @internal */
  constructor(rt: Runtime) {
    super(rt, "pointer", rt.malloc(sizeOf("kd_pointer")));
  }

  /** Records where it was at a time in milliseconds, such as an event's `timeStamp`. */
  add(timeMs: number, position: Vec3Like): void {
    const { rt } = this;
    const time = nanoseconds(timeMs, "timeMs");
    rt.run(() => rt.c.kd_pointer_add(this.address, time, rt.put("kd_vec3", position, "position")));
  }

  /** In units a second. Zero if by `nowMs` it has not moved for over 50 ms. */
  velocity(nowMs: number): Vec3 {
    const now = nanoseconds(nowMs, "nowMs");
    return this.rt.returned("kd_vec3", (to) => this.rt.c.kd_pointer_velocity(to, this.address, now));
  }

  /** Forgets the path: start each drag with this. */
  reset(): void {
    this.rt.bytes.fill(0, this.address, this.address + sizeOf("kd_pointer"));
  }
}
