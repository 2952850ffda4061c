// Finding, reading, moving and pushing the things of a world.
import { bool, number, uint64 } from "./runtime/checks.js";
import type { Runtime } from "./runtime/runtime.js";
import { enumValue } from "./runtime/types.js";
import type { Vec3Like } from "./vector.js";
import type { Id, Placement } from "./world-defs.js";
import { kindOf } from "./world-figures.js";
import type { WorldHandle } from "./world-handle.js";
import type { World } from "./world-types.js";

type Verb = (world: number, id: bigint, argument: number) => number;
type VerbOfTwo = (world: number, id: bigint, first: number, second: number) => number;

/** @internal */
export function things(rt: Runtime, world: WorldHandle) {
  const { c } = rt;
  const convert = (verb: VerbOfTwo, name: string) => (body: Id, point: Vec3Like) =>
    world.ask("kd_vec3", (self, id, answer) => verb(self, id, world.vector(point, name), answer), body);
  return {
    has: (id) => c.kd_world_has(world.address, uint64(id, "id")) !== 0,
    kind: (id) => kindOf(rt, id),
    list: (kind) =>
      world.ids((ids, room) =>
        rt.out("int", (count) =>
          c.kd_world_list(world.address, enumValue("kd_kind", kind, "kind"), ids, room, count),
        ),
      ),
    remove: (id) => world.act(c.kd_world_remove, id, () => []),
    owner: (id) => Number(c.kd_world_owner(world.address, uint64(id, "id"))),
    getUser: (id) => world.ask("uint64_t", c.kd_world_get_user, id),
    setUser: (id, user) => world.act(c.kd_world_set_user, id, () => [uint64(user, "user")]),
    getMotion: (id) => world.ask("kd_motion", c.kd_world_get_motion, id),
    getPose: (id, alpha = 1) =>
      world.ask("kd_pose", (self, id, to) => c.kd_world_get_pose(self, id, number(alpha, "alpha"), to), id),
    getMassProperties: (body) => world.ask("kd_mass_properties", c.kd_world_get_mass_properties, body),
    pointFromLocal: convert(c.kd_world_point_from_local, "local"),
    pointToLocal: convert(c.kd_world_point_to_local, "point"),
    getVelocityAt: convert(c.kd_world_get_velocity_at, "point"),
  } satisfies Partial<World>;
}

/** @internal */
export function verbs(rt: Runtime, world: WorldHandle) {
  const { c } = rt;
  const ofVector = (verb: Verb, name: string) => (id: Id, value: Vec3Like) =>
    world.act(verb, id, () => [world.vector(value, name)]);
  const ofPose = (verb: Verb) => (id: Id, pose: Placement) =>
    world.act(verb, id, () => [rt.put("kd_pose", pose, "pose")]);
  const atPoint = (verb: VerbOfTwo, name: string) => (body: Id, value: Vec3Like, point: Vec3Like) =>
    world.act(verb, body, () => [world.vector(value, name), world.vector(point, "point")]);

  // What is left out takes the default, and not 0.
  return {
    teleport: ofVector(c.kd_world_teleport, "position"),
    teleportPose: ofPose(c.kd_world_teleport_pose),
    moveTo: ofVector(c.kd_world_move_to, "position"),
    moveToPose: ofPose(c.kd_world_move_to_pose),
    setVelocity: ofVector(c.kd_world_set_velocity, "velocity"),
    setSpin: ofVector(c.kd_world_set_spin, "spin"),
    applyForce: ofVector(c.kd_world_apply_force, "force"),
    applyImpulse: ofVector(c.kd_world_apply_impulse, "impulse"),
    applyForceAt: atPoint(c.kd_world_apply_force_at, "force"),
    applyImpulseAt: atPoint(c.kd_world_apply_impulse_at, "impulse"),
    applyTorque: ofVector(c.kd_world_apply_torque, "torque"),
    applyAngularImpulse: ofVector(c.kd_world_apply_angular_impulse, "impulse"),
    release: ofVector(c.kd_world_release, "velocity"),
    setPinned: (id, pinned) => world.act(c.kd_world_set_pinned, id, () => [bool(pinned, "pinned")]),
    setMass: (id, mass) => world.act(c.kd_world_set_mass, id, () => [number(mass, "mass")]),
    setFilter: (id, given) =>
      world.act(c.kd_world_set_filter, id, () => [
        rt.put("kd_filter", given, "filter", c.kd_filter_default),
      ]),
    setMaterial: (id, given) =>
      world.act(c.kd_world_set_material, id, () => [
        rt.put("kd_material", given, "material", c.kd_material_default),
      ]),
    wake: (id) => world.act(c.kd_world_wake, id, () => []),
    explode: (def) =>
      rt.run(() => {
        const explosion = rt.put("kd_explosion_def", def, "explosion", c.kd_explosion_default);
        return c.kd_world_explode(world.address, explosion);
      }),
    cut: (def) =>
      rt.out("int", (count) =>
        c.kd_world_cut(world.address, rt.put("kd_cut_def", def, "cut", c.kd_cut_default), count),
      ),
  } satisfies Partial<World>;
}
