import type { Tuning } from "kickdrift";
import type { Library } from "../shell/view";
import type { Frame } from "./displays";

/** Something that chases the target on one display, starting at rest on 0. */
interface Mover {
  /** Gives its position in this frame. */
  move(frame: Frame): number;
  destroy?(): void;
}

export interface Way {
  title: string;
  code: string;
  mistaken: boolean;
  overshoots: boolean;
  start(): Mover;
}

// At 60 Hz the fraction and the rate give nearly the same motion: 1 - exp(-3 / 60) = 0.049.
const FRACTION = 0.05;
const RATE = 3;
const STIFFNESS = 120;
const DAMPING = 10;

function lerpEachFrame(kd: Library): Mover {
  let value = 0;
  return { move: ({ target }) => (value = kd.rt.c.kd_mistake_lerp(value, target, FRACTION)) };
}

function unclampedEuler(kd: Library): Mover {
  let [value, velocity] = [0, 0];
  return {
    move({ target, elapsed }) {
      velocity = kd.rt.c.kd_mistake_kick(velocity, target - value, STIFFNESS, DAMPING, elapsed);
      return (value = kd.rt.c.kd_mistake_drift(value, velocity, elapsed));
    },
  };
}

function closedForm(kd: Library, tuning: Tuning): Mover {
  const spring = kd.spring(0, tuning);
  return { move: ({ target, dt }) => spring.jump(target, dt), destroy: () => spring.destroy() };
}

/** In pairs: a mistake, then the library's way to the same motion. */
export function ways(kd: Library): Way[] {
  return [
    {
      title: "A lerp once a frame",
      code: `x = lerp(x, target, ${FRACTION}f);`,
      mistaken: true,
      overshoots: false,
      start: () => lerpEachFrame(kd),
    },
    {
      title: "Smoothing by rate",
      code: `x.tuning = kd_tuning_rate(${RATE});\nkd_spring_jump(&x, target, dt);`,
      mistaken: false,
      overshoots: false,
      start: () => closedForm(kd, kd.tuningRate(RATE)),
    },
    {
      title: "A spring with an unclamped dt",
      code: `dt = now - last;\nv += (${STIFFNESS} * (target - x) - ${DAMPING} * v) * dt;\nx += v * dt;`,
      mistaken: true,
      overshoots: true,
      start: () => unclampedEuler(kd),
    },
    {
      title: "A spring in closed form",
      code:
        `x.tuning = kd_tuning_stiffness(${STIFFNESS}, ${DAMPING});\n` +
        "dt = kd_clock_frame_dt(&clock);\nkd_spring_jump(&x, target, dt);",
      mistaken: false,
      overshoots: true,
      start: () => closedForm(kd, kd.tuningStiffness(STIFFNESS, DAMPING)),
    },
  ];
}
