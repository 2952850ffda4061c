// Making a world, stepping it, and reading what happened.
import { KickdriftError } from "./error.js";
import { number, object, refuse } from "./runtime/checks.js";
import type { Runtime } from "./runtime/runtime.js";
import { buffers } from "./world-buffers.js";
import { builders, constraints } from "./world-building.js";
import type { WorldOptions } from "./world-defs.js";
import { WorldHandle } from "./world-handle.js";
import { queries } from "./world-queries.js";
import { things, verbs } from "./world-things.js";
import type { World } from "./world-types.js";

const fixedSettings = ["dimensions", "capacity", "host"];

function core(rt: Runtime, world: WorldHandle) {
  const { c } = rt;
  const presentDef = (def: number) => c.kd_world_get_def(def, world.address);
  return {
    step: (dt) => rt.check(c.kd_world_step(world.address, number(dt, "dt"))),
    getDef() {
      const def = rt.returned("kd_world_def", presentDef);
      const { gravity, wind, solver, sleep, sleepSpeed, partingSpeed, unitsPerMeter } = def;
      return { gravity, wind, solver, sleep, sleepSpeed, partingSpeed, unitsPerMeter };
    },
    setDef(settings) {
      const fixed = fixedSettings.find((key) => key in object(settings, "settings"));
      if (fixed) throw new KickdriftError(`${fixed} can be given only when a world is made`);
      rt.run(() =>
        c.kd_world_set_def(world.address, rt.put("kd_world_def", settings, "settings", presentDef)),
      );
    },
    events() {
      let events = 0;
      const count = rt.returned("int", (count) => (events = c.kd_world_events(world.address, count)));
      return rt.readArray("kd_world_event", events, count);
    },
    getStats: () => rt.returned("kd_world_stats", (stats) => c.kd_world_get_stats(stats, world.address)),
    energy: () => c.kd_world_energy(world.address),
    hash: () => BigInt.asUintN(64, c.kd_world_hash(world.address)).toString(16).padStart(16, "0"),
    save: () =>
      rt.scoped(() => {
        const size = c.kd_world_snapshot_size(world.address);
        const bytes = rt.scratch(size);
        rt.check(c.kd_world_save(world.address, bytes, size, 0));
        return rt.bytes.slice(bytes, bytes + size);
      }),
    restore(snapshot) {
      if (!ArrayBuffer.isView(snapshot)) refuse("snapshot", "a Uint8Array", snapshot);
      const size = snapshot.byteLength;
      rt.run(() => c.kd_world_restore(world.address, rt.putBytes(snapshot), size));
    },
    destroy: () => world.destroy(),
  } satisfies Partial<World>;
}

/** @internal */
export function createWorld(rt: Runtime, options: WorldOptions): World {
  const { c } = rt;
  const address = rt.out("pointer", (world) =>
    c.kd_world_create(rt.put("kd_world_def", options, "world", c.kd_world_default), world),
  );
  const world = new WorldHandle(rt, address);
  return {
    // A snapshot may change it.
    get dimensions() {
      return rt.returned("kd_world_def", (def) => c.kd_world_get_def(def, world.address)).dimensions as 2 | 3;
    },
    ...core(rt, world),
    ...builders(rt, world),
    ...constraints(rt, world),
    ...things(rt, world),
    ...verbs(rt, world),
    ...queries(rt, world),
    ...buffers(rt, world),
  };
}
