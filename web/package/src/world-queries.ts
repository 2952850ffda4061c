// Ray casts, overlaps and picking.
import { number, object, refuse } from "./runtime/checks.js";
import type { Runtime } from "./runtime/runtime.js";
import { enumValue } from "./runtime/types.js";
import type { Kind, Query } from "./world-defs.js";
import { toCShape, type WorldHandle } from "./world-handle.js";
import type { World } from "./world-types.js";

function kindBits(kinds: readonly Kind[]): number {
  if (!Array.isArray(kinds)) refuse("query.kinds", "an array", kinds);
  return kinds.reduce((bits, kind, i) => bits | (1 << enumValue("kd_kind", kind, `query.kinds[${i}]`)), 0);
}

/** @internal */
export function queries(rt: Runtime, world: WorldHandle) {
  const { c } = rt;
  function putQuery(query: Query): number {
    object(query, "query");
    const kinds = query.kinds && kindBits(query.kinds);
    return rt.put("kd_query", { ...query, kinds }, "query", c.kd_query_default);
  }
  function find(search: (hit: number) => number) {
    const hit = rt.out("kd_hit", search);
    return hit.id ? hit : undefined;
  }
  return {
    castRay: (from, to, options = {}) =>
      find((hit) => {
        object(options, "query");
        const { radius = 0, ...query } = options;
        const ends = [world.vector(from, "from"), world.vector(to, "to")] as const;
        return c.kd_world_cast_ray(world.address, ...ends, number(radius, "radius"), putQuery(query), hit);
      }),
    nearest: (point, reach, query = {}) =>
      find((hit) => {
        const centre = world.vector(point, "point");
        return c.kd_world_nearest(world.address, centre, number(reach, "reach"), putQuery(query), hit);
      }),
    overlap: (shape, pose = {}, query = {}) =>
      world.ids((ids, room) => {
        const region = rt.put("kd_shape", toCShape(shape, "shape"), "shape");
        const place = rt.put("kd_pose", pose, "pose");
        const sought = putQuery(query);
        return rt.out("int", (count) =>
          c.kd_world_overlap(world.address, region, place, sought, ids, room, count),
        );
      }),
  } satisfies Partial<World>;
}
