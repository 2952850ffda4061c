// What a world is built from. Each field has the name, unit and default of its twin in
// include/kickdrift/world/*.h, where it is described in full.
import type { Filter, JointType, Kind as CKind, Material, Motor, Solver } from "./generated/types.js";
import type { Quat, Vec3Like } from "./vector.js";

export type { Filter, Material, Motor, Solver };

/** Names a thing in a world; 0 is none. Ids survive snapshots. */
export type Id = number;

/** Vectors, or their coordinates, three to a vertex. */
export type Vertices = readonly Vec3Like[] | Float32Array;

/** What can be changed in a running world. */
export interface WorldSettings {
  /** Default (0, -9.81, 0). */
  gravity?: Vec3Like;
  wind?: Vec3Like;
  solver?: Partial<Solver>;
  /** Default true. */
  sleep?: boolean;
  sleepSpeed?: number;
  partingSpeed?: number;
  /** About 100 if you work in pixels. Default 1. */
  unitsPerMeter?: number;
}

export interface WorldOptions extends WorldSettings {
  /** Default 3. In 2D every z is 0. */
  dimensions?: 2 | 3;
  /** Memory is reserved for this much; beyond it the world grows. */
  capacity?: Partial<Record<"particles" | "links" | "constraints" | "contacts" | "bodies", number>>;
}

/** A `radius` grows any shape by that much all round. Polygons and chains are 2D, and meshes 3D. */
export type Shape = { offset?: Vec3Like; radius?: number } & (
  | { type: "plane"; normal: Vec3Like }
  | { type: "sphere"; radius: number }
  | { type: "capsule"; from: Vec3Like; to: Vec3Like; radius: number }
  | { type: "box"; size: Vec3Like }
  | { type: "polygon"; vertices: Vertices }
  | { type: "chain"; vertices: Vertices; loop?: boolean }
  | { type: "mesh"; vertices: Vertices; indices: ArrayLike<number> }
);

/** Give `angle`, about z, or `rotation`. */
export interface Placement {
  position?: Vec3Like;
  angle?: number;
  rotation?: Quat;
}

interface ThingDef {
  /** A whole number of yours, below 2^53, such as an entity's index. */
  user?: number;
}

interface SolidDef extends ThingDef {
  material?: Partial<Material>;
  filter?: Partial<Filter>;
}

interface ElasticDef {
  /** One over the stiffness; 0 is rigid. */
  compliance?: number;
  damping?: number;
}

interface MeshDef {
  vertices?: Vertices;
  /** Three a triangle. */
  indices?: ArrayLike<number>;
  /** The members to pin. */
  pins?: ArrayLike<number>;
}

export interface ParticleDef extends SolidDef {
  position?: Vec3Like;
  velocity?: Vec3Like;
  mass?: number;
  radius?: number;
  drag?: number;
  pinned?: boolean;
}

/** A rod by default. For a string set `minLength` to 0; for a strut set `length` to Infinity. */
export interface LinkDef extends ThingDef, ElasticDef {
  a: Id;
  b: Id;
  length?: number;
  minLength?: number;
  breakForce?: number;
  collides?: boolean;
  radius?: number;
}

export interface RopeDef extends SolidDef, ElasticDef {
  from: Vec3Like;
  to: Vec3Like;
  /** Default 20; there is one particle more. */
  links?: number;
  length?: number;
  particleMass?: number;
  endMass?: number;
  radius?: number;
  /** From 0 at `from` to `links` at `to`. */
  pins?: ArrayLike<number>;
  breakForce?: number;
  drag?: number;
  collides?: boolean;
}

/** A grid, whose member j n + i is at origin + u i / (n - 1) + v j / (m - 1), or any triangles. */
export interface ClothDef extends SolidDef, ElasticDef, MeshDef {
  origin?: Vec3Like;
  u?: Vec3Like;
  v?: Vec3Like;
  /** Default 16 by 16. */
  resolution?: readonly [n: number, m: number];
  velocity?: Vec3Like;
  particleMass?: number;
  radius?: number;
  drag?: number;
  breakForce?: number;
  bendStiffness?: number;
  bendDamping?: number;
  selfCollides?: boolean;
  airDrag?: number;
  airLift?: number;
}

export interface SoftDef extends SolidDef, ElasticDef, MeshDef {
  /** A skin round a volume, the default, or a solid that springs back to its shape. */
  type?: "blob" | "jelly";
  position?: Vec3Like;
  velocity?: Vec3Like;
  /** Of a blob. */
  radius?: number;
  /** Of a jelly. */
  size?: Vec3Like;
  resolution?: number;
  mass?: number;
  pressure?: number;
  particleRadius?: number;
}

export interface RagdollDef extends SolidDef {
  /** Of the ground between its feet. */
  position?: Vec3Like;
  facing?: Vec3Like;
  up?: Vec3Like;
  height?: number;
  mass?: number;
  velocity?: Vec3Like;
  spin?: Vec3Like;
  jointDamping?: number;
  jointFrequency?: number;
  /** Where an animation has each of the `ragdollJoints`, in place of `position`. */
  pose?: Vertices;
  previousPose?: Vertices;
  poseDt?: number;
}

/** Limits on how far the path a, b, c bends at b. */
export interface AngleDef extends ThingDef, ElasticDef {
  a: Id;
  b: Id;
  c: Id;
  axis?: readonly [Id, Id];
  minAngle?: number;
  maxAngle?: number;
}

/** Holds the fold between the triangles (a, b, c) and (b, a, d). */
export interface BendDef extends ThingDef, ElasticDef {
  a: Id;
  b: Id;
  c: Id;
  d: Id;
  angle?: number;
}

export interface VolumeDef extends ThingDef, ElasticDef {
  particles: ArrayLike<Id>;
  indices?: ArrayLike<number>;
  volume?: number;
  pressure?: number;
}

export interface ClusterDef extends ThingDef, ElasticDef {
  particles: ArrayLike<Id>;
}

interface MoverDef extends SolidDef, Placement {
  velocity?: Vec3Like;
  /** Radians a second; in 2D about z. */
  spin?: Vec3Like;
}

export interface ColliderDef extends MoverDef {
  shape: Shape;
  sensor?: boolean;
}

/** A rigid body, so far in 2D only. Give `shape` or `shapes`. */
export interface BodyDef extends MoverDef {
  shape?: Shape;
  shapes?: readonly Shape[];
  density?: number;
  mass?: number;
  kinematic?: boolean;
  fixedRotation?: boolean;
  drag?: number;
  spinDrag?: number;
  rollingResistance?: number;
}

/** Points and directions are in the world's coordinates. Leave `b` out to join `a` to the world. */
export interface JointDef extends ThingDef, ElasticDef {
  type: JointType;
  a: Id;
  b?: Id;
  anchor?: Vec3Like;
  anchorB?: Vec3Like;
  axis?: Vec3Like;
  min?: number;
  max?: number;
  motor?: Motor;
  rest?: number;
  breakForce?: number;
  breakTorque?: number;
  collides?: boolean;
}

export interface GrabDef extends ThingDef {
  /** A particle, a body, a link or an object. */
  thing: Id;
  /** Where the hand is. */
  point: Vec3Like;
  strength?: number;
}

export interface ExplosionDef {
  position: Vec3Like;
  radius?: number;
  falloff?: number;
  speed?: number;
  mask?: number;
}

/** In 2D the segment from `from` to `to`; in 3D the triangle of those and `eye`. */
export interface CutDef {
  from: Vec3Like;
  to: Vec3Like;
  eye?: Vec3Like;
  mask?: number;
}

export type Kind = Exclude<CKind, "none">;

/** What a query sees: by default all but sensors. Triangles are of the kind "object". */
export interface Query {
  mask?: number;
  kinds?: readonly Kind[];
  ignore?: Id;
  sensors?: boolean;
}
