// The 64 x 64 cloth, against Jolt.
import type { Kickdrift } from "kickdrift";

import solvers from "../../bench/solver.json";
import { compare } from "./harness.js";
import { joltCloth } from "./jolt.js";
import { type HangingCloth, sheet, swinging } from "./sheet.js";

function ourCloth(kd: Kickdrift): HangingCloth {
  const world = kd.world({ solver: solvers.cloth64, sleep: false });
  const cloth = world.addCloth({
    u: { x: sheet.size, y: 0 },
    v: { x: 0, y: 0, z: sheet.size },
    resolution: [sheet.side, sheet.side],
    pins: sheet.pins,
  });
  return {
    step: () => world.step(sheet.dt),
    read: () => world.getVertices(cloth),
    close: () => world.destroy(),
  };
}

export async function benchCloth(kd: Kickdrift): Promise<void> {
  const work = {
    title: "WebAssembly: cloth, 64 x 64, 300 steps",
    errorMeaning: "the worst mean strain of the edges, looking every 0.1 s",
    errorLimit: 0.0093,
    steps: sheet.steps,
    target: 2,
  };
  const ours = swinging("kickdrift", () => ourCloth(kd));
  compare(work, ours, swinging("Jolt, 20 substeps, tethers", await joltCloth(20)));
}
