import type { Vec3, Vec3Like } from "./vector.js";
import type * as def from "./world-defs.js";
import type { Id, Kind, Placement, Query } from "./world-defs.js";
import type { Figures } from "./world-figures.js";
import type * as result from "./world-results.js";

/**
 * Particles, ropes, cloth, soft bodies, ragdolls and rigid bodies. A call that fails throws a
 * KickdriftError and changes nothing.
 *
 * `alpha` is how far through the last step to look, as a clock gives it; the default is 1, the present.
 * Typed arrays are yours, and nothing that the library does later can spoil them. To allocate nothing in
 * a frame, pass the last frame's array as `into`: it is filled again if it has room.
 */
export interface World {
  readonly dimensions: 2 | 3;
  /** Keep `dt` the same from step to step. */
  step(dt: number): void;
  getDef(): result.Settings;
  /** Changes the settings that are given. */
  setDef(settings: def.WorldSettings): void;
  /** What happened in the last step. */
  events(): result.WorldEvent[];
  getStats(): result.WorldStats;
  energy(): number;
  /** A fingerprint of all motion, as 16 hexadecimal digits: the same on every machine. */
  hash(): string;
  save(): Uint8Array;
  /** A restored world replays bit for bit. */
  restore(snapshot: Uint8Array): void;
  destroy(): void;

  addParticle(def?: def.ParticleDef): Id;
  addLink(def: def.LinkDef): Id;
  addRope(def: def.RopeDef): Id;
  addCloth(def?: def.ClothDef): Id;
  addSoft(def?: def.SoftDef): Id;
  addRagdoll(def?: def.RagdollDef): Id;
  addAngle(def: def.AngleDef): Id;
  addBend(def: def.BendDef): Id;
  addVolume(def: def.VolumeDef): Id;
  addCluster(def: def.ClusterDef): Id;
  addCollider(def: def.ColliderDef): Id;
  addBody(def: def.BodyDef): Id;
  addJoint(def: def.JointDef): Id;
  /** Fixes a particle to the point of a body where it now is. */
  attach(particle: Id, body: Id): void;
  detach(particle: Id): void;

  has(id: Id): boolean;
  kind(id: Id): Kind | undefined;
  list(kind: Kind): Id[];
  /** Removes whatever cannot exist without it too. */
  remove(id: Id): void;
  /** The object that a thing is part of, or 0. */
  owner(id: Id): Id;
  /** The particles of a rope, a cloth, a soft body or a ragdoll. */
  members(object: Id): Id[];
  getUser(id: Id): number;
  setUser(id: Id, user: number): void;

  getMotion(id: Id): result.Motion;
  getPose(id: Id, alpha?: number): result.Pose;
  /** x, y and z of each thing. */
  getPositions(ids: ArrayLike<Id>, alpha?: number, into?: Float32Array): Float32Array;
  /** x, y and z of each member of an object. */
  getVertices(object: Id, alpha?: number, into?: Float32Array): Float32Array;
  /** The unit normal at each member of a cloth or a soft body. */
  getNormals(object: Id, alpha?: number, into?: Float32Array): Float32Array;
  /** Three members for each triangle that is not torn. */
  getTriangles(object: Id, into?: Uint32Array): Uint32Array;
  /** In the order of `ragdollJoints`. */
  getRagdollBones(ragdoll: Id, alpha?: number): result.Pose[];
  /** Everything as figures. The list lasts until this world's next `draw`. */
  draw(alpha?: number): Figures;

  teleport(id: Id, position: Vec3Like): void;
  teleportPose(id: Id, pose: Placement): void;
  /** Has a pin, a kinematic body, a collider or a grab travel there during the next step. */
  moveTo(id: Id, position: Vec3Like): void;
  moveToPose(id: Id, pose: Placement): void;
  setVelocity(id: Id, velocity: Vec3Like): void;
  setSpin(id: Id, spin: Vec3Like): void;
  /** A force or a torque acts throughout the next step, and an impulse at once. */
  applyForce(id: Id, force: Vec3Like): void;
  applyImpulse(id: Id, impulse: Vec3Like): void;
  applyForceAt(body: Id, force: Vec3Like, point: Vec3Like): void;
  applyImpulseAt(body: Id, impulse: Vec3Like, point: Vec3Like): void;
  applyTorque(body: Id, torque: Vec3Like): void;
  applyAngularImpulse(body: Id, impulse: Vec3Like): void;
  setPinned(id: Id, pinned: boolean): void;
  setMass(id: Id, mass: number): void;
  /** Fields that are left out take their defaults. */
  setFilter(id: Id, filter: Partial<def.Filter>): void;
  setMaterial(id: Id, material: Partial<def.Material>): void;
  wake(id: Id): void;

  getMassProperties(body: Id): result.MassProperties;
  pointFromLocal(body: Id, local: Vec3Like): Vec3;
  pointToLocal(body: Id, point: Vec3Like): Vec3;
  getVelocityAt(body: Id, point: Vec3Like): Vec3;

  /** A rod has no `minLength`. */
  getLink(link: Id): Required<Omit<def.LinkDef, "minLength">> & def.LinkDef;
  /** Changes the fields that are given, as a winch does. */
  setLink(link: Id, changes: Omit<def.LinkDef, "a" | "b">): void;
  getTension(link: Id): number;
  /** A link that joins two particles, or 0. */
  linkBetween(a: Id, b: Id): Id;
  getAngle(angle: Id): number;
  setAngleLimits(angle: Id, min: number, max: number): void;
  getJointState(joint: Id): result.JointState;
  setJointLimits(joint: Id, min: number, max: number): void;
  setJointMotor(joint: Id, motor: def.Motor): void;
  getVolume(id: Id): number;
  setPressure(id: Id, pressure: number): void;
  setAir(object: Id, drag: number, lift: number): void;

  /** The first thing that a ray, or a sphere of `radius`, meets on its way. */
  castRay(from: Vec3Like, to: Vec3Like, query?: Query & { radius?: number }): result.Hit | undefined;
  /** The thing whose surface is nearest, within `reach`, which may be Infinity. */
  nearest(point: Vec3Like, reach: number, query?: Query): result.Hit | undefined;
  /** The things that touch a sphere, a capsule or a box. */
  overlap(shape: def.Shape, pose?: Placement, query?: Query): Id[];

  /** Drag it with `moveTo` on the grab. */
  grab(def: def.GrabDef): Id;
  /** Removes the grab and throws what it held. */
  release(grab: Id, velocity: Vec3Like): void;
  explode(def: def.ExplosionDef): void;
  /** Removes the links that the stroke crosses, and tells how many. */
  cut(def: def.CutDef): number;
}
