// Adding things to a world, and changing what joins them.
import { number, object, refuse, uint64 } from "./runtime/checks.js";
import type { Runtime } from "./runtime/runtime.js";
import { enumValue } from "./runtime/types.js";
import { toCShape, type WorldHandle } from "./world-handle.js";
import type { World } from "./world-types.js";

const asBuilt = Math.fround(-1e30);

/** @internal */
export function builders(rt: Runtime, world: WorldHandle) {
  const { c } = rt;
  return {
    addParticle: (def = {}) =>
      world.add(c.kd_world_add_particle, "kd_particle_def", c.kd_particle_default, "particle", def),
    addLink: (def) => world.add(c.kd_world_add_link, "kd_link_def", c.kd_link_default, "link", def),
    addRope: (def) => world.add(c.kd_world_add_rope, "kd_rope_def", c.kd_rope_default, "rope", def),
    addCloth: (def = {}) => world.add(c.kd_world_add_cloth, "kd_cloth_def", c.kd_cloth_default, "cloth", def),
    addSoft: (def = {}) => world.add(c.kd_world_add_soft, "kd_soft_def", c.kd_soft_default, "soft", def),
    addRagdoll: (def = {}) =>
      world.add(c.kd_world_add_ragdoll, "kd_ragdoll_def", c.kd_ragdoll_default, "ragdoll", def),
    addAngle: (def) => world.add(c.kd_world_add_angle, "kd_angle_def", c.kd_angle_default, "angle", def),
    addBend: (def) => world.add(c.kd_world_add_bend, "kd_bend_def", c.kd_bend_default, "bend", def),
    addVolume: (def) => world.add(c.kd_world_add_volume, "kd_volume_def", c.kd_volume_default, "volume", def),
    addCluster: (def) =>
      world.add(c.kd_world_add_cluster, "kd_cluster_def", c.kd_cluster_default, "cluster", def),
    grab: (def) => world.add(c.kd_world_grab, "kd_grab_def", c.kd_grab_default, "grab", def),
    addCollider(def) {
      object(def, "collider");
      const given = { ...def, shape: toCShape(def.shape, "collider.shape") };
      return world.add(c.kd_world_add_collider, "kd_collider_def", c.kd_collider_default, "collider", given);
    },
    addBody(def) {
      object(def, "body");
      if (def.shapes && !Array.isArray(def.shapes)) refuse("body.shapes", "an array", def.shapes);
      const shape = def.shape && toCShape(def.shape, "body.shape");
      const shapes = def.shapes?.map((shape, i) => toCShape(shape, `body.shapes[${i}]`));
      const given = { ...def, shape, shapes };
      return world.add(c.kd_world_add_body, "kd_body_def", c.kd_body_default, "body", given);
    },
    addJoint(def) {
      const type = enumValue("kd_joint_type", object(def, "joint").type, "joint.type");
      const defaults = (address: number) => c.kd_joint_default(address, type);
      return world.add(c.kd_world_add_joint, "kd_joint_def", defaults, "joint", def);
    },
  } satisfies Partial<World>;
}

/** @internal */
export function constraints(rt: Runtime, world: WorldHandle) {
  const { c } = rt;
  const limits = (min: number, max: number): [number, number] => [number(min, "min"), number(max, "max")];
  return {
    attach: (particle, body) => world.act(c.kd_world_attach, particle, () => [uint64(body, "body")]),
    detach: (particle) => world.act(c.kd_world_detach, particle, () => []),
    getLink(link) {
      const { minLength, ...def } = world.ask("kd_link_def", c.kd_world_get_link, link);
      return minLength === asBuilt ? def : { ...def, minLength };
    },
    setLink(link, changes) {
      const present = (def: number) => world.act(c.kd_world_get_link, link, () => [def]);
      world.act(c.kd_world_set_link, link, () => [rt.put("kd_link_def", changes, "link", present)]);
    },
    getTension: (link) => world.ask("float", c.kd_world_get_tension, link),
    linkBetween: (a, b) => Number(c.kd_world_link_between(world.address, uint64(a, "a"), uint64(b, "b"))),
    getAngle: (angle) => world.ask("float", c.kd_world_get_angle, angle),
    setAngleLimits: (id, min, max) => world.act(c.kd_world_set_angle_limits, id, () => limits(min, max)),
    getJointState: (joint) => world.ask("kd_joint_state", c.kd_world_get_joint_state, joint),
    setJointLimits: (id, min, max) => world.act(c.kd_world_set_joint_limits, id, () => limits(min, max)),
    setJointMotor: (joint, motor) =>
      world.act(c.kd_world_set_joint_motor, joint, () => [rt.put("kd_motor", motor, "motor")]),
    getVolume: (id) => world.ask("float", c.kd_world_get_volume, id),
    setPressure: (id, pressure) =>
      world.act(c.kd_world_set_pressure, id, () => [number(pressure, "pressure")]),
    setAir: (id, drag, lift) =>
      world.act(c.kd_world_set_air, id, () => [number(drag, "drag"), number(lift, "lift")]),
  } satisfies Partial<World>;
}
