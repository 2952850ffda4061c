import type { Quat, Tuning, Vec3 } from "./generated/types.js";
import type { Input } from "./input.js";
import { number } from "./runtime/checks.js";
import type { Runtime } from "./runtime/runtime.js";
import { sizeOf } from "./runtime/types.js";
import { PlainValue } from "./runtime/value.js";
import { write } from "./runtime/write.js";

const valueTypes = {
  kd_spring: "float",
  kd_spring_angle: "float",
  kd_spring_vec3: "kd_vec3",
  kd_spring_quat: "kd_quat",
} as const;

/** A value that chases a target in closed form, so that it moves the same at any frame rate. */
export class Spring<
  Value extends number | Vec3 | Quat = number,
  Velocity extends number | Vec3 = Value extends number ? number : Vec3,
> extends PlainValue {
  readonly #kind: keyof typeof valueTypes;

  /** @internal */
  constructor(rt: Runtime, kind: keyof typeof valueTypes, value: Input<Value>, tuning: Input<Tuning>) {
    super(rt, "spring", kind, (spring) => rt.c[`${kind}_predict`](spring, 0, rt.scratch(sizeOf("kd_quat"))));
    this.#kind = kind;
    const defaults = (address: number) => rt.c.kd_tuning_stiffness(address, 0, 0);
    const start = (spring: number) => {
      const at = this.#argument(value, "value");
      rt.c[`${kind}_at`](spring, at, rt.put("kd_tuning", tuning, "tuning", defaults));
    };
    this.initialise(() => this.edit(start));
  }

  #argument(value: unknown, name: string): number {
    const type = valueTypes[this.#kind];
    if (type === "float") return number(value, name);
    const address = this.rt.scratch(sizeOf(type));
    write(this.rt, type, address, value, name);
    return address;
  }

  #advance(how: "follow" | "jump", target: unknown, dt: number): Value {
    const call = this.rt.c[`${this.#kind}_${how}`];
    this.rt.run(() => call(this.address, this.#argument(target, "target"), number(dt, "dt")));
    return this.value;
  }

  /** Advances by dt seconds, during which the target moved steadily to `target`. Returns the value. */
  follow(target: Input<Value>, dt: number): Value {
    return this.#advance("follow", target, dt);
  }

  /** Advances by dt seconds, at whose start the target jumped to `target`. Returns the value. */
  jump(target: Input<Value>, dt: number): Value {
    return this.#advance("jump", target, dt);
  }

  /** The value `seconds` from now, if the target stays where it is. */
  predict(seconds: number): Value {
    const call = this.rt.c[`${this.#kind}_predict`];
    const type = valueTypes[this.#kind];
    return this.rt.out(type, (value) => call(this.address, number(seconds, "seconds"), value)) as Value;
  }

  /** Seconds until it rests, if the target stays where it is. Infinity if it never will. */
  settlingTime(): number {
    return this.rt.out("float", (seconds) => this.rt.c[`${this.#kind}_settling_time`](this.address, seconds));
  }

  /** Set it to move the spring. Like every vector and tuning that is read, it is a copy. */
  get value(): Value {
    return this.field("value");
  }

  set value(value: Value | Input<Value>) {
    this.assign({ value });
  }

  /** Set it to kick the spring. */
  get velocity(): Velocity {
    return this.field("velocity");
  }

  set velocity(velocity: Velocity | Input<Velocity>) {
    this.assign({ velocity });
  }

  /** Where it was at the end of the last update. Set it to make it jump. */
  get target(): Value {
    return this.field("target");
  }

  set target(target: Value | Input<Value>) {
    this.assign({ target });
  }

  /** Set it at any time. Fields that are left out keep their values. */
  get tuning(): Tuning {
    return this.field("tuning");
  }

  set tuning(tuning: Input<Tuning>) {
    this.assign({ tuning });
  }

  /** On a still target with no velocity, as of the last update. */
  get atRest(): boolean {
    return this.field("atRest");
  }
}

/** @internal */
export function makeTuning(
  rt: Runtime,
  make: (address: number, first: number, second: number) => void,
  values: Record<string, number>,
): Tuning {
  const [first = 0, second = 0] = Object.entries(values).map(([name, value]) => number(value, name));
  return rt.out("kd_tuning", (tuning) => {
    make(tuning, first, second);
    // C leaves the complaint to the first use, which is here.
    const spring = rt.scratch(sizeOf("kd_spring"));
    rt.c.kd_spring_at(spring, 0, tuning);
    return rt.c.kd_spring_predict(spring, 0, rt.scratch(sizeOf("float")));
  });
}
